import fc from "fast-check";
import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { seededRandom } from "../../../src/base/random.js";
import { makePersonas } from "../../../src/index.js";
import { drawSystematically } from "../../../src/models/made-personas/from-records.js";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";
import { studyFolder } from "../../support/study.js";
import { tally } from "../../support/survey.js";
import { fileOf, populated, populatedStudy, rowsOf } from "./studies.js";

const draw = async (text: string, size = 10, choices = {}) =>
  makePersonas(await populatedStudy(), { size, from: { file: fileOf(text), ...choices } });
const ages = async (text: string, size: number) => tally(rowsOf((await draw(text, size)).csv).map(({ age }) => age));

const CENSUS = `name,Gender,age,job,weight
Made-up A,f,30,nurse,5
Made-up B,MAN,70,farmer,3
Made-up C,Woman,50,clerk,2
Made-up D,m,12,pupil,9
Made-up E,m,40,cook,0
`;

test("each record is drawn its expected number of times, rounded up or down", () => {
  const weights = fc.array(fc.double({ min: 0.001, max: 5000, noNaN: true }), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(weights, fc.integer({ min: 1, max: 300 }), fc.nat(), (given, size, seed) => {
      const records = given.map((weight) => ({ weight }));
      const drawn = drawSystematically(records, size, seededRandom(seed));
      const total = given.reduce((sum, weight) => sum + weight);
      const gaps = records.map((one) => drawn.filter((is) => is === one).length - (size * one.weight) / total);
      expect(drawn).toHaveLength(size);
      expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(1 + 1e-9);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("over evenly spread starts, a record's chance is its share of the weight", () => {
  const records = [1, 2, 3, 14].map((weight) => ({ weight }));
  const starts = Array.from({ length: 100 }, (_, at) => (at + 0.5) / 100);
  const drawn = starts.flatMap((start) => drawSystematically(records, 2, () => start));
  expect(tally(drawn.map(({ weight }) => weight))).toEqual({ 1: 10, 2: 20, 3: 30, 14: 140 });
});

test("records keep their traits together, and lose their names, their weights and those who could not take part", async () => {
  const { csv, personas, making } = await draw(CENSUS);
  expect(Object.keys(rowsOf(csv)[0])).toEqual(["id", "gender", "age", "made_by_twinpanel"]);
  expect(tally(personas.map(({ system }) => system.split("\n").slice(1).join(", ")))).toEqual({
    "gender: Woman, age: 30": 5,
    "gender: Man, age: 70": 3,
    "gender: Woman, age: 50": 2,
  });
  expect(new Set(personas.map(({ id }) => id)).size).toBe(10);
  expect(making).toEqual({
    from: "records",
    size: 10,
    seed: 1,
    file: "census.csv",
    records: 3,
    ineligible: 1,
    weight: "weight",
  });
});

test("a file in which women and men alternate still gives half of each", async () => {
  const rows = Array.from({ length: 200 }, (_, at) => `${"fm"[at % 2]},${20 + (at % 50)},1`);
  const { csv } = await draw(["gender,age,weight", ...rows].join("\n"), 20);
  expect(tally(rowsOf(csv).map(({ gender }) => gender))).toEqual({ Woman: 10, Man: 10 });
});

test("chosen columns and those of the persona text are taken", async () => {
  expect(Object.keys(rowsOf((await draw(CENSUS, 4, { columns: ["JOB", "age"] })).csv)[0]).slice(1, -1)).toEqual([
    "job",
    "age",
  ]);
  const told = await populatedStudy({ models: { persona: "You are a {job}." } });
  const { personas } = await makePersonas(told, { size: 10, from: { file: fileOf(CENSUS) } });
  expect(tally(personas.map(({ system }) => system))["You are a nurse."]).toBe(5);
  const gap = { file: fileOf(CENSUS.replace("farmer", "")) };
  await expect(makePersonas(told, { size: 10, from: gap })).rejects.toThrow(
    "row 3, column job: the empty cell gives no value",
  );
});

test("a weight such as 1,500 is read as the rest of its column shows, or else refused", async () => {
  expect(await ages('age,weight\n20,"1,500"\n30,500.0\n', 4)).toEqual({ 20: 3, 30: 1 });
  expect(await ages("age;weight\n20;1,500\n30;0,5\n", 4)).toEqual({ 20: 3, 30: 1 });
  expect(await ages("age,weight\n20,1.500\n30,5e-01\n", 4)).toEqual({ 20: 3, 30: 1 });
  await expect(draw("age;weight\n20;1.500\n30;500\n")).rejects.toThrow(
    "row 2, column weight: “1.500” may be 1.5 or 1500",
  );
});

test.each([
  [CENSUS.replace("MAN", "2"), {}, "row 3, column Gender: “2” is none of the options of gender (f, m)"],
  [CENSUS.replace("70", "999"), {}, "row 3, column age: “999” is not a whole number from 0 up to 120"],
  [CENSUS.replace(",3\n", ",NA\n"), {}, "row 3, column weight: “NA” is not a sampling weight"],
  [CENSUS.replace(",3\n", ",-3\n"), {}, "is not a sampling weight"],
  [CENSUS.replace("farmer", "farmer, retired"), {}, "row 3: this row has 6 cells"],
  [CENSUS.replace("weight", "PERWT"), {}, "no column holds sampling weights"],
  [CENSUS, { weight: "perwt" }, "there is no column perwt for the weights"],
  [CENSUS, { columns: ["age", "weight"] }, "weight is not a trait"],
  ["sex,weight\n1,1\n", {}, "no column is named like one of the study's demographic items"],
  ["age,weight\n12,1\n40,0\n", {}, "no record has a weight above 0 and could take part"],
])("a faulty file is refused with its place (%#)", async (text, choices, message) => {
  await expect(draw(text, 10, choices)).rejects.toThrow(message);
});

test("the command sets the drawn shares beside the margins", async () => {
  const cwd = scratchFolder({ "census.csv": CENSUS.replace("weight", "PERWT") });
  const args = ["personas", studyFolder(populated()), "--size", "10", "--from", "census.csv", "--out"];
  const { stdout } = await twinpanel([...args, "p.csv", "--weight", "perwt"], { cwd });
  expect(stdout).toContain("Drew 10 personas from 3 records of census.csv, by the weights in PERWT (seed 1).");
  expect(stdout).toMatch(/gender +Woman +7 +70\.0% +51\.0%/);
  expect(stdout).toMatch(/age +65\+ +3 +30\.0% +20\.0%/);
  expect((await twinpanel([...args, "census.csv", "--overwrite"], { cwd })).stderr).toContain("holds the records");
});

test("a workbook is read like a CSV file, with its empty cells as no value", async () => {
  const sheet = [
    ["age", "weight", "gender"],
    [20, 1.125, "f"],
    [30, 0.375, null],
  ];
  const file = { name: "census.xlsx", bytes: await writeExcelFile(sheet).toBuffer() };
  const { csv } = await makePersonas(await populatedStudy(), { size: 4, from: { file } });
  expect(tally(rowsOf(csv).map(({ age, gender }) => `${age} ${gender}`))).toEqual({ "20 Woman": 3, "30 ": 1 });
});
