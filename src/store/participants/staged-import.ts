// One long write would block participants' saves. So an import is stored in short writes under a temporary study id
// that nothing reads, and then made visible by finish-imports.ts.

import { randomUUID } from "node:crypto";
import { signOfLife } from "../../base/live-process.js";
import type { Study } from "../../study/study.js";
import { BATCH_SIZE, chunks } from "../rows.js";
import type { Store } from "../store.js";
import { saveStudy } from "../studies.js";
import type { Db } from "../tables.js";
import { abandonImport, clearAbandonedImports } from "./abandoned-imports.js";
import { withImports } from "./import-tables.js";
import type { HiddenImport, ImportedParticipant } from "./imports.js";

const ANSWERS_PER_WRITE = 4000;

/** A fingerprint of the study's imports, to detect an import or undo since a file was validated. */
export async function importsMark(db: Db, study: string) {
  const imports = withImports(db).selectFrom("imports").select(["number", "undone_at"]).where("study", "=", study);
  return JSON.stringify(await imports.orderBy("number").execute());
}

interface NewImport {
  file: string;
  model: string | null;
  set_aside: string | null;
  rows: ImportedParticipant[];
  writeBatch(db: Db, hidden: HiddenImport, batch: ImportedParticipant[]): Promise<void>;
  /** A fingerprint of the study's imports (`importsMark`) at the time when the rows were validated. */
  mark: string;
}

const rowsPerWrite = (items: number) => Math.min(BATCH_SIZE, Math.ceil(ANSWERS_PER_WRITE / items));

/** Stores an import and returns its number. Returns null, storing nothing, if the study's data changed meanwhile. */
export async function writeImport(store: Store, study: Study, { rows, mark, writeBatch, ...given }: NewImport) {
  const hidden = await store.write(async (db) => {
    await saveStudy(db, study);
    const name = `${study.id} ${randomUUID()}`;
    const row = { ...given, ...signOfLife(), added: rows.length, study: name, hidden_from: study.id };
    return withImports(db).insertInto("imports").values(row).returning(["number", "study"]).executeTakeFirstOrThrow();
  });
  const rowOf = (db: Db) => withImports(db).updateTable("imports").where("study", "=", hidden.study);
  /** Runs `work` and returns true, unless the study's imports changed or this one was marked as abandoned. */
  const ifUnchanged = (work: (db: Db) => Promise<unknown>) =>
    store.write(
      async (db) => {
        const renewed = await rowOf(db).set(signOfLife()).where("pid", "is not", null).executeTakeFirstOrThrow();
        if (renewed.numUpdatedRows === 0n || (await importsMark(db, study.id)) !== mark) return false;
        await work(db);
        return true;
      },
      { bulk: true },
    );

  try {
    for (const batch of chunks(rows, rowsPerWrite(study.items.length)))
      if (!(await ifUnchanged((db) => writeBatch(db, hidden, batch)))) return null;
    const listed = { study: study.id, hidden_from: null, imported_at: new Date().toISOString() };
    const showing = { finishing: "show", staged_as: hidden.study, machine: null, pid: null, active_at: null } as const;
    const shown = { ...listed, ...showing };
    if (!(await ifUnchanged((db) => rowOf(db).set(shown).execute()))) return null;
    await store.settle();
    const stored = withImports(store.reader).selectFrom("imports").where("number", "=", hidden.number);
    return (await stored.select("number").where("undone_at", "is", null).executeTakeFirst())?.number ?? null;
  } finally {
    // Leftover rows are hidden, so a failed clean-up must not turn a successful import into an error.
    await store
      .write((db) => abandonImport(db, hidden.study))
      .then(() => clearAbandonedImports(store))
      .catch(() => {});
  }
}
