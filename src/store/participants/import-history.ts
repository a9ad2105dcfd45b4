import type { Origin } from "../../base/origin.js";
import { eraseCodedTexts } from "../coding/erasure.js";
import type { Db } from "../tables.js";
import { withImports } from "./import-tables.js";
import { addHiddenImport } from "./staged-import.js";
import { eraseTwins, peopleWithTwins } from "./twins.js";

export interface StoredImport {
  number: number;
  file: string | null;
  importedAt: string | null;
  undoneAt: string | null;
  added: number;
  /** The model whose answers it brought. Null for people. */
  model: string | null;
  /** Of those still stored, as are the ids. */
  origins: Origin[];
  firstId: string | null;
  lastId: string | null;
}

const membersOf = (db: Db, number: number) =>
  withImports(db)
    .selectFrom("imported")
    .innerJoin("participants", "participants.number", "imported.participant")
    .where("import", "=", number);

/** The oldest first. */
export async function listImports(db: Db, study: string): Promise<StoredImport[]> {
  const rows = await withImports(db)
    .selectFrom("imports")
    .select(["number", "file", "added", "model", "imported_at as importedAt", "undone_at as undoneAt"])
    .where("study", "=", study)
    .orderBy("number")
    .execute();
  const imports: StoredImport[] = [];
  for (const row of rows) {
    const people = membersOf(db, row.number).select(["number", "id", "origin"]);
    const ofModel = withImports(db).selectFrom("model_rows").select(["number", "id", "origin"]);
    const members = db.selectFrom(people.unionAll(ofModel.where("import", "=", row.number)).as("members"));
    const idAt = async (end: "asc" | "desc") =>
      (await members.select("id").orderBy("number", end).limit(1).executeTakeFirst())?.id ?? null;
    const origins = (await members.select("origin").distinct().execute()).map(({ origin }) => origin).sort();
    imports.push({ ...row, origins, firstId: await idAt("asc"), lastId: await idAt("desc") });
  }
  return imports;
}

/** The id of each imported participant of a study, with the number of the import. */
export function listImportedIds(db: Db, study: string): Promise<{ id: string; import: number }[]> {
  return withImports(db)
    .selectFrom("imported")
    .innerJoin("participants", "participants.number", "imported.participant")
    .select(["id", "import"])
    .where("study", "=", study)
    .orderBy("participant")
    .execute();
}

/** The ids in an import whose texts were drawn for coding, coded or judged. */
export async function codedIn(db: Db, study: string, number: number): Promise<string[]> {
  const coders = db.selectFrom("coders").select("number").where("study", "=", study);
  const coded = await db
    .selectFrom("subsample_texts")
    .select("respondent")
    .where("study", "=", study)
    .union(db.selectFrom("codings").select("respondent").where("coder", "in", coders))
    .union(db.selectFrom("judged_texts").select("respondent").where("coder", "in", coders))
    .execute();
  const members = new Set((await membersOf(db, number).select("id").execute()).map(({ id }) => id));
  return coded.map(({ respondent }) => respondent).filter((id) => members.has(id));
}

export interface Removal {
  removed: number;
  kept: number;
  /** The rows of imported models that went: the import's own, or its people's twins. */
  modelRows?: number;
}

/** Those who withdrew stay on record, since that alone keeps a later import from bringing their answers back. */
export async function deleteImport(db: Db, study: string, number: number): Promise<Removal> {
  for (const id of await codedIn(db, study, number)) await eraseCodedTexts(db, study, id);
  const twinned = await peopleWithTwins(db, study);
  for (const { id } of twinned.size > 0 ? await membersOf(db, number).select("id").execute() : [])
    if (twinned.has(id)) await eraseTwins(db, study, id);
  const leaving = membersOf(db, number).select("participant").where("status", "!=", "withdrawn");
  const ofModels = await withImports(db)
    .deleteFrom("model_rows")
    .where((row) => row.or([row("import", "=", number), row("twin_of", "in", leaving)]))
    .executeTakeFirstOrThrow();
  const modelRows = Number(ofModels.numDeletedRows);
  // Deleting their answers here would keep every page waiting, so they are hidden for `deleteHiddenImports`.
  const hidden = await addHiddenImport(db, study, { added: 0 });
  const { numUpdatedRows } = await db
    .updateTable("participants")
    .set({ study: hidden.study })
    .where("number", "in", leaving)
    .executeTakeFirstOrThrow();
  const undone = { undone_at: new Date().toISOString() };
  await withImports(db).updateTable("imports").set(undone).where("number", "=", number).execute();
  const kept = await membersOf(db, number).select("participant").where("study", "=", study).execute();
  return { removed: Number(numUpdatedRows), kept: kept.length, ...(modelRows > 0 && { modelRows }) };
}
