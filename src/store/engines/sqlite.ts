import { chmodSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import {
  type AggregateFunctionNode,
  type FunctionNode,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteQueryCompiler,
  sql,
} from "kysely";
import type { Db, Tables } from "../tables.js";
import { type Engine, portable, SCRUB_DEADLINE_MS } from "./engine.js";
import { awaitsRewrite, countErasure, rewriteAfterErasures } from "./sqlite-erasure.js";
import { FILE_GONE } from "./storage-fault.js";
import { Turns } from "./turns.js";

/** SQLite's busy timeout would block the thread, so it is 0 and `whenFree` retries asynchronously. */
const BUSY_TIMEOUT_MS = 0;
const LOCK_DEADLINE_MS = 60_000;
/** Bulk writes pause above this WAL backlog: 20 MB, which a slow disk writes in a tenth of a second. */
const MAX_BACKLOG_PAGES = 5000;
const READER_PATIENCE_MS = 120_000;
const MAX_PREPARED_STATEMENTS = 500;

export async function openSqlite(path: string): Promise<Engine> {
  mkdirSync(dirname(path), { recursive: true });
  // Create the file readable by its owner only, which SQLite would not. The -wal and -shm files inherit that.
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  // No WAL file means no other connection, since the last one to close removes it.
  const isAlone = !existsSync(`${path}-wal`);
  const writing = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    await whenFree(() => writing.pragma("journal_mode = WAL"));
    await whenFree(() =>
      writing.exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"),
    );
    // Read once, so that a new database has its WAL file before permissions are set.
    await whenFree(() => writing.pragma("schema_version"));
    for (const ending of ["", "-wal", "-shm"]) closeToOthers(path + ending);
  } catch (error) {
    writing.close();
    throw error;
  }
  if (isAlone) rewriteWhileNobodyWaits(writing);
  // In WAL mode a reader waits only during another process's crash recovery, so a blocking timeout is harmless.
  const openReading = () => new Database(path, { readonly: true });
  const reading = openReading();
  const writer = queriesOn(writing);
  const turns = new Turns();
  let waitingSince: number | null = null;
  const requireInPlace = placeCheck(path);

  return {
    dialect: "sqlite",
    reader: queriesOn(reading),

    exclusively: (work) =>
      turns.take(
        // A deferred transaction that reads and then writes can fail with SQLITE_BUSY_SNAPSHOT.
        (betweenTriesMs) => whenFree(() => writing.exec("BEGIN IMMEDIATE"), betweenTriesMs),
        async () => {
          try {
            await work(writer);
            requireInPlace();
            writing.exec("COMMIT");
          } finally {
            if (writing.inTransaction) writing.exec("ROLLBACK");
          }
        },
      ),

    async snapshot(work) {
      const connection = openReading();
      try {
        connection.exec("BEGIN");
        return await work(queriesOn(connection));
      } finally {
        connection.close();
        checkpointBacklog(writing);
      }
    },

    // A long read stops the WAL from being checkpointed, and checkpointing a large backlog later would delay
    // participants' saves. So bulk writes wait for the read to end, up to READER_PATIENCE_MS.
    async roomToWrite() {
      for (; backlogPages(writing, "NOOP") > MAX_BACKLOG_PAGES; await sleep(100)) {
        if (backlogPages(writing, "PASSIVE") <= MAX_BACKLOG_PAGES) break;
        waitingSince ??= Date.now();
        if (Date.now() - waitingSince > READER_PATIENCE_MS) return;
      }
      waitingSince = null;
    },

    async tableNames(db) {
      const { rows } = await sql<{ name: string }>`SELECT name FROM sqlite_schema
        WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`.execute(db);
      return rows.map(({ name }) => name);
    },

    noteErasure: async () => countErasure(writing),
    beyondReach: async () =>
      awaitsRewrite(reading) ? ["any stray copy in the file's unused space, by restarting Twinpanel"] : [],

    async scrub({ wait = true } = {}) {
      // secure_delete zeroes the main file, but old pages stay in the WAL until it is truncated.
      const connection = new Database(path, { timeout: BUSY_TIMEOUT_MS });
      try {
        // VACUUM fails on a full disk, and the WAL must still be truncated.
        const rewritten = await whenFree(() => awaitsRewrite(connection) || rewriteAfterErasures(connection)).then(
          () => true,
          () => false,
        );
        for (const deadline = Date.now() + SCRUB_DEADLINE_MS; ; await sleep(20)) {
          // A truncating checkpoint blocks writers, so copy most of the WAL first with one that does not.
          checkpointBacklog(connection);
          const busy = await whenFree(() => connection.pragma("wal_checkpoint(TRUNCATE)", { simple: true }));
          if (busy === 0 || !wait || Date.now() > deadline) return busy === 0 && rewritten;
        }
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

function rewriteWhileNobodyWaits(connection: Database.Database) {
  try {
    rewriteAfterErasures(connection);
  } catch {
    // The disk has no room for VACUUM, or another process holds the lock. The next opening tries again.
  }
}

/**
 * Returns a function that throws if the database or its WAL was deleted or replaced since opening. SQLite would keep
 * writing to the old file, and lose it all at exit.
 */
function placeCheck(path: string): () => void {
  const files = [resolve(path), `${realpathSync(path)}-wal`];
  const identities = () => files.map((file) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino);
  const opened = identities();
  return () => {
    if (identities().every((identity, place) => identity === opened[place])) return;
    throw new Database.SqliteError(`the database ${path} was deleted, moved or replaced while in use`, FILE_GONE);
  };
}

/** Makes a file private if all users can access it, as after a restore. Access by a group alone is left as it is. */
function closeToOthers(path: string) {
  try {
    if (statSync(path).mode & 0o007) chmodSync(path, 0o600);
  } catch {
    // The file is missing, belongs to another user, or is on a disk without permissions.
  }
}

/**
 * Copies the WAL into the main file without blocking anyone. After a long read the backlog is large, and would
 * otherwise be copied during a participant's commit.
 */
function checkpointBacklog(connection: Database.Database) {
  backlogPages(connection, "PASSIVE");
}

/** Counts the WAL pages not yet in the main file. PASSIVE first checkpoints what it can; NOOP only counts. */
function backlogPages(connection: Database.Database, mode: "PASSIVE" | "NOOP") {
  try {
    const [wal] = connection.pragma(`wal_checkpoint(${mode})`) as [{ log: number; checkpointed: number }];
    return wal.log - wal.checkpointed;
  } catch {
    // The connection is in a transaction, or the disk is full. A skipped checkpoint loses nothing.
    return 0;
  }
}

async function whenFree<T>(attempt: () => T, betweenTriesMs = 5): Promise<T> {
  for (const deadline = Date.now() + LOCK_DEADLINE_MS; ; await sleep(betweenTriesMs * (1 + Math.random()))) {
    try {
      return attempt();
    } catch (error) {
      const busy = error instanceof Database.SqliteError && error.code.startsWith("SQLITE_BUSY");
      if (!busy || Date.now() > deadline) throw error;
    }
  }
}

/** Builds the row objects in JavaScript, since better-sqlite3 takes 1.5 times as long to build them in C++. */
function rowsOf(statement: Database.Statement, parameters: unknown[]): unknown[] {
  const rows = statement.raw().all(parameters) as unknown[][];
  statement.raw(false);
  if (rows.length === 0) return rows;
  const names = statement.columns().map(({ name }) => name);
  // An object that is given many keys one by one becomes a hash table in V8, which is slow to copy.
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return rows.map((values, index) => {
    const [row, previous] = [{ ...blank }, rows[index - 1] ?? values];
    for (let place = 0; place < names.length; place++) {
      // Rows share one copy of a text that they repeat.
      if (typeof values[place] === "string" && values[place] === previous[place]) values[place] = previous[place];
      row[names[place] as string] = values[place];
    }
    return row;
  });
}

/** Lets queries use PostgreSQL's names for the functions that make a JSON array. */
class QueryCompiler extends SqliteQueryCompiler {
  protected override visitAggregateFunction(node: AggregateFunctionNode) {
    super.visitAggregateFunction(node.func === "json_agg" ? { ...node, func: "json_group_array" } : node);
  }

  protected override visitFunction(node: FunctionNode) {
    super.visitFunction(node.func === "json_build_array" ? { ...node, func: "json_array" } : node);
  }
}

class Dialect extends SqliteDialect {
  override createQueryCompiler() {
    return new QueryCompiler();
  }
}

function queriesOn(connection: Database.Database): Db {
  // Prepared statements are cached: Kysely prepares each query anew, which costs more than running a small one.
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
  return new Kysely<Tables>({ dialect: new Dialect({ database }) });
}
