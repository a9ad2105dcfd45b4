import { upsert } from "../rows.js";
import type { Db } from "../tables.js";
import type { DashboardTables } from "./tables.js";

type DraftStep = DashboardTables["draft_steps"];

const STEPS_KEPT = 100;
/** Keeps a statement below the databases' limits on its values. */
const IDS_AT_ONCE = 2000;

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

export async function listSpentIds(db: Db, study: string): Promise<string[]> {
  return (await db.selectFrom("spent_ids").select("id").where("study", "=", study).execute()).map(({ id }) => id);
}

export async function addSpentIds(db: Db, study: string, ids: string[]) {
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    const rows = ids.slice(start, start + IDS_AT_ONCE).map((id) => ({ study, id }));
    await db
      .insertInto("spent_ids")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
