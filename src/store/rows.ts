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
export function jsonList(column: string | Expression<unknown>, only?: Expression<boolean>) {
  const { cast, fn } = expressionBuilder<Tables>();
  const list = fn.agg("json_agg", [typeof column === "string" ? sql.ref(column) : column]);
  return cast<string>(only ? list.filterWhere(only) : list, "text");
}

/** Parses a JSON array. Many columns have one value throughout, which is then parsed once. */
function parseList(json: string) {
  const first = json.slice(1, json.indexOf(",") + 1);
  const count = (json.length - 1) / first.length;
  const isConstant =
    Number.isInteger(count) &&
    /^(null|\d+|"[^"\\]*"),$/.test(first) &&
    json.endsWith(`,${first.slice(0, -1)}]`) &&
    json.slice(1 + first.length, -1) === json.slice(1, -1 - first.length);
  return isConstant ? new Array(count).fill(JSON.parse(first.slice(0, -1))) : JSON.parse(json);
}

/**
 * Reads a query's rows as one array for each of `names`, since the drivers take longer over each value than JSON does.
 * Columns that seldom vary are given in `usual`, with the values that most rows are expected to have. They are sent
 * only for the rows that differ, and come in `rest`: an object for each row, which all the usual rows share.
 */
export async function columnsOf<Row, Name extends keyof Row & string, Steady extends keyof Row & string>(
  db: Db,
  rows: AliasableExpression<Row>,
  names: readonly Name[],
  usual: Pick<Row, Steady>,
) {
  const steady = Object.keys(usual) as Steady[];
  const { fn, or } = expressionBuilder<Tables>();
  const differs = or(steady.map((name) => sql<boolean>`${sql.ref(name)} is distinct from ${usual[name]}`));
  const own = sql`case when ${differs} then ${fn("json_build_array", steady.map(sql.ref))} end`;
  const lists = await db
    .selectFrom(rows.as("listed"))
    .select([...names.map((name) => jsonList(name).as(name as string)), jsonList(own).as("rest" as string)])
    .executeTakeFirstOrThrow();
  // PostgreSQL's aggregate of no rows is null.
  const parsed = (name: string) => parseList(lists[name] ?? "[]");
  function named(values: Row[Steady][]) {
    const row = { ...usual };
    for (let place = 0; place < steady.length; place++) row[steady[place] as Steady] = values[place] as Row[Steady];
    return row;
  }
  const rest = (parsed("rest") as (Row[Steady][] | null)[]).map((values) => (values ? named(values) : usual));
  const columns = Object.fromEntries(names.map((name) => [name, parsed(name)])) as { [Key in Name]: Row[Key][] };
  return Object.assign(columns, { rest });
}

/** Joins `attempts` to `calls` by the attempt that is analysed: the first readable one, or else the last. */
export const onCountedAttempt = <D, T extends keyof D>(join: JoinBuilder<D, T>) =>
  join.on(sql<boolean>`attempts.call = calls.number and attempts.attempt = calls.attempt`);

/** Joins `replies` to `attempts`. */
export const onAttempt = <D, T extends keyof D>(join: JoinBuilder<D, T>) =>
  join.on(sql<boolean>`replies.call = attempts.call and replies.attempt = attempts.attempt`);
