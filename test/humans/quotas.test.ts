import { expect, test } from "vitest";
import { publishTarget } from "../../src/editor/target.js";
import { quotaCounts } from "../../src/humans/quotas.js";
import { pseudoTranslations } from "../support/languages.js";
import { smallStudy } from "../support/study.js";
import { DEMOGRAPHICS, PROLIFIC, startSurvey, tally } from "../support/survey.js";
import { HOME, startDashboard } from "../web/researcher/dashboard.js";

const [WOMAN, MAN] = [{ gender: "female" }, { gender: "male" }];
const withQuotas = (margins: object, fielding: object) =>
  startSurvey({ population: { source: "Made up", margins, quotas: true }, fielding });
/** There are two places for women. */
const fewWomen = (fielding = {}) => withQuotas({ gender: { female: 10, male: 90 } }, { target: 20, ...fielding });

test("of many who come at once, only a category's share get a condition", async () => {
  const survey = await fewWomen();
  const women = await survey.enrol(12, WOMAN);
  const rows = await Promise.all(women.map(survey.rowOf));
  expect(tally(rows.map(({ status, condition }) => `${status} ${condition !== null}`))).toEqual({
    "started true": 2,
    "full false": 10,
  });
  // An option without a margin has no quota, and neither has a skipped question.
  for (const gender of ["male", "nonbinary", undefined])
    expect((await survey.join("", { gender })).condition).not.toBeNull();
  expect(await quotaCounts(survey.store.reader, survey.study, new Date())).toMatchObject([
    { label: "female", places: 2, active: 2, finished: 0 },
    { label: "male", places: 18, active: 1, finished: 0 },
  ]);
});

test("someone over quota leaves by the panel's full exit", async () => {
  const survey = await withQuotas({ gender: { female: 0, male: 100 } }, { target: 5, panels: [PROLIFIC] });
  expect((await survey.join("?PROLIFIC_PID=5f0000000000000000000001", WOMAN)).exitUrl).toContain("cc=full");
});

test("a finisher keeps a place, and someone idle or withdrawn frees theirs at once", async () => {
  const survey = await fewWomen();
  const admits = async () => (await survey.join("", WOMAN)).condition !== null;
  const [finisher, idle] = await survey.enrol(2, WOMAN);
  await finisher.finish();
  expect(await admits()).toBe(false);

  survey.clock.advance({ minutes: 31 });
  const next = await survey.join("", WOMAN);
  expect([next.condition !== null, await admits()]).toEqual([true, false]);
  await next.withdraw();
  await survey.join("", MAN);
  // The idle person may still finish, which takes the place that had just come free.
  await idle.finish();
  expect(await admits()).toBe(false);
  await finisher.withdraw();
  expect([await admits(), await admits()]).toEqual([true, false]);
});

test("places are rounded up, so the target is always reached", async () => {
  const margins = { gender: { female: 1, male: 1, nonbinary: 1 }, age: { "18-34": 1.5, "35+": 1.5 } };
  const survey = await withQuotas(margins, { target: 4 });
  const counts = await quotaCounts(survey.store.reader, survey.study, new Date());
  expect(counts.map(({ places }) => places)).toEqual([2, 2, 2, 2, 2]);
  const admitted = [];
  for (const [gender, age] of [
    ["female", 20],
    ["female", 20],
    ["female", 40],
    ["male", 20],
    ["male", 40],
    ["male", 40],
  ])
    admitted.push((await survey.join("", { gender, age })).condition !== null);
  expect(admitted).toEqual([true, true, false, false, true, true]);

  // In floating point, 0.07 × 100 is a little over 7.
  const exact = await withQuotas({ gender: { female: 7, male: 93 } }, { target: 100 });
  expect((await quotaCounts(exact.store.reader, exact.study, new Date()))[0].places).toBe(7);
  await expect(publishTarget({} as never, exact.study, undefined)).rejects.toThrow("Turn the quotas off first");
});

test.each([
  [
    "their own quotas",
    {
      by: "language",
      groups: Object.fromEntries(["en", "cy"].map((tag) => [tag, { margins: { gender: { female: 20, male: 80 } } }])),
    },
    [true, false, true, false],
  ],
  ["shared quotas", { margins: { gender: { female: 30, male: 70 } } }, [true, true, true, false]],
])("languages can have %s", async (_, population, expected) => {
  const study = await smallStudy({
    ...pseudoTranslations(await smallStudy({ demographics: DEMOGRAPHICS }), ["cy"]),
    ...{ demographics: DEMOGRAPHICS, fielding: { target: 10 } },
    population: { source: "Made up", quotas: true, ...population },
  });
  const survey = await startSurvey({}, { study });
  const admitted = [];
  for (const tag of ["cy", "cy", "en", "en"]) {
    const person = await survey.join(`?lang=${tag}`, WOMAN);
    admitted.push(person.condition !== null);
    await person.finish();
  }
  expect(admitted).toEqual(expected);
});

test("while a category is empty, the dashboard shows the counts, and says that results are not weighted", async () => {
  const population = { source: "Made up", margins: { gender: { female: 10, male: 90 } }, quotas: true };
  const { researcher, enrol } = await startDashboard({ population, fielding: { target: 20 } });
  await (await enrol(2, WOMAN))[0].finish();
  const { document } = await researcher.open(`${HOME}/recruiting`);
  const rows = [...document.querySelectorAll("#quotas tbody tr")].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  );
  expect(rows).toEqual([
    ["gender: female", "1", "1", "2", "Full"],
    ["gender: male", "0", "0", "18", "18"],
  ]);
  expect((await researcher.open(`${HOME}/report/page`)).html).toContain(
    "The results are not weighted to the population.",
  );
});
