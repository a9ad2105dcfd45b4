import { upsert } from "../rows.js";
import type { Db } from "../tables.js";
import type { DashboardTables } from "./tables.js";

type DraftStep = DashboardTables["draft_steps"];

const STEPS_KEPT = 100;

export function listStudyFiles(db: Db) {
  return db.selectFrom("study_files").selectAll().execute();
}

export async function saveStudyFile(db: Db, row: DashboardTables["study_files"]) {
  await upsert(db, "study_files", ["study"], row);
}

export function lastStep(db: Db, study: string): Promise<DraftStep | undefined> {
  return db
    .selectFrom("draft_steps")
    .selectAll()
    .where("study", "=", study)
    .orderBy("step", "desc")
    .limit(1)
    .executeTakeFirst();
}

export async function studiesWithDrafts(db: Db) {
  return (await db.selectFrom("draft_steps").select("study").distinct().execute()).map(({ study }) => study);
}

export async function addStep(db: Db, row: DraftStep) {
  await dropSteps(db, row.study, row.step);
  await db.insertInto("draft_steps").values(row).execute();
  // Keep step 1, so that undo cannot silently fall back to the published file.
  await db
    .deleteFrom("draft_steps")
    .where("study", "=", row.study)
    .where("step", ">", 1)
    .where("step", "<=", row.step - STEPS_KEPT)
    .execute();
}

export async function hasStep(db: Db, study: string, text: string): Promise<boolean> {
  const steps = db.selectFrom("draft_steps").select("step").where("study", "=", study).where("text", "=", text);
  return (await steps.executeTakeFirst()) !== undefined;
}

/** Whether any step of any draft contains `word`, which must hold no wildcard of LIKE. */
export async function isInAnyDraft(db: Db, word: string): Promise<boolean> {
  const steps = db.selectFrom("draft_steps").select("step").where("text", "like", `%${word}%`);
  return (await steps.limit(1).executeTakeFirst()) !== undefined;
}

export async function rebaseDraft(db: Db, study: string, base: string) {
  await db.updateTable("draft_steps").set({ base }).where("study", "=", study).execute();
}

export async function dropSteps(db: Db, study: string, from = 0) {
  await db.deleteFrom("draft_steps").where("study", "=", study).where("step", ">=", from).execute();
}
