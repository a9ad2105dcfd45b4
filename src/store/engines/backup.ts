import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { messageOf, UserError } from "../../base/user-error.js";
import { PartialFile } from "./partial-file.js";

/**
 * Copies one consistent state of a SQLite database while others write to it. The copy is checked before it gets its
 * name, so a file at `target` is always whole. It blocks the calling thread.
 */
export function backUpSqlite(source: string, target: string): { participants: number } {
  if (!existsSync(source)) throw new UserError(`There is no database at ${source}. Name yours with --db.`);
  const partial = new PartialFile(target);
  try {
    partial.begin();
    // Unlike the backup API, this does not start again whenever another process writes.
    reading(source, (database) => database.prepare("VACUUM INTO ?").run(partial.path));
    const participants = reading(partial.path, (copy) => {
      const verdict = copy.pragma("integrity_check", { simple: true });
      if (verdict !== "ok") throw new Error(`the copy is damaged (${verdict})`);
      return Number(copy.prepare("SELECT count(*) FROM participants").pluck().get());
    });
    partial.finish();
    return { participants };
  } catch (error) {
    partial.discard();
    throw new UserError(`${source} could not be backed up to ${target}: ${messageOf(error)}`, { cause: error });
  }
}

function reading<T>(path: string, work: (database: Database.Database) => T): T {
  const database = new Database(path, { readonly: true });
  try {
    return work(database);
  } finally {
    database.close();
  }
}
