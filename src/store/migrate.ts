import type { Kysely } from "kysely";
import type { Dialect, Engine } from "./engines/engine.js";
import { studies } from "./migrations/001-studies.js";
import { participants } from "./migrations/002-participants.js";
import { calls } from "./migrations/003-calls.js";
import { coding } from "./migrations/004-coding.js";
import { protocol } from "./migrations/005-protocol.js";
import { dashboard } from "./migrations/006-dashboard.js";
import { dispatch } from "./migrations/007-dispatch.js";
import { asking } from "./migrations/008-asking.js";
import { visits } from "./migrations/009-visits.js";
import { imports } from "./migrations/010-imports.js";
import { firstCodes } from "./migrations/011-first-codes.js";
import { spending } from "./migrations/012-spending.js";
import { presentations } from "./migrations/013-presentations.js";
import { respondents } from "./migrations/014-respondents.js";
import { jobs } from "./migrations/015-jobs.js";
import { weights } from "./migrations/016-weights.js";
import { drafts } from "./migrations/017-drafts.js";
import { twins } from "./migrations/018-twins.js";
import { laterVisits } from "./migrations/019-later-visits.js";
import { publications } from "./migrations/020-publications.js";
import { prompts } from "./migrations/021-prompts.js";
import { jobBudgets } from "./migrations/022-job-budgets.js";
import { unfinishedImports } from "./migrations/023-unfinished-imports.js";
import { ownTemperature } from "./migrations/024-own-temperature.js";
import { subsampleStrata } from "./migrations/025-subsample-strata.js";
import { setAsideRows } from "./migrations/026-set-aside-rows.js";
import { revisits } from "./migrations/027-revisits.js";
import { draftExtras } from "./migrations/028-draft-extras.js";
import { editions } from "./migrations/029-editions.js";
import { type ColumnTypes, key, type Migration } from "./migrations/migration.js";
import type { Db } from "./tables.js";

export const MIGRATIONS: Record<string, Migration> = {
  "001-studies": studies,
  "002-participants": participants,
  "003-calls": calls,
  "004-coding": coding,
  "005-protocol": protocol,
  "006-dashboard": dashboard,
  "007-dispatch": dispatch,
  "008-asking": asking,
  "009-visits": visits,
  "010-imports": imports,
  "011-first-codes": firstCodes,
  "012-spending": spending,
  "013-presentations": presentations,
  "014-respondents": respondents,
  "015-jobs": jobs,
  "016-weights": weights,
  "017-drafts": drafts,
  "018-twins": twins,
  "019-later-visits": laterVisits,
  "020-publications": publications,
  "021-prompts": prompts,
  "022-job-budgets": jobBudgets,
  "023-unfinished-imports": unfinishedImports,
  "024-own-temperature": ownTemperature,
  "025-subsample-strata": subsampleStrata,
  "026-set-aside-rows": setAsideRows,
  "027-revisits": revisits,
  "028-draft-extras": draftExtras,
  "029-editions": editions,
};

export const COLUMN_TYPES: Record<Dialect, ColumnTypes> = {
  sqlite: { serial: "integer", bytes: "blob" },
  postgres: { serial: "serial", bytes: "bytea" },
};

/** Avoids Kysely's migrator, which takes no lock or transaction on SQLite: two commands may start at once. */
export async function migrate(engine: Engine) {
  // Looking first lets a command that only reads open the database while a long import holds the lock.
  if ((await pendingMigrations(engine, engine.reader)).length === 0) return;
  await engine.exclusively(async (db) => {
    await db.schema.createTable("migrations").ifNotExists().addColumn("name", "text", key).execute();
    for (const [name, migration] of await pendingMigrations(engine, db)) {
      await migration(db as Kysely<unknown>, COLUMN_TYPES[engine.dialect]);
      await db.insertInto("migrations").values({ name }).execute();
    }
  });
}

async function pendingMigrations(engine: Engine, db: Db): Promise<[string, Migration][]> {
  const rows = (await engine.tableNames(db)).includes("migrations")
    ? await db.selectFrom("migrations").select("name").execute()
    : [];
  const applied = new Set(rows.map(({ name }) => name));
  const unknown = [...applied].find((name) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) throw new Error(`a newer Twinpanel wrote it (format ${unknown}). Update Twinpanel.`);
  return Object.entries(MIGRATIONS).filter(([name]) => !applied.has(name));
}
