import { sql } from "kysely";
import { expect, test } from "vitest";
import type { Db } from "../../src/store/tables.js";
import { runSql } from "../support/postgres.mjs";
import { startSurvey } from "../support/survey.js";

const PEOPLE = 2000;
const ADD_PEOPLE = `INSERT INTO participants (id, study, revision, version, origin, source, status, demographics)
  SELECT 'p' || n, study, revision, version, origin, 'import', status, demographics
  FROM participants, generate_series(1, ${PEOPLE}) n`;
const ADD_ANSWERS = `INSERT INTO answers (participant, item, value)
  SELECT number, 'item_' || n, '1' FROM participants, generate_series(1, 3) n WHERE source = 'import'`;

/** The server has sampled its tables while they held one person, and will not do so again by itself. */
async function sampledEarly() {
  const survey = await startSurvey();
  const { location } = survey.store;
  for (const table of ["participants", "answers"])
    await runSql(location, `ALTER TABLE ${table} SET (autovacuum_enabled = off)`);
  await (await survey.join()).finish();
  await runSql(location, "INSERT INTO answers SELECT number, n, 1 FROM participants, generate_series(1, 40) n");
  await runSql(location, "ANALYZE participants, answers");
  return survey.store;
}

/** With the early samples, the planner takes all answers for one person's, and reads them all for each person. */
async function expectedAnswersOfOne(db: Db): Promise<number> {
  const { rows } = await sql<any>`EXPLAIN (FORMAT JSON) SELECT * FROM answers WHERE participant = (SELECT 7)`.execute(
    db,
  );
  return rows[0]["QUERY PLAN"][0].Plan["Plan Rows"];
}

test("after a large write, plans rest on what the tables now hold", async () => {
  const store = await sampledEarly();
  await store.write((db) =>
    sql
      .raw(ADD_PEOPLE)
      .execute(db)
      .then(() => sql.raw(ADD_ANSWERS).execute(db)),
  );
  expect(await expectedAnswersOfOne(store.reader)).toBe(3);
});

test("so do those of a long read, whoever wrote the rows", async () => {
  const store = await sampledEarly();
  await runSql(store.location, `${ADD_PEOPLE}; ${ADD_ANSWERS}`);
  expect(await expectedAnswersOfOne(store.reader)).toBeGreaterThan(100 * 3);
  expect(await store.snapshot(expectedAnswersOfOne)).toBe(3);
});

test("a large write does not scan the participants for each answer's key", async () => {
  const store = await sampledEarly();
  // After five checks of a key, the connection keeps its plan, which here is made for one participant.
  await store.write((db) =>
    sql`INSERT INTO answers SELECT number, -n, 1 FROM participants, generate_series(1, 10) n`.execute(db),
  );
  const scanned = await store.write(async (db) => {
    for (const statement of [ADD_PEOPLE, ADD_ANSWERS]) await sql.raw(statement).execute(db);
    const { rows } = await sql<any>`SELECT pg_stat_get_xact_tuples_returned('participants'::regclass) AS n`.execute(db);
    return rows[0].n;
  });
  expect(scanned).toBeLessThan(10 * PEOPLE);
});
