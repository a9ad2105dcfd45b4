import type { Generated, Kysely } from "kysely";
import type { CallTables } from "./calls/tables.js";
import type { CodingTables } from "./coding/tables.js";
import type { DashboardTables } from "./dashboard/tables.js";
import type { ParticipantTables } from "./participants/tables.js";
import type { SpendingTables } from "./spending/tables.js";

/**
 * Columns hold only what SQLite and PostgreSQL treat alike: times are ISO 8601 text in UTC, flags are 0 or 1,
 * and structured values are JSON text. The two sort text differently, so ordered output sorts by integers.
 */
export interface Tables extends ParticipantTables, CallTables, SpendingTables, CodingTables, DashboardTables {
  migrations: { name: string };
  /** Pictures, stored once by their SHA-256. */
  contents: { digest: string; bytes: Uint8Array };
  /** Every definition that was ever used, so that data can be analysed without the study's folder. */
  revisions: {
    revision: string;
    study: string;
    version: string;
    definition: string;
    /** JSON: pairs of file name and digest. */
    pictures: string;
    created_at: string;
    /** Highest for the most recently used revision, which may be an old one that the researcher reverted to. */
    recency: number;
    /** Set for the study in a further language: the revision of which it is an edition, and its language. */
    translation_of: Generated<string | null>;
    language: Generated<string | null>;
  };
  /** One row each time a study goes live. All servers give new participants the one published last. */
  publications: {
    number: Generated<number>;
    study: string;
    revision: string;
    /** `file` means that a server was started with the study file. */
    source: "dashboard" | "file";
    /** `digest` and `replaced` are the `fileDigest` of the new study file and of the one that it overwrote. */
    digest: string;
    replaced: string | null;
    published_at: string;
    /** The study file's text, for editing on a server whose copy is older. Null if the study came from no file. */
    text: string | null;
  };
}

export type Db = Kysely<Tables>;
