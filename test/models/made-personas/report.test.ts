import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { servedFinding } from "../../../src/analysis/distributions/served.js";
import { populationGroupings } from "../../../src/analysis/population-groups.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { makePersonas } from "../../../src/index.js";
import { personaOrigins } from "../../../src/report/text/persona-methods.js";
import { dataset, person, rows, setup, trust } from "../../analysis/datasets.js";
import { twinpanel } from "../../support/command.js";
import { pseudoTranslations } from "../../support/languages.js";
import { scratchFolder } from "../../support/scratch.js";
import { studyFolder } from "../../support/study.js";
import { tally } from "../../support/survey.js";
import { fileOf, MARGINS, populated, populatedStudy, rowsOf } from "./studies.js";

const oneCondition = (changes = {}) => populatedStudy({ conditions: [{ id: "a", vars: { name: "A" } }], ...changes });

/** One model that answered as these personas. A score of null is a persona none of whose replies could be read. */
function played(personas, scoreOf: (persona, place: number) => number | null = () => 3, name = "m") {
  const made = setup(name, {}, { kind: "personas", role: "personas" });
  made.respondents = personas.map((persona, place) => {
    const score = scoreOf(persona, place);
    return { ...setup(name, { a: [score === null ? {} : trust(score)] }).respondents[0], id: persona.id, persona };
  });
  return made;
}

const methods = (study, ...setups) => personaOrigins(dataset(study, [], setups), setups);

test("the methods claim exact margins only for analysed personas that meet them", async () => {
  const study = await oneCondition();
  const { personas } = await makePersonas(study, { size: 100, seed: 4 });
  const whole = methods(study, played(personas));
  expect(whole).toContain("A set of 100 personas was generated from population margins (seed 4)");
  expect(whole).toContain("Traits were crossed as if independent");
  expect(whole).toContain("The analysed personas met the population's margins (A made-up census) exactly");
  expect(whole).not.toContain("Fill in");

  // Without the 20 aged 65 or more, that range is 20 points short. The others are 7.5 and 12.5 over.
  const young = played(personas, ({ columns }) => (Number(columns.age) < 65 ? 3 : null), "shy");
  expect(methods(study, young)).toContain("by up to 20.0 percentage points");
  expect(methods(study, young)).not.toContain("exactly");
  expect(methods(study, played(personas), young)).toContain("In 1 of the 2 setups, the analysed personas met");

  const edited = await oneCondition({ population: { source: "Later", margins: { gender: { f: 60, m: 40 } } } });
  expect(methods(edited, played(personas))).toContain("margins (Later) by up to 9.0 percentage points");
  const weighted = personas.map((one, place) => ({ ...one, weight: 1 + place }));
  expect(methods(study, played(weighted))).not.toContain("exactly");
});

test("the methods name the file of records, and leave a blank for personas that were supplied", async () => {
  const study = await oneCondition();
  const from = { file: fileOf("gender,age,weight\nf,30,3\nm,70,1\nm,9,1\n") };
  const { personas } = await makePersonas(study, { size: 4, from });
  expect(methods(study, played(personas))).toMatch(
    /4 personas was drawn from 2 records in the file census\.csv, .* weights in its column weight .* 1 record of people who could not/,
  );
  const supplied = [{ id: "own", columns: { job: "nurse" } }];
  expect(methods(study, played(supplied))).toMatch(
    /^The personas were supplied by the researchers\. \[Fill in[^\]]*\]$/,
  );
  expect(methods(study, played([...personas, ...supplied]))).toContain("were analysed as one sample");
});

