// One long write would keep every participant's page waiting. So an import is written in short ones, under the name of
// a study that does not exist and that nothing reads, and a last write renames it. A kill leaves only hidden rows,
// which the study's next import or undo deletes.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Study } from "../../study/study.js";
import { BATCH_SIZE } from "../calls/calls.js";
import type { Store } from "../store.js";
import { saveStudy } from "../studies.js";
import type { Db } from "../tables.js";
import { withImports } from "./import-tables.js";
import { batches, type HiddenImport, type ImportedParticipant } from "./imports.js";

const ANSWERS_PER_WRITE = 8000;
/** Longer than another process sleeps between its tries for SQLite's lock, so that it gets its turn. */
const PAUSE_MS = 15;

/** Changes with every import and undo, after which a file must be checked anew. */
export async function importsMark(db: Db, study: string): Promise<string> {
  const imports = withImports(db).selectFrom("imports").select(["number", "undone_at"]).where("study", "=", study);
  return JSON.stringify(await imports.orderBy("number").execute());
}

export interface NewImport {
  file: string;
  model: string | null;
  rows: ImportedParticipant[];
  writeBatch(db: Db, hidden: HiddenImport, batch: ImportedParticipant[]): Promise<void>;
  /** The `importsMark` of the snapshot in which the rows were checked. */
  mark: string;
}

const rowsPerWrite = (items: number) => Math.min(BATCH_SIZE, Math.ceil(ANSWERS_PER_WRITE / items));

/** Gives the import's number, or null if another import or an undo came between. Then nothing was stored. */
export async function writeImport(store: Store, study: Study, { rows, mark, writeBatch, ...given }: NewImport) {
  const ifUnchanged = <T>(work: (db: Db) => Promise<T>) =>
    store.write(async (db) => ((await importsMark(db, study.id)) === mark ? { result: await work(db) } : null));
  const begun = await ifUnchanged(async (db) => {
    await saveStudy(db, study);
    return addHiddenImport(db, study.id, { ...given, added: rows.length });
  });
  if (!begun) return null;

  const hidden = begun.result;
  const size = rowsPerWrite(study.items.length);
  let leftOver = [hidden];
  try {
    for (const batch of batches(rows, size)) {
      if (!(await ifUnchanged((db) => writeBatch(db, hidden, batch)))) return null;
      if (rows.length > size) await sleep(PAUSE_MS);
    }
    const ended = await ifUnchanged(async (db) => {
      await db.updateTable("participants").set({ study: study.id }).where("study", "=", hidden.study).execute();
      const shown = { study: study.id, hidden_from: null, imported_at: new Date().toISOString() };
      await withImports(db).updateTable("imports").set(shown).where("number", "=", hidden.number).execute();
      return listHiddenImports(db, study.id);
    });
    if (ended) leftOver = ended.result;
    return ended && hidden.number;
  } finally {
    // What stays is hidden, and must not turn an import that succeeded into an error.
    await deleteHiddenImports(store, leftOver, size).catch(() => {});
  }
}

export function addHiddenImport(
  db: Db,
  study: string,
  given: { added: number; file?: string; model?: string | null },
): Promise<HiddenImport> {
  const row = { ...given, study: `${study} ${randomUUID()}`, hidden_from: study };
  return withImports(db).insertInto("imports").values(row).returning(["number", "study"]).executeTakeFirstOrThrow();
}

/** In a write that changes the `importsMark`, these are the imports that can never be finished. */
export function listHiddenImports(db: Db, study: string): Promise<HiddenImport[]> {
  return withImports(db).selectFrom("imports").select(["number", "study"]).where("hidden_from", "=", study).execute();
}

/** They go by name, since SQLite gives the number of a deleted import to the next. */
export async function deleteHiddenImports(store: Store, imports: HiddenImport[], size = 200): Promise<void> {
  const deleteSome = async (tables: ReturnType<typeof withImports>, { study }: HiddenImport) => {
    const people = tables.selectFrom("participants").select("number").where("study", "=", study).limit(size);
    const own = tables.selectFrom("imports").select("number").where("study", "=", study);
    const rows = tables.selectFrom("model_rows").select("number").where("import", "in", own).limit(size);
    const deleted = [
      await tables.deleteFrom("participants").where("number", "in", people).executeTakeFirstOrThrow(),
      await tables.deleteFrom("model_rows").where("number", "in", rows).executeTakeFirstOrThrow(),
    ];
    if (deleted.some(({ numDeletedRows }) => numDeletedRows > 0)) return true;
    await tables.deleteFrom("imports").where("study", "=", study).execute();
    return false;
  };
  for (const hidden of imports)
    while (await store.erase((db) => deleteSome(withImports(db), hidden))) await sleep(PAUSE_MS);
}
