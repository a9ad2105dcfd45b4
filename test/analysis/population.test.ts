// All people and margins here are made up.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rakingError } from "../../src/analysis/population/words.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { csvRows } from "../report/exports.js";
import { alter, csvOf, expectAgreement, exportAfter, options, page, RSCRIPT, runR } from "../report/r/support.js";
import { twinpanel } from "../support/command.js";
import { pseudoTranslations } from "../support/languages.js";
import { scratchStore } from "../support/store.js";
import { smallStudy, studyFolder } from "../support/study.js";

const SURVEY = {
  ...{ conditions: undefined, introduction: undefined, scores: [] },
  sections: [{ id: "main", pages: [page("only", { id: "support", text: "Do you support it?" })] }],
  demographics: [
    { id: "gender", type: "choice", text: "Gender?", options: options("f", "m", "x", "y"), required: false },
    { id: "age", type: "number", text: "Age?", min: 18, max: 99, integer: true, required: false },
    { id: "land", type: "choice", text: "Country?", options: options("north", "south", "other") },
  ],
};
const HALVES = { margins: { gender: { f: 50, m: 50 } } };
const settings = (population: object) => ({ ...SURVEY, population: { source: "Made up, 2020", ...population } });
const folderOf = (population: object, people: object[], files = {}) =>
  studyFolder(settings(population), {
    "people.csv": csvOf(people.length, (row) => ({
      ...{ id: `p${row}`, gender: "", age: "", land: "north", support: 1 + (row % 5), ...people[row] },
    })),
    ...files,
  });
const IMPORT = "import . people.csv";
const run = (cwd: string, command: string) => twinpanel(command.split(" "), { cwd });
const genders = (...ids: string[]) => ids.map((gender) => ({ gender }));
const weightsIn = (out: string) => csvRows(out, "participants").map(({ weight }) => Number.parseFloat(weight));
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 8));
async function reportOf(cwd: string) {
  await run(cwd, "export . --out page --format html");
  return readFileSync(join(cwd, "page", "report.html"), "utf8").replace(/<[^>]+>/g, "");
}

test("those without a category keep their part, twins take their person's weight, and the report says so", async () => {
  const people = genders("f", "f", "f", "m", "x", "y", "");
  const cwd = folderOf({ margins: { gender: { f: 50, m: 50, x: 0 } } }, people, {
    "twins.csv": "id,support\np0,1\np3,5",
  });
  const out = await exportAfter(cwd, [IMPORT, "import . twins.csv --model other"]);
  // The four who are placed share a weight of 4, half of it the one man's.
  expect(weightsIn(out)).toEqual(near([2 / 3, 2 / 3, 2 / 3, 2, 1, 1, 1]));
  expect(csvRows(out, "model_respondents").map(({ weight }) => Number(weight))).toEqual(near([2 / 3, 2]));
  expect(csvRows(out, "population").map((row) => [row.level, row.n, row.sample_share, row.population_share])).toEqual([
    ["f", "3", "0.75", "0.5"],
    ["m", "1", "0.25", "0.5"],
    ["(other or no answer)", "3", "", ""],
  ]);
  const report = await reportOf(cwd);
  // Σw² = 3 × 4/9 + 4 + 3 = 8.33, which over 7 people is 1.19. They are worth 7 / 1.19 = 5.9.
  expect(report).toContain(
    "ranged from 0.67 to 2.00. Their design effect was 1.19, so the effective sample size was 6.",
  );
  expect(report).toContain("weighting could not adjust them: 43%");
  expect(report).toMatch(/weighted by raking .* \(Made up, 2020\)/);
  await run(cwd, "plan . --out plan.html");
  expect(readFileSync(join(cwd, "plan.html"), "utf8")).toContain("Made up, 2020");
});

test("imported weights are the start, an excluded person has no part, and a package gives the same", {
  tags: "slow",
}, async () => {
  const people = [3, 1, 0, 10, 50].map((weight, row) => ({ gender: "fffmm"[row], weight, included: row < 4 }));
  const cwd = folderOf(HALVES, people);
  const out = await exportAfter(cwd, [IMPORT, "package . --out all.zip", "export all.zip --out again --format csv"]);
  // Three people count. The women share 1.5 as 3 to 1.
  expect(weightsIn(out)).toEqual([...near([1.125, 0.375, 0, 1.5]), Number.NaN]);
  expect(csvRows(out, "participants").map((row) => row.starting_weight)).toEqual(["3", "1", "0", "10", "50"]);
  for (const table of ["weights", "population", "means"])
    expect(csvRows(join(cwd, "again"), table)).toEqual(csvRows(out, table));
});

test("the real people keep their weights beside a simulated model, and without it", { tags: "slow" }, async () => {
  const cwd = folderOf(HALVES, genders("f", "f", "m"));
  const real = "export . --out real --format csv --real-only";
  const out = await exportAfter(cwd, [IMPORT, "run . --model simulated:a --repeats 2", real]);
  for (const folder of [out, join(cwd, "real")]) expect(weightsIn(folder)).toEqual(near([0.75, 0.75, 1.5]));
});

test("groups are raked within, and then to their shares", async () => {
  const groups = { north: { share: 3, ...HALVES }, south: { share: 1, margins: { gender: { f: 20, m: 80 } } } };
  const people = [..."ffmfm"].map((gender, row) => ({ gender, land: row < 3 ? "north" : "south" }));
  const out = await exportAfter(folderOf({ by: "land", groups }, people), [IMPORT]);
  expect(weightsIn(out)).toEqual(near([0.75 / 4, 0.75 / 4, 0.75 / 2, 0.25 * 0.2, 0.25 * 0.8].map((part) => 5 * part)));
});

