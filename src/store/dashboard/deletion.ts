import { withImports } from "../participants/import-tables.js";
import { countRows } from "../rows.js";
import type { Db } from "../tables.js";

/** Every table with a column `study`, each before those that it refers to. Participants take their own rows along. */
export const STUDY_TABLES = [
  "participants",
  "finishers",
  "imports",
  "queues",
  "batches",
  "runs",
  "spending",
  "setups",
  "calls",
  "subsample_texts",
  "subsample_strata",
  "coders",
  "decisions",
  "jobs",
  "persona_files",
  "draft_steps",
  "spent_ids",
  "study_files",
  "publications",
  "revisions",
  "recruitment",
] as const;

/** Counts what would be lost with a study. Previews and simulated people are not. Jobs count from `activeSince`. */
export async function countStudyData(db: Db, study: string, activeSince: Date) {
  const rowsOf = (table: "setups" | "calls" | "batches" | "spending") =>
    countRows(db, db.selectFrom(table).select("study").where("study", "=", study));
  const people = db
    .selectFrom("participants")
    .select("number")
    .where("study", "=", study)
    .where((row) => row.or([row("origin", "=", "real"), row("source", "=", "import")]));
  // An import that is still being written goes by another study id, as do its people.
  const imports = withImports(db)
    .selectFrom("imports")
    .select("number")
    .where((row) => row.or([row("study", "=", study), row("hidden_from", "=", study)]))
    .where((row) => row.or([row("undone_at", "is", null), row("finishing", "is not", null)]));
  const codes = db.selectFrom("codings").innerJoin("coders", "coders.number", "codings.coder").select("codings.item");
  const jobs = db.selectFrom("jobs").select("number").where("study", "=", study).where("finished_at", "is", null);
  return {
    people: await countRows(db, people),
    imports: await countRows(db, imports),
    // Studies share identical calls, so one may have a model's answers and no call of its own.
    models: (await rowsOf("setups")) + (await rowsOf("calls")) + (await rowsOf("batches")),
    spending: await rowsOf("spending"),
    codes: await countRows(db, codes.where("coders.study", "=", study)),
    jobs: await countRows(db, jobs.where("active_at", ">", activeSince.toISOString())),
  };
}

/** Removes a study without data, and the pictures that no other study shows. It leaves a note that it was deleted. */
export async function removeStudy(db: Db, study: string) {
  const revisions = await db.selectFrom("revisions").select("pictures").where("study", "=", study).execute();
  const pictures = revisions.flatMap((row) => (JSON.parse(row.pictures) as [string, string][]).map(([, one]) => one));
  for (const table of STUDY_TABLES) await withImports(db).deleteFrom(table).where("study", "=", study).execute();
  for (const digest of new Set(pictures)) {
    const showing = db.selectFrom("revisions").select("revision").where("pictures", "like", `%${digest}%`);
    if ((await countRows(db, showing)) === 0) await db.deleteFrom("contents").where("digest", "=", digest).execute();
  }
  await db.insertInto("recruitment").values({ study, state: "deleted" }).execute();
}

export async function listDeletedStudies(db: Db): Promise<string[]> {
  const rows = await db.selectFrom("recruitment").select("study").where("state", "=", "deleted").execute();
  return rows.map(({ study }) => study);
}

/** Frees a deleted study's id for a study file that a server is started with. */
export async function forgetDeletion(db: Db, study: string) {
  await db.deleteFrom("recruitment").where("study", "=", study).where("state", "=", "deleted").execute();
}