test("the report names the group of the margins that a model serves worst, with no further setting", async () => {
  const margins = { gender: { f: 50, m: 50 }, age: { "18-34": 40, "35-64": 40, "65+": 20 } };
  const study = await oneCondition({ population: { source: "Made up", margins } });
  const { personas, csv } = await makePersonas(study, { size: 50 });
  // Everyone answers 1, and so does the model, except that it answers 5 as any of the 10 who are 65 or more.
  const people = rowsOf(csv).map(({ gender, age }) =>
    person("a", trust(1), { demographics: { gender: gender === "Woman" ? "f" : "m", age: Number(age) } }),
  );
  const data = dataset(study, people, [played(personas, ({ columns }) => (Number(columns.age) < 65 ? 1 : 5))]);
  const tables = analyse(data, ["distributions"]);
  const found = rows(tables, "distance_by_group").map((row) => [row.group, row.total_variation, row.own_group]);
  const fifth = expect.closeTo(5 / 25, 9);
  expect(found).toEqual([
    ["f", fifth, true],
    ["m", fifth, true],
    ["18-34", 0, true],
    ["35-64", 0, true],
    ["65+", 1, true],
  ]);
  const results = resultsOf(data, tables);
  expect(servedFinding.say(results)[0]).toMatch(/^The group that m served worst was 65\+ \(by “Your age\?”\): 100% of/);
  expect(servedFinding.show(results)[0].rows[0].slice(1, 4)).toEqual(["65+", "3", "100%"]);

  const few = dataset(
    study,
    people.filter(({ demographics }) => demographics.age < 65),
    data.setups,
  );
  expect(servedFinding.say(resultsOf(few, analyse(few, ["distributions"])))[0]).toContain(
    "too few answers to compare for 65+",
  );
});

test("groups that divide a number differently are compared on ranges that fit them all", async () => {
  const groups = {
    n: { margins: { age: MARGINS.age } },
    s: { margins: { age: { "18-29": 40, "30-64": 40, "65+": 20 } } },
  };
  const [region, age] = populationGroupings(
    await oneCondition({ population: { source: "Made up", by: "region", groups } }),
  );
  expect([region.groupOf({ Region: "South" }), region.groupOf({ region: "w" })]).toEqual(["s", undefined]);
  expect([17, 29, "30", 34.5, 35, 90].map((value) => age.groupOf({ age: value }))).toEqual([
    ...[undefined, "18-29", "30 to under 35", "30 to under 35", "35-64", "65+"],
  ]);
});

test("personas of two languages are asked each in their own, and meet the margins as one sample", {
  tags: "slow",
}, async () => {
  const groups = {
    en: { share: 3, margins: { gender: { f: 50, m: 50 } } },
    cy: { share: 1, margins: { gender: { f: 75, m: 25 } } },
  };
  const translations = pseudoTranslations(await populatedStudy(), ["cy"]);
  const study = studyFolder(populated({ ...translations, population: { source: "Made up", by: "language", groups } }));
  const cwd = scratchFolder();
  await twinpanel(["personas", study, "--size", "16", "--out", "p.csv"], { cwd });
  await twinpanel(["run", study, "--model", "simulated:trial", "--personas", "p.csv", "--repeats", "1"], { cwd });
  await twinpanel(["export", study, "--out", "out", "--format", "html", "csv"], { cwd });
  const read = (name: string) => readFileSync(join(cwd, "out", name), "utf8");
  expect(read("report.html")).toMatch(
    /The analysed personas, over all conditions together, met the population.{1,6}s margins \(Made up\) exactly/,
  );
  const asked = new Map(
    rowsOf(read("model_respondents.csv")).map((row) => [row.role, `${row.language} ${row.persona_gender}`]),
  );
  expect(tally([...asked.values()])).toEqual({ "en Woman": 6, "en Man": 6, "cy Woman": 3, "cy Man": 1 });
});

test("the walk-through in the manual works as it is written", { tags: "slow" }, async () => {
  const page = readFileSync(join(import.meta.dirname, "../../../docs/populations.md"), "utf8");
  const blocks = (kind: string) =>
    [...page.matchAll(new RegExp(`\`\`\`${kind}\\n(.*?)\`\`\``, "gs"))].map(([, text]) => text);
  const cwd = scratchFolder({ "opinions/study.yaml": blocks("yaml")[0], "opinions/extract.csv": blocks("csv")[0] });
  for (const command of blocks("sh")) {
    const result = await twinpanel(command.trim().split(" ").slice(2), { cwd });
    expect(result, command).toMatchObject({ code: 0 });
  }
  const report = readFileSync(join(cwd, "data/opinions-results/report.html"), "utf8");
  for (const words of [
    "Groups served best and worst",
    "The group that simulated:trial served worst was",
    "(Made-up census) exactly",
  ])
    expect(report).toContain(words);
});
