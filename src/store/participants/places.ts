import { sql } from "kysely";
import type { Origin } from "../../base/origin.js";
import { UserError } from "../../base/user-error.js";
import { listDeletedStudies } from "../dashboard/deletion.js";
import { upsert } from "../rows.js";
import type { Db } from "../tables.js";
import type { ParticipantTables, RecruitmentState } from "./tables.js";
import type { ParticipantRow } from "./visits.js";

/** A count of people by version, stratum and condition. Those not yet assigned have no condition. */
export interface Places {
  version: string;
  stratum: string | null;
  condition: string | null;
  total: number;
}

export function countFinishers(db: Db, study: string, origin: Origin): Promise<Places[]> {
  return db
    .selectFrom("finishers")
    .select(["version", "stratum", "condition", "total"])
    .where("study", "=", study)
    .where("origin", "=", origin)
    .execute();
}

export function countActive(db: Db, study: string, origin: Origin, since: Date): Promise<Places[]> {
  const active = db
    .selectFrom("participants")
    .select(({ fn }) => ["version", "stratum", "condition", fn.countAll<number>().as("total")])
    // The partial index is used only if the status is a literal, not a parameter.
    .where("status", "=", sql.lit("started" as const))
    .where("study", "=", study)
    .where("origin", "=", origin)
    .where("uncounted", "is", null)
    .where("withdrawal_asked_at", "is", null)
    .where("active_at", ">", since.toISOString())
    .groupBy(["version", "stratum", "condition"]);
  return active.execute();
}

export async function changeFinishers(db: Db, participant: ParticipantRow, change: 1 | -1) {
  const { study, origin, version, stratum, condition } = participant;
  await db
    .insertInto("finishers")
    .values({ study, origin, version, stratum: stratum ?? "", condition: condition ?? "", total: change })
    .onConflict((conflict) =>
      conflict
        .columns(["study", "origin", "version", "stratum", "condition"])
        .doUpdateSet((row) => ({ total: row("finishers.total", "+", change) })),
    )
    .execute();
}

export async function logAssignment(db: Db, assignment: ParticipantTables["assignments"]) {
  await db.insertInto("assignments").values(assignment).execute();
}

export async function readRecruitmentState(db: Db, study: string): Promise<RecruitmentState> {
  const row = await db.selectFrom("recruitment").select("state").where("study", "=", study).executeTakeFirst();
  // A server goes on serving a deleted study for up to a second, and must enrol nobody in it.
  return row?.state === "deleted" ? "closed" : (row?.state ?? "open");
}

export async function saveRecruitmentState(db: Db, study: string, state: RecruitmentState) {
  if ((await listDeletedStudies(db)).includes(study)) throw new UserError(`The study ${study} has been deleted.`);
  await upsert(db, "recruitment", ["study"], { study, state });
}

/** The target sample size, which only earlier releases stored here. A starting server moves it to the study file. */
export async function readStoredTarget(db: Db, study: string): Promise<number | null> {
  const row = await db.selectFrom("recruitment").select("target").where("study", "=", study).executeTakeFirst();
  return row?.target ?? null;
}

export async function forgetStoredTarget(db: Db, study: string) {
  await db.updateTable("recruitment").set({ target: null }).where("study", "=", study).execute();
}
