// A failure here means that researchers' stored data would break: see test/fixtures/stored/README.md.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ORIGINS } from "../../src/base/origin.js";
import { runJudges } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { visitOf } from "../../src/humans/tokens.js";
import { readBatch } from "../../src/models/batch/read-batch.js";
import { answerReader } from "../../src/models/forms/answer-reader.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { estimateStudy, runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { COLUMN_TYPES, MIGRATIONS } from "../../src/store/migrate.js";
import { openStore, type Store } from "../../src/store/store.js";
import { listRevisions, readStudy } from "../../src/store/studies.js";
import { withPictures } from "../../src/study/study.js";
import { startMock } from "../models/providers/mock-servers.js";
import { scratchFolder } from "../support/scratch.js";
import { onPostgres, scratchSqlite } from "../support/store.js";
import { csvTable, FIXTURES, storedFixture } from "../support/stored-fixtures.js";
import { startSurvey } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";
import { Researcher } from "../web/researcher/dashboard.js";
import { CORRECTIONS, type Correction } from "./corrections.js";

/** Node versions differ in the last bits of some functions. */
const TOLERANCE = 1e-9;
/** An id such as 1234e5678901 is no number: a number is written as JavaScript writes it. */
const isNumber = (text: string) => String(Number(text)) === text;

function isSame(recorded: string, now: string | undefined): boolean {
  if (recorded === now) return true;
  return now !== undefined && isNumber(recorded) && isNumber(now) && Math.abs(+recorded - +now) <= TOLERANCE;
}

/** How an exported file departs from the recorded one. New rows and columns are no departure, and a file that is gone has no rows. */
function departures(name: string, recordedBytes: Uint8Array, path: string, corrections: Correction[]): string[] {
  const recorded = csvTable(recordedBytes);
  const now = existsSync(path) ? csvTable(readFileSync(path)) : { ...recorded, rows: [] };
  const gone = recorded.columns.filter((column) => !now.columns.includes(column));
  if (gone.length > 0) return [`${name} has lost the columns ${gone.join(", ")}`];
  const unmatched = new Set(now.rows);
  return recorded.rows.flatMap((row, index) => {
    const wrong = corrections.filter(({ file, rows }) => file === name && rows(row));
    if (wrong.some(({ columns }) => !columns)) return [];
    const kept = recorded.columns.filter((column) => !wrong.some(({ columns }) => columns!.includes(column)));
    const match = [...unmatched].find((other) => kept.every((column) => isSame(row[column]!, other[column])));
    return unmatched.delete(match!)
      ? []
      : `${name} has lost row ${index + 1}: ${Object.values(row).join().slice(0, 200)}`;
  });
}

function plainSqlite(path: string) {
  const db = new Database(path);
  onTestFinished(() => void db.close());
  const column = (sql: string) => db.prepare(sql).pluck().all() as string[];
  // The table `migrations` is made by no migration.
  const own = "FROM sqlite_schema WHERE tbl_name != 'migrations' AND sql IS NOT NULL";
  return {
    db,
    column,
    schema: () => column(`SELECT sql ${own} ORDER BY name`),
    tables: () => column(`SELECT name ${own} AND type = 'table'`),
  };
}

async function latestStudy(store: Store, id: string) {
  const [latest] = await listRevisions(store.reader, id);
  return readStudy(store.reader, latest!.revision);
}

it.skipIf(onPostgres)("the newest fixture has the last migration, and a row in every table", async () => {
  expect(FIXTURES.at(-1), "Run scripts/make-stored-fixture.mjs.").toBe(Object.keys(MIGRATIONS).at(-1));
  const empty = scratchSqlite();
  await (await openStore(empty)).close();
  const newest = plainSqlite(storedFixture(FIXTURES.at(-1)!).unpack());
  const filled = newest.tables().filter((table) => newest.column(`SELECT 1 FROM "${table}"`).length > 0);
  // Only opening the first fixture fills that table.
  expect([...filled, "set_aside_cells"].sort()).toEqual(plainSqlite(empty).tables().sort());
});

