import type { Insertable, Selectable, Updateable } from "kysely";
import type { Db } from "../tables.js";
import type { CallTables } from "./tables.js";

export type StoredRun = Selectable<CallTables["runs"]>;

export function unfinishedRuns(db: Db, model: string): Promise<StoredRun[]> {
  return db.selectFrom("runs").selectAll().where("model", "=", model).where("finished_at", "is", null).execute();
}

export async function addRun(db: Db, run: Insertable<CallTables["runs"]>): Promise<number> {
  return (await db.insertInto("runs").values(run).returning("number").executeTakeFirstOrThrow()).number;
}

/** False if the run is finished already, as when another has taken its lease. */
export async function updateRun(db: Db, run: number, changes: Updateable<CallTables["runs"]>): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("runs")
    .set(changes)
    .where("number", "=", run)
    .where("finished_at", "is", null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** How many participants each version has, by origin and status. */
export async function countParticipants(db: Db, study: string) {
  const rows = await db
    .selectFrom("participants")
    .select(["version", "origin", "status", (eb) => eb.fn.countAll().as("count")])
    .where("study", "=", study)
    .groupBy(["version", "origin", "status"])
    .execute();
  const place = ({ version, origin, status }: (typeof rows)[number]) => `${version} ${origin} ${status}`;
  return rows.sort((a, b) => (place(a) < place(b) ? -1 : 1)).map((row) => ({ ...row, count: Number(row.count) }));
}

/** The study's runs, the latest first. */
export function listRuns(db: Db, study: string): Promise<StoredRun[]> {
  return db.selectFrom("runs").selectAll().where("study", "=", study).orderBy("number", "desc").execute();
}
