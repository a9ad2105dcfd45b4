import type { Selectable } from "kysely";
import { insertMissing } from "../rows.js";
import type { Db } from "../tables.js";
import type { DashboardTables } from "./tables.js";

type StoredPersonaFile = Selectable<DashboardTables["persona_files"]>;
export type ListedPersonaFile = Omit<StoredPersonaFile, "study" | "bytes">;

const LISTED = ["digest", "name", "size", "notes", "saved_at"] as const;

/** A file that is stored already stays as it is. */
export async function addPersonaFile(db: Db, file: StoredPersonaFile) {
  await insertMissing(db, "persona_files", [file]);
}

/** The newest first. */
export async function listPersonaFiles(db: Db, study: string): Promise<ListedPersonaFile[]> {
  const files = await db.selectFrom("persona_files").select(LISTED).where("study", "=", study).execute();
  return files.sort((one, other) => Date.parse(other.saved_at) - Date.parse(one.saved_at));
}

export function findPersonaFile(db: Db, study: string, digest: string): Promise<StoredPersonaFile | undefined> {
  return db
    .selectFrom("persona_files")
    .selectAll()
    .where("study", "=", study)
    .where("digest", "=", digest)
    .executeTakeFirst();
}

export async function removePersonaFile(db: Db, study: string, digest: string) {
  await db.deleteFrom("persona_files").where("study", "=", study).where("digest", "=", digest).execute();
}