test("a reworded question keeps earlier people in their categories", async () => {
  const cwd = folderOf(HALVES, genders("f", "f", "m"), { "more.csv": "id,gender,land,support\nq1,f,north,2" });
  await run(cwd, IMPORT);
  const file = join(cwd, "study.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace("Gender?", "Your gender?"));
  expect(weightsIn(await exportAfter(cwd, ["import . more.csv"]))).toEqual(near([2 / 3, 2 / 3, 2, 2 / 3]));
});

test("a cap that rules the margins out says by how much", async () => {
  const cwd = folderOf({ ...HALVES, maxWeight: 1.6 }, genders("f", "f", "f", "m"));
  await run(cwd, IMPORT);
  // The man has 1.6 of 4.
  expect(await reportOf(cwd)).toMatch(
    /margins were not met: .*“F”.* 60.0% after weighting and 50.0% in the population/,
  );
});

test.each([
  [HALVES, genders("f", "f", "x"), "Nobody who is analysed is in the category “gender: m”. Recruit such people"],
  [
    { margins: { ...HALVES.margins, land: { north: 80, south: 20 } } },
    [{ gender: "f" }, { gender: "m", land: "south" }, { gender: "f" }],
    "No weights meet all its margins at once",
  ],
])(
  "where raking is impossible, the data are written and nothing passes for weighted",
  async (population, people, why) => {
    const cwd = folderOf(population, people);
    await run(cwd, IMPORT);
    for (const command of [
      "export . --out out --format csv",
      "package . --out all.zip",
      "export all.zip --out again --format csv",
    ])
      expect(await run(cwd, command)).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
    for (const out of ["out", "again"]) {
      expect(weightsIn(join(cwd, out))).toEqual([Number.NaN, Number.NaN, Number.NaN]);
      expect(new Set(csvRows(join(cwd, out), "means").map(({ weighted }) => weighted))).toEqual(new Set(["false"]));
    }
    expect(await reportOf(cwd)).toContain(`The results are not weighted to the population. ${why}`);
  },
);

const AGES = { "18-34": 30, "35-64": 49, "65-89": 20, "90+": 1 };

test("simulated people fill every category, however rare", async () => {
  const margins = { gender: { f: 50, m: 49, y: 1 }, age: AGES, pay: { "0-1999": 60, "2000+": 40 } };
  const demographics = [...SURVEY.demographics, { id: "pay", type: "number", text: "Your pay?" }];
  const study = await smallStudy({
    ...settings({ by: "land", groups: { north: { margins }, other: { margins } } }),
    demographics,
  });
  const store = await scratchStore();
  await simulateParticipants(store, study, { finishers: 80 });
  const dataset = await store.snapshot((db) => readDataset(db, study));
  expect(rakingError(dataset)).toBeNull();
  expect(dataset.participants.filter(({ weight }) => weight! > 0)).toHaveLength(80);
});

describe.skipIf(!RSCRIPT)("analysis.R", () => {
  const people = Array.from({ length: 90 }, (_, row) => ({
    ...{ gender: ["f", "m", "f", "x", "f", "m", ""][row % 7], age: row % 11 ? 18 + ((row * 37) % 82) : "" },
    ...{ land: ["north", "south", "north", "south", "other"][row % 5], weight: row === 8 ? 0 : 1 + (row % 4) },
  }));
  const margins = { gender: { f: 50, m: 50, x: 0 }, age: AGES };
  const groups = { north: { share: 2, margins }, south: { share: 1, ...HALVES } };

  test("recomputes capped weights in groups, and names one that differs", async () => {
    const out = await exportAfter(folderOf({ by: "land", groups, maxWeight: 2.5 }, people), [IMPORT]);
    expect(Math.max(...weightsIn(out))).toBe(2.5);
    expectAgreement(out, { participants: 1, weights: 5 });
    await alter(out, { participants: "weight" });
    expect(runR(out).differences).toContainEqual(expect.stringContaining("weight of p89"));
  });

  test("agrees where a cap rules the margins out, or a category is empty", { tags: "slow" }, async () => {
    expectAgreement(await exportAfter(folderOf({ margins, maxWeight: 1.1 }, people), [IMPORT]), { participants: 1 });
    const cwd = folderOf(HALVES, genders("f", "f", "x"));
    for (const command of [IMPORT, "export . --out out --format csv"]) await run(cwd, command);
    expectAgreement(join(cwd, "out"), { participants: 1 });
  });

  test("recomputes weights within languages", { tags: "slow" }, async () => {
    const groups = { en: { share: 3, margins }, cy: { share: 1, ...HALVES } };
    const file = csvOf(90, (row) => ({
      id: `p${row}`,
      ...people[row],
      language: row % 3 ? "en" : "cy",
      support: 1 + (row % 5),
    }));
    const translated = pseudoTranslations(await smallStudy(SURVEY), ["cy"]);
    const cwd = studyFolder({ ...settings({ by: "language", groups }), ...translated }, { "people.csv": file });
    const out = await exportAfter(cwd, [IMPORT]);
    const welsh = csvRows(out, "participants").filter(({ language }) => language === "cy");
    expect(await reportOf(cwd)).toContain("within each language");
    expect(welsh.reduce((sum, { weight }) => sum + Number(weight), 0)).toBeCloseTo(89 / 4, 8);
    expectAgreement(out, { participants: 1, weights: 5 });
  });
});
