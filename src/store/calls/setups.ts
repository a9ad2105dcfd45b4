import { type Insertable, type Selectable, sql } from "kysely";
import { chunks, insertMissing, insertsOf } from "../rows.js";
import type { Db } from "../tables.js";
import type { CallTables } from "./tables.js";

export type StoredSetup = Selectable<CallTables["setups"]>;

/** The study's model configurations, for all questionnaire versions, oldest first. */
export async function listSetups(db: Db, study: string, afterNumber = 0): Promise<StoredSetup[]> {
  const table = db.selectFrom("setups").orderBy("number");
  const found = await table.select("number").where("study", "=", study).where("number", ">", afterNumber).execute();
  const setups: StoredSetup[] = [];
  // In parts, so that the copies of texts that personas repeat are freed at once.
  for (const numbers of chunks(found.map(({ number }) => number)))
    setups.push(...(await table.selectAll().where("number", "in", numbers).execute()));
  return setups;
}

export function saveSetup(db: Db, setup: Omit<StoredSetup, "number">): Promise<StoredSetup> {
  return db
    .insertInto("setups")
    .values(setup)
    .onConflict((conflict) => conflict.column("id").doUpdateSet(setup))
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function updateSetup(db: Db, setup: number, changes: Partial<StoredSetup>) {
  await db.updateTable("setups").set(changes).where("number", "=", setup).execute();
}

export function findSetup(db: Db, id: string): Promise<StoredSetup | undefined> {
  return db.selectFrom("setups").selectAll().where("id", "=", id).executeTakeFirst();
}

type NewCell = Insertable<CallTables["cells"]>;

export async function addCells(db: Db, cells: NewCell[]) {
  await insertMissing(db, "cells", cells);
}

export async function replaceCells(db: Db, cells: NewCell[]) {
  for (const insert of insertsOf(db, "cells", cells)) {
    await insert
      .onConflict((conflict) =>
        conflict
          .columns(["setup", "condition", "item", "repeat"])
          .doUpdateSet(({ ref }) => ({ call: ref("excluded.call"), part: ref("excluded.part") }))
          .whereRef("cells.call", "!=", "excluded.call"),
      )
      .execute();
  }
}

export function cellsWithCalls(db: Db, setup: number | number[]) {
  return db
    .selectFrom("cells")
    .innerJoin("calls", "calls.number", "cells.call")
    .where("cells.setup", "in", [setup].flat());
}

export function answeredCells(db: Db, setup: number) {
  const answered = cellsWithCalls(db, setup).where("state", "not in", ["pending", "failed"]);
  return answered.select(["condition", "cells.repeat", "item"]).execute();
}

/** Counts stored calls by state, in repetitions 1 to `repeats`. A request for many items counts once. */
export async function countCells(db: Db, setup: number, repeats: number, without: string[] = []) {
  const rows = await cellsWithCalls(db, setup)
    .$if(without.length > 0, (cells) => cells.where("item", "not in", without))
    .select(["state", "max_attempts", (eb) => eb.fn.countAll().as("count")])
    .where("cells.repeat", "<=", repeats)
    .where(({ eb, fn }) => eb(fn.coalesce("part", sql.lit(0)), "=", 0))
    .groupBy(["state", "max_attempts"])
    .execute();
  return rows.map((row) => ({ ...row, count: Number(row.count) }));
}

export async function someErrors(db: Db, setup: number[]) {
  const failed = cellsWithCalls(db, setup)
    .select("error")
    .where("state", "=", "failed")
    .orderBy("cells.number")
    .limit(3);
  return [...new Set((await failed.execute()).flatMap(({ error }) => error ?? []))];
}

/** The newest model configuration that uses this call. A call that codes a text has none. */
export function setupOfCall(db: Db, call: number): Promise<StoredSetup | undefined> {
  const setups = db.selectFrom("cells").select("setup").where("call", "=", call);
  return db.selectFrom("setups").selectAll().where("number", "in", setups).orderBy("number", "desc").executeTakeFirst();
}

export async function errorOfCall(db: Db, call: number): Promise<string | null> {
  return (await db.selectFrom("calls").select("error").where("number", "=", call).executeTakeFirst())?.error ?? null;
}

export async function versionsWithOutcomes(db: Db, study: string) {
  const rows = await db
    .selectFrom("setups")
    .select("version")
    .distinct()
    .where("study", "=", study)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("cells")
          .innerJoin("calls", "calls.number", "cells.call")
          .select("cells.number")
          .whereRef("cells.setup", "=", "setups.number")
          .where("calls.state", "!=", "pending"),
      ),
    )
    .execute();
  return rows.map(({ version }) => version);
}