describe.each(FIXTURES)("a database of the format %s", (name) => {
  const { notes, exports, unpack, open } = storedFixture(name);

  it.skipIf(onPostgres)("has the schema that its migrations make today", async () => {
    const [stored, replayed] = [plainSqlite(unpack()), plainSqlite(":memory:")];
    const applied = stored.column("SELECT name FROM migrations ORDER BY name");
    expect(Object.keys(MIGRATIONS).slice(0, applied.length)).toEqual(applied);
    const db = new Kysely<unknown>({ dialect: new SqliteDialect({ database: replayed.db }) });
    for (const migration of applied) await MIGRATIONS[migration]!(db, COLUMN_TYPES.sqlite);
    expect(replayed.schema()).toEqual(stored.schema());
  });

  it("exports what it did, years later and without the study's folder", async () => {
    const store = await open();
    vi.setSystemTime(Date.now() + 10 * 365 * 86_400_000);
    onTestFinished(() => void vi.useRealTimers());
    const out = scratchFolder();
    for (const origin of ORIGINS) {
      const options = { out: join(out, origin), origin, version: "all", panelIds: true };
      await exportStudy(store, notes.study, { ...options, formats: ["csv"] });
    }
    if (notes.branching) {
      const options = { out: join(out, "branching"), origin: "real", version: "all", panelIds: true };
      await exportStudy(store, notes.branching.study, { ...options, formats: ["csv"] });
    }
    expect(Object.keys(exports)).toContain("real/answers.csv");
    const departed = (corrections: Correction[], files = Object.keys(exports)) =>
      files.flatMap((file) => departures(file, exports[file]!, join(out, file), corrections));
    const corrections = CORRECTIONS[name] ?? [];
    expect(departed(corrections)).toEqual([]);
    const needless = corrections.filter(
      (one) =>
        departed(
          corrections.filter((other) => other !== one),
          [one.file],
        ).length === 0,
    );
    expect(needless).toEqual([]);
  });

  it("gives each stored definition the instrument version that it had", async () => {
    const { reader } = await open();
    const revisions = await listRevisions(reader, notes.study);
    expect(new Set(revisions.map(({ version }) => version)).size).toBeGreaterThan(1);
    for (const { revision, version } of revisions) {
      // readStudy repeats the stored version, so it is worked out anew.
      const study = await readStudy(reader, revision);
      expect(withPictures(study, study.pictures).version).toBe(version);
    }
  });

  it("lets the participant under way finish on their version, and keeps their earlier answers", async () => {
    const store = await open();
    const { server, study, rows } = await startSurvey({}, { store, study: await latestStudy(store, notes.study) });
    const person = await new Visitor().open(server.url + notes.participantLink);
    const before = (await visitOf(store.reader, person.token))!;
    const answers = await rows("answers");
    expect(before.status).toBe("started");
    expect(before.version).not.toBe(study.version);

    await person.finish();
    const { version, condition } = before;
    expect(await visitOf(store.reader, person.token)).toMatchObject({ status: "complete", version, condition });
    expect(await rows("answers")).toEqual(expect.arrayContaining(answers));
    expect((await rows("answers")).length).toBeGreaterThan(answers.length);
  });

  it("still takes the coder's link and the dashboard's password", async () => {
    const store = await open();
    const { server } = await startSurvey({}, { store, study: await latestStudy(store, notes.study) });
    expect((await new Visitor().open(server.url + notes.coderLink)).status).toBe(200);
    expect((await new Researcher(`${server.url}/admin`).signIn(notes.password)).status).toBe(303);
  });

  it("pays for no call twice", async () => {
    const store = await open();
    const study = await latestStudy(store, notes.study);
    const mock = await startMock("compatible", () => ({ text: "Rating: 3" }));
    const specOf = ({ id, ...entry }) => modelSpec(id, { ...entry, baseUrl: mock.url });
    const plan = { ...notes.finishedPlan, models: notes.finishedPlan.models.map(specOf) };
    const judges = { models: [specOf(notes.judge)], subsample: true };
    const options = { env: {}, pilot: false };

    await runStudy(store, study, planSetups(study, plan), options);
    await runJudges(store, await planJudges(store.reader, study, await loadWriters(store, study), judges), options);
    expect(mock.requests).toHaveLength(0);

    // A finished setup is passed over whole. With a further repeat, each call is looked up by its identity.
    const longer = planSetups(study, { ...plan, repeats: 2 });
    expect(await estimateStudy(store.reader, study, longer)).toMatchObject([{ calls: longer[0]!.callsPerRepeat }]);
  });

  it.runIf(notes.branching)(
    "keeps a branching study's version, and asks no turn of its conversations again",
    async () => {
      const store = await open();
      const study = await latestStudy(store, notes.branching.study);
      expect(withPictures(study, study.pictures).version).toBe(study.version);
      const plan = {
        ...notes.branching.finishedPlan,
        models: notes.branching.finishedPlan.models.map(({ id }) => modelSpec(id)),
      };
      const replies = () => store.reader.selectFrom("cells").select(["repeat", "call"]).orderBy("call").execute();
      const before = await replies();
      // With a further repeat, each turn of the first is looked up by its identity.
      await runStudy(store, study, planSetups(study, { ...plan, repeats: 2 }));
      const first = (cells) => cells.filter(({ repeat }) => repeat === 1);
      expect(first(await replies())).toEqual(first(before));
      expect((await replies()).length).toBeGreaterThan(before.length);
    },
  );

  it("takes the result of a batch that was still out", async () => {
    const folder = scratchFolder({ "results.jsonl": `${JSON.stringify(notes.batchResult)}\n` });
    const report = await readBatch(await open(), [join(folder, "results.jsonl")], { readers: [answerReader] });
    expect(report).toMatchObject({ stored: 1, faults: [], badLines: [] });
  });
});
