import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { chooseCondition } from "../../src/humans/assignment.js";
import { startPreview } from "../../src/humans/enrolment.js";
import { recruitmentOf } from "../../src/humans/recruitment.js";
import { startSurvey, tally } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

const YOUNG_WOMAN = { gender: "female", age: 20 };
const conditionsOf = (people: { condition: string | null }[]) => people.map(({ condition }) => condition);

test("40 simultaneous starts in one stratum give 10 a condition", async () => {
  const survey = await startSurvey();
  expect(tally(conditionsOf(await survey.enrol(40, YOUNG_WOMAN)))).toEqual({ a: 10, b: 10, c: 10, d: 10 });
});

test("a place left by a drop-out goes to the next arrival", async () => {
  const survey = await startSurvey();
  const [leaver, ...others] = await survey.enrol(4, YOUNG_WOMAN);
  await Promise.all(others.map((person) => person.finish()));
  survey.clock.advance({ minutes: 31 });

  const next = await survey.join("", YOUNG_WOMAN);

  expect(next.condition).toBe(leaver!.condition);
  const counts = JSON.parse((await survey.rows("assignments")).at(-1).counts);
  const expected = (condition: string) => (condition === leaver!.condition ? 0 : 1);
  expect(counts).toEqual([..."abcd"].map((id) => ({ condition: id, inStratum: expected(id), overall: expected(id) })));
});

test("when half of one condition quits, finishers even out and the attrition stays visible", async () => {
  const survey = await startSurvey();
  const first = await survey.enrol(24, YOUNG_WOMAN);
  const quitters = first.filter(({ condition }) => condition === "b").slice(0, 3);
  await Promise.all(first.filter((person) => !quitters.includes(person)).map((person) => person.finish()));
  survey.clock.advance({ minutes: 31 });
  await Promise.all((await survey.enrol(7, YOUNG_WOMAN)).map((person) => person.finish()));

  const everyone = await survey.participants();
  const withStatus = (wanted: string) => tally(conditionsOf(everyone.filter(({ status }) => status === wanted)));
  expect(withStatus("complete")).toEqual({ a: 7, b: 7, c: 7, d: 7 });
  expect(withStatus("started")).toEqual({ b: 3 });
});

test("a late returner keeps their condition", async () => {
  const survey = await startSurvey();
  const late = await survey.join();
  survey.clock.advance({ minutes: 600 });
  await survey.enrol(4);
  await (await late.open()).finish();
  expect(await survey.rowOf(late)).toMatchObject({ status: "complete", condition: late.condition });
});

test("non-binary and unanswered are strata of their own, and small strata still balance overall", async () => {
  const survey = await startSurvey();
  const answers = [
    { gender: "nonbinary", age: 24 },
    { gender: undefined, age: 25 },
    { gender: "male", age: 34 },
    { gender: "male", age: 35 },
  ];
  for (const demographics of answers) await survey.join("", demographics);

  const people = await survey.participants();
  expect(people.map(({ stratum }) => stratum)).toEqual([
    "nonbinary/under 25",
    "unanswered/25-34",
    "male/25-34",
    "male/35+",
  ]);
  expect(conditionsOf(people).sort()).toEqual([..."abcd"]);
});

test("ten previews change nothing about the next four assignments", async () => {
  const survey = await startSurvey();
  for (let index = 0; index < 10; index++) {
    const token = await startPreview(survey.store, survey.study, "c");
    const preview = await new Visitor().open(`${survey.link}/p/${token}`);
    await (await preview.post()).answer(YOUNG_WOMAN);
    expect(preview.text).toMatch(/Preview.*Guide C/);
    if (index % 2) await preview.finish();
  }

  expect(conditionsOf(await survey.enrol(4, YOUNG_WOMAN)).sort()).toEqual([..."abcd"]);
  expect(await survey.participants()).toHaveLength(4);
  expect(await recruitmentOf(survey.store.reader, survey.study)).toMatchObject({ finished: 0, active: 4 });
});

test("a study without demographics assigns at consent", async () => {
  const survey = await startSurvey({ demographics: [], fielding: { strata: [], eligibility: [] } });
  await Promise.all((await survey.enrol(3)).map((person) => person.finish()));
  await survey.enrol(5);
  expect(tally(conditionsOf(await survey.participants()))).toEqual({ a: 2, b: 2, c: 2, d: 2 });
});

test("in any order of arrivals, the conditions of a stratum differ by one at most", () => {
  const arrivals = fc.array(fc.integer({ min: 0, max: 4 }), { maxLength: 80 });
  const balanced = fc.property(arrivals, fc.integer({ min: 2, max: 6 }), fc.integer(), (strata, size, seed) => {
    const random = seededRandom(seed);
    const cells = Array.from({ length: size }, () => [0, 0, 0, 0, 0]);
    for (const stratum of strata) {
      const counts = cells.map((cell, index) => ({
        condition: String(index),
        inStratum: cell[stratum]!,
        overall: cell.reduce((sum, count) => sum + count),
      }));
      cells[Number(chooseCondition(counts, random))]![stratum]!++;
      const after = cells.map((cell) => cell[stratum]!);
      expect(Math.max(...after) - Math.min(...after)).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(balanced, { seed: 1 });
});

test("ties are broken by lot", () => {
  const random = seededRandom("ties");
  const tied = [..."abcd"].map((condition) => ({ condition, inStratum: 0, overall: 0 }));
  const counts = Object.values(tally(Array.from({ length: 4000 }, () => chooseCondition(tied, random))));
  // Each count has a standard deviation of sqrt(4000 * 1/4 * 3/4) = 27.
  expect(counts.map((count) => Math.abs(count - 1000) < 100)).toEqual([true, true, true, true]);
});
