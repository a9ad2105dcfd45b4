import type { Generated } from "kysely";
import type { Origin } from "../../base/origin.js";
import type { Db } from "../tables.js";

export type ImportTables = {
  /** One row for each imported file. `file` and `imported_at` are null for imports older than this table. */
  imports: {
    number: Generated<number>;
    study: string;
    file: string | null;
    added: number;
    imported_at: string | null;
    undone_at: string | null;
    /** The model whose answers the file held. Null for people's answers. */
    model: string | null;
    /** The real study id while the import is half-written. `study` then holds a staging name that hides it. */
    hidden_from: string | null;
    /** `machine`, `pid` and `active_at` track the process writing the import. A null `pid` means that it gave up. */
    machine: string | null;
    pid: number | null;
    active_at: string | null;
    /** Set while the import's rows are being made visible, or removed, in steps. See finish-imports.ts. */
    finishing: "show" | "undo" | null;
    /** While `finishing` is set: the temporary study id of the participants not yet made visible. */
    staged_as: string | null;
    /** JSON: why each person's row that was not stored was set aside, by a digest of its id. Null in older imports. */
    set_aside: string | null;
  };
  /** Each imported participant's import, and their survey weight from its file. */
  imported: { participant: number; import: number; weight: number | null };
  /** Imported answers of models. They have a separate table, so that no query can count them as people. */
  model_rows: {
    number: Generated<number>;
    import: number;
    id: string;
    revision: string;
    version: string;
    origin: Origin;
    condition: string;
    twin_of: number | null;
    weight: number | null;
    /** `page_order`, `details` and `demographics` are JSON, as in `participants`. */
    page_order: string | null;
    details: string | null;
    demographics: string;
    /** JSON: a list of [item id, stored answer, explanation if any]. */
    answers: string;
  };
};

/** How many people one step deletes. With 500 answers each, that holds the write lock for about 40 ms. */
export const PEOPLE_PER_STEP = 20;
export const MODEL_ROWS_PER_STEP = 100;

export const withImports = (db: Db) => db.withTables<ImportTables>();
