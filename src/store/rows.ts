import {
  type AliasableExpression,
  type AnyColumn,
  type Expression,
  expressionBuilder,
  type Insertable,
  type InsertObject,
  type JoinBuilder,
  sql,
} from "kysely";
import type { Db, Tables } from "./tables.js";

/** The most rows that one statement is given, which keeps its parameters within the databases' limits. */
export const BATCH_SIZE = 500;

export function* chunks<T>(values: T[], size = BATCH_SIZE) {
  for (let start = 0; start < values.length; start += size) yield values.slice(start, start + size);
}

export function insertsOf<T extends keyof Tables>(db: Db, table: T, rows: Insertable<Tables[T]>[]) {
  return [...chunks(rows as InsertObject<Tables, T>[])].map((some) => db.insertInto(table).values(some));
}

export async function insertRows<T extends keyof Tables>(db: Db, table: T, rows: Insertable<Tables[T]>[]) {
  for (const insert of insertsOf(db, table, rows)) await insert.execute();
}

/** Inserts the rows whose key is not stored yet. */
export async function insertMissing<T extends keyof Tables>(db: Db, table: T, rows: Insertable<Tables[T]>[]) {
  for (const insert of insertsOf(db, table, rows))
    await insert.onConflict((conflict) => conflict.doNothing()).execute();
}

/** Inserts a row, or updates the one that has the same values in the `key` columns. */
export async function upsert<T extends keyof Tables>(
  db: Db,
  table: T,
  key: AnyColumn<Tables, T>[],
  row: Insertable<Tables[T]>,
) {
  for (const insert of insertsOf(db, table, [row]))
    await insert.onConflict((conflict) => conflict.columns(key).doUpdateSet(row as never)).execute();
}

export async function countRows(db: Db, rows: AliasableExpression<unknown>) {
  const counting = db.selectFrom(rows.as("counted")).select(({ fn }) => fn.countAll().as("total"));
  return Number((await counting.executeTakeFirstOrThrow()).total);
}

/** A column's values in a group of rows, as the text of a JSON array. The lists of one group are in the same order. */
export function jsonList(column: string, only?: Expression<boolean> | "distinct") {
  const { cast, fn } = expressionBuilder<Tables>();
  const list = fn.agg("json_agg", [sql.ref(column)]);
  return cast<string>(only === "distinct" ? list.distinct() : only ? list.filterWhere(only) : list, "text");
}

/**
 * Reads a query's rows as one array for each column, and the `distinct` columns with each value once. The drivers take
 * longer over each value than JSON does.
 */
export async function columnsOf<Row, Name extends keyof Row & string>(
  db: Db,
  rows: AliasableExpression<Row>,
  names: Name[],
  distinct: readonly Name[] = [],
) {
  const lists = await db
    .selectFrom(rows.as("listed"))
    .select(names.map((name) => jsonList(name).as(name as string)))
    .select(distinct.map((name) => jsonList(name, "distinct").as(name as string)))
    .executeTakeFirstOrThrow();
  // PostgreSQL's aggregate of no rows is null.
  return Object.fromEntries([...names, ...distinct].map((name) => [name, JSON.parse(lists[name] ?? "[]")])) as {
    [Key in Name]: Row[Key][];
  };
}

/** Joins `attempts` to `calls` by the attempt that is analysed: the first readable one, or else the last. */
export const onCountedAttempt = <D, T extends keyof D>(join: JoinBuilder<D, T>) =>
  join.on(sql<boolean>`attempts.call = calls.number and attempts.attempt = calls.attempt`);

/** Joins `replies` to `attempts`. */
export const onAttempt = <D, T extends keyof D>(join: JoinBuilder<D, T>) =>
  join.on(sql<boolean>`replies.call = attempts.call and replies.attempt = attempts.attempt`);
