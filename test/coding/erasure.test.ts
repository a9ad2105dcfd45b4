import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { digest } from "../../src/base/digest.js";
import { prepareJudges, rereadVerdicts } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { roundOf } from "../../src/coding/round.js";
import { eraseParticipant } from "../../src/humans/withdrawal.js";
import { runCalls } from "../../src/models/calls/run-calls.js";
import { readSubsample } from "../../src/store/coding/subsamples.js";
import type { Store } from "../../src/store/store.js";
import { startMock } from "../models/providers/mock-servers.js";
import { onPostgres } from "../support/store.js";
import { Visitor } from "../support/visitor.js";
import { startCoding, textIn, verdictOn } from "./explained.js";

const SECRET = "Zanzibar";
const PRIVATE = [`My aunt in ${SECRET} knows.`, `Long: ${`${SECRET} and on. `.repeat(60)}`.trim(), "Fine."];
const TABLES = [
  "answers",
  "subsample_texts",
  "subsample_strata",
  "codings",
  "judged_texts",
  "prompts",
  "calls",
  "attempts",
  "replies",
];

/** Every row that could hold a copy, and on SQLite every byte of the database's files too. */
async function contents(store: Store): Promise<string> {
  const rows = [];
  for (const table of TABLES as any) rows.push(await store.reader.selectFrom(table).selectAll().execute());
  const folder = dirname(store.location);
  const files = onPostgres ? [] : readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
  return JSON.stringify(rows) + files.join();
}

test("a withdrawal removes the words from the subsample, the notes and the judges' calls, and nobody else's", async () => {
  const coding = await startCoding();
  const leaver = await coding.write(PRIVATE);
  await coding.write(["Knows the streets.", "Was right before.", "Fine."]);
  await coding.draw();
  const mock = await startMock("compatible", (request) =>
    request.index === 0 ? `No verdict on ${textIn(request)}` : verdictOn(request, "Skill"),
  );
  await coding.judge([mock.spec("one"), mock.spec("two", { settings: { constrained: true } })]);
  const link = await coding.linkFor("Ann");
  for (const { handle, text } of await readSubsample(coding.store.reader, roundOf(coding.scheme)))
    await new Visitor().post({ code: "Skill", note: `It says: ${text.slice(0, 40)}` }, `${link}/${handle}`);
  const fingerprint = digest(PRIVATE[0]).slice(0, 16);
  expect(await contents(coding.store)).toMatch(new RegExp(`${SECRET}.*${fingerprint}`));

  await leaver.withdraw();

  const left = await contents(coding.store);
  expect([left.includes(SECRET), left.includes(fingerprint)]).toEqual([false, false]);
  expect((await new Visitor().open(link)).text).toContain("3 of 3 coded");
  // A later release reads every stored reply again, and a later run looks for work.
  await coding.store.write((db) => db.updateTable("calls").set({ reader_version: 0 }).execute());
  await rereadVerdicts(coding.store);
  expect((await coding.judge([mock.spec("one")], {}, { retryFailed: true })).models).toEqual([]);
  expect((await coding.table("coders")).map(({ coded }) => coded)).toEqual([3, 3, 3]);
});

test("a verdict that arrives after the erasure is not stored", async () => {
  const coding = await startCoding();
  const { id } = await coding.write(PRIVATE);
  const mock = await startMock("compatible", async (request) => {
    await eraseParticipant(coding.store, coding.study.id, id);
    return verdictOn(request, "Skill");
  });

  await coding.judge([mock.spec()]);

  expect(mock.requests.length).toBeGreaterThan(0);
  expect((await contents(coding.store)).includes(SECRET)).toBe(false);
});

test("a run under way sends no more of the words of someone who withdraws, and goes on with the others", async () => {
  const coding = await startCoding();
  const { id } = await coding.write(PRIVATE);
  await coding.write(["Knows the streets.", "Was right before.", "Fine."]);
  const mock = await startMock("compatible", async (request) => {
    if (request.index === 0) await eraseParticipant(coding.store, coding.study.id, id);
    return verdictOn(request, "Skill");
  });

  await coding.judge([mock.spec()], {}, { concurrency: 1 });

  expect(mock.requests.map(textIn)).toEqual([PRIVATE[0], "Fine.", "Knows the streets.", "Was right before."]);
  expect(await coding.table("coders")).toMatchObject([{ coded: 3 }]);
});

test("a prompt that was made before the erasure is neither sent nor stored after it", async () => {
  const { store, study, write, writers } = await startCoding();
  const { id } = await write(PRIVATE);
  const mock = await startMock("compatible", (request) => verdictOn(request, "Skill"));
  const judges = await planJudges(store.reader, study, await writers(), { models: [mock.spec()] });
  const [work] = (await prepareJudges(store, judges)).works;
  const calls = [];
  for await (const call of work.calls) calls.push(call);
  await eraseParticipant(store, study.id, id);

  await runCalls(store, [{ ...work, calls }], { env: {} });

  expect(calls).toHaveLength(3);
  expect(mock.requests).toEqual([]);
  expect((await contents(store)).includes(SECRET)).toBe(false);
});
