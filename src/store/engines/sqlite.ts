import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { Kysely, type SqliteDatabase, SqliteDialect, sql } from "kysely";
import type { Db, Tables } from "../tables.js";
import { type Engine, portable, SCRUB_DEADLINE_MS } from "./engine.js";

/** SQLite waits for a lock on the calling thread, so it gets only a moment and the rest is waited asynchronously. */
const BUSY_TIMEOUT_MS = 5;
const LOCK_DEADLINE_MS = 60_000;
const MAX_PREPARED_STATEMENTS = 500;

export async function openSqlite(path: string): Promise<Engine> {
  mkdirSync(dirname(path), { recursive: true });
  // SQLite would make a file that everyone can read. Its -wal and -shm files take this one's permissions.
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  const writing = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    await whenFree(() => writing.pragma("journal_mode = WAL"));
    await whenFree(() =>
      writing.exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"),
    );
    for (const ending of ["", "-wal", "-shm"]) closeToOthers(path + ending);
  } catch (error) {
    writing.close();
    throw error;
  }
  // In WAL mode a reader waits only during another process's recovery, so the default timeout is harmless.
  const openReading = () => new Database(path, { readonly: true });
  const reading = openReading();
  const writer = queriesOn(writing);

  return {
    dialect: "sqlite",
    reader: queriesOn(reading),

    async exclusively(work) {
      // A deferred transaction that reads and then writes can fail with SQLITE_BUSY_SNAPSHOT.
      await whenFree(() => writing.exec("BEGIN IMMEDIATE"));
      try {
        await work(writer);
        writing.exec("COMMIT");
      } finally {
        if (writing.inTransaction) writing.exec("ROLLBACK");
      }
    },

    async snapshot(work) {
      const connection = openReading();
      try {
        connection.exec("BEGIN");
        return await work(queriesOn(connection));
      } finally {
        connection.close();
      }
    },

    async tableNames(db) {
      const { rows } = await sql<{ name: string }>`SELECT name FROM sqlite_schema
        WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`.execute(db);
      return rows.map(({ name }) => name);
    },

    noteErasure: async () => {},
    beyondReach: async () => [],

    async scrub() {
      // secure_delete zeroes the main file, but old pages stay in the WAL until it is truncated.
      const connection = new Database(path, { timeout: BUSY_TIMEOUT_MS });
      try {
        for (const deadline = Date.now() + SCRUB_DEADLINE_MS; Date.now() < deadline; await sleep(50)) {
          const busy = await whenFree(() => connection.pragma("wal_checkpoint(TRUNCATE)", { simple: true }));
          if (busy === 0) return true;
        }
        return false;
      } finally {
        connection.close();
      }
    },

    async close() {
      reading.close();
      writing.close();
    },
  };
}

/** For a file from an earlier release or a restored copy. One that its owner shares with a group alone stays so. */
function closeToOthers(path: string): void {
  try {
    if (statSync(path).mode & 0o007) chmodSync(path, 0o600);
  } catch {
    // It is absent, another user's, or on a disk that has no permissions.
  }
}

async function whenFree<T>(attempt: () => T): Promise<T> {
  for (const deadline = Date.now() + LOCK_DEADLINE_MS; ; await sleep(2 + Math.random() * 10)) {
    try {
      return attempt();
    } catch (error) {
      const busy = error instanceof Database.SqliteError && error.code.startsWith("SQLITE_BUSY");
      if (!busy || Date.now() > deadline) throw error;
    }
  }
}

/** The driver makes an object by setting each column from C++, which takes half as long again as naming them here. */
function rowsOf(statement: Database.Statement, parameters: unknown[]): unknown[] {
  const rows = statement.raw().all(parameters) as unknown[][];
  statement.raw(false);
  if (rows.length === 0) return rows;
  const names = statement.columns().map(({ name }) => name);
  const blank: Record<string, unknown> = {};
  for (const name of names) blank[name] = null;
  return rows.map((values) => {
    const row = { ...blank };
    for (let place = 0; place < names.length; place++) row[names[place] as string] = values[place];
    return row;
  });
}

function queriesOn(connection: Database.Database): Db {
  // Kysely prepares every query anew, which costs more than running a small one.
  const statements = new Map<string, Database.Statement>();
  const database: SqliteDatabase = {
    close: () => connection.close(),
    prepare(text) {
      if (statements.size > MAX_PREPARED_STATEMENTS) statements.clear();
      const known = statements.get(text);
      const statement = known && !known.busy ? known : connection.prepare(text);
      statements.set(text, statement);
      return {
        reader: statement.reader,
        all: (parameters) => rowsOf(statement, parameters.map(portable)),
        run: (parameters) => statement.run(parameters.map(portable)),
        iterate: (parameters) => statement.iterate(parameters.map(portable)),
      };
    },
  };
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
}
