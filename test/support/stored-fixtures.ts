import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";
import { copyDatabase } from "../../src/store/engines/copy.js";
import { scratchFolder } from "./scratch.js";
import { onPostgres, scratchDatabase, scratchStore } from "./store.js";

const FOLDER = fileURLToPath(new URL("../fixtures/stored", import.meta.url));

/** Each is named for its last migration, so the newest comes last. */
export const FIXTURES = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name)
  .sort();

export function csvTable(bytes: Uint8Array): { columns: string[]; rows: Record<string, string>[] } {
  const [columns = [], ...rows] = parse(Buffer.from(bytes), { bom: true });
  return { columns, rows: rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]!]))) };
}

export function storedFixture(name: string) {
  const read = (file: string) => readFileSync(join(FOLDER, name, file));
  /** A SQLite file as its release left it. */
  const unpack = () => join(scratchFolder({ "stored.db": gunzipSync(read("database.db.gz")) }), "stored.db");
  return {
    notes: JSON.parse(String(read("notes.json"))),
    /** By `ORIGIN/FILE`. */
    exports: unzipSync(read("exports.zip")),
    unpack,
    /** In the `postgres` project, the data are copied to the server first. */
    async open() {
      if (!onPostgres) return scratchStore(unpack());
      const server = await scratchDatabase();
      await copyDatabase(unpack(), server);
      return scratchStore(server);
    },
  };
}
