import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { makePersonas, readPersonas } from "../../../src/index.js";
import { personaAnswers } from "../../../src/models/asking/respondent.js";
import { apportion, crossEvenly } from "../../../src/models/made-personas/crossing.js";
import { memberOf } from "../../../src/study/persona-traits.js";
import { twinpanel } from "../../support/command.js";
import { pseudoTranslations } from "../../support/languages.js";
import { scratchFolder } from "../../support/scratch.js";
import { studyFolder } from "../../support/study.js";
import { tally } from "../../support/survey.js";
import { choice, DEMOGRAPHICS, MARGINS, populated, populatedStudy, rowsOf } from "./studies.js";

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);
const amounts = fc.array(fc.integer({ min: 0, max: 60 }), { minLength: 2, maxLength: 6 }).filter((all) => sum(all) > 0);

/** Largest remainders in whole numbers, so with no rounding error. */
function hamilton(parts: number[], size: number) {
  const counts = parts.map((part) => Math.floor((part * size) / sum(parts)));
  const order = [...parts.keys()].sort((a, b) => ((parts[b] * size) % sum(parts)) - ((parts[a] * size) % sum(parts)));
  for (const place of order.slice(0, size - sum(counts))) counts[place]++;
  return counts;
}

test("seats go by largest remainders, as they do in whole-number arithmetic", () => {
  fc.assert(
    fc.property(amounts, fc.integer({ min: 0, max: 2000 }), (parts, size) => {
      const shares = parts.map((part) => part / sum(parts));
      expect(apportion(shares, size)).toEqual(hamilton(parts, size));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("crossing keeps every count, and leaves each pair of traits within two personas of independence", () => {
  const margins = fc.array(amounts, { minLength: 2, maxLength: 5 });
  fc.assert(
    fc.property(margins, fc.integer({ min: 1, max: 600 }), fc.nat(), (parts, size, seed) => {
      const counts = parts.map((own) => hamilton(own, size));
      const dealt = crossEvenly(counts, seededRandom(seed));
      const pairs = dealt.flatMap((_, one) => dealt.slice(0, one).map((_, other) => [one, other]));
      expect(dealt.map((own, trait) => counts[trait].map((_, at) => own.filter((c) => c === at).length))).toEqual(
        counts,
      );
      const gaps = pairs.flatMap(([one, other]) => {
        const cells = tally(dealt[one].map((category, persona) => `${category} ${dealt[other][persona]}`));
        return counts[one].flatMap((a, i) => counts[other].map((b, j) => (cells[`${i} ${j}`] ?? 0) - (a * b) / size));
      });
      expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(2);
    }),
    { seed: 2, numRuns: 25 },
  );
});

test("three even traits fill all eight combinations alike", () => {
  const half = [40, 40];
  const [a, b, c] = crossEvenly([half, half, half], seededRandom(1));
  expect(Object.values(tally(a.map((_, at) => `${a[at]}${b[at]}${c[at]}`)))).toEqual(new Array(8).fill(10));
});

test("within each group the file meets the margins, and is read back as the same categories", async () => {
  const three = fc.array(fc.integer({ min: 101, max: 900 }), { minLength: 3, maxLength: 3 });
  const ranges = ["18-34", "35-64", "65+"];
  const named = (names: string[], parts: number[]) => Object.fromEntries(names.map((name, at) => [name, parts[at]]));
  await fc.assert(
    fc.asyncProperty(three, three, three, fc.integer({ min: 1, max: 150 }), async (shares, women, men, size) => {
      const margins = (parts: number[]) => ({ age: named(ranges, parts), region: named(["n", "s", "w"], shares) });
      const groups = {
        f: { share: shares[0], margins: margins(women) },
        m: { share: shares[1], margins: margins(men) },
      };
      const study = await populatedStudy({ population: { source: "Made up", by: "gender", groups } });
      const { csv } = await makePersonas(study, { size, seed: size });
      const personas = await readPersonas(join(scratchFolder({ "p.csv": csv }), "p.csv"), study);
      const members = personas.map(({ columns }) => memberOf(study, columns).demographics);
      expect(personas.map((one) => Object.fromEntries(personaAnswers(study, one, study.demographics)))).toEqual(
        members,
      );

      const sizes = hamilton(shares.slice(0, 2), size);
      for (const [place, gender] of ["f", "m"].entries()) {
        const own = members.filter((one) => one.gender === gender);
        const aged = (min: number, max: number) => own.filter(({ age }) => +age >= min && +age <= max).length;
        // 65+ is drawn over 29 more years, like the widest closed range.
        expect([aged(18, 34), aged(35, 64), aged(65, 94)]).toEqual(hamilton([women, men][place], sizes[place]));
        const regions = ["n", "s", "w"].map((id) => own.filter(({ region }) => region === id).length);
        expect(regions).toEqual(hamilton(shares, sizes[place]));
      }
    }),
    { seed: 3, numRuns: 8 },
  );
});

test("numbers keep to the item's limits, its steps, its validity rule and eligibility", async () => {
  const study = await populatedStudy({
    demographics: [
      { ...DEMOGRAPHICS[1], max: 70, validIf: { not: { item: "age", oneOf: [30] } } },
      { id: "warmth", type: "slider", text: "Warmth?", min: 1, max: 21, step: 5 },
      { id: "income", type: "number", text: "Income?" },
    ],
    fielding: { eligibility: [{ item: "age", min: 28 }] },
    population: {
      source: "Made up",
      margins: {
        age: { "18-32": 50, "33-67": 0, "68+": 50 },
        warmth: { "1-10": 50, "11+": 50 },
        income: { "0-49999": 100 },
      },
    },
  });
  const rows = rowsOf((await makePersonas(study, { size: 200 })).csv);
  const values = (name: string) => [...new Set(rows.map((row) => Number(row[name])))].sort((a, b) => a - b);
  expect(values("age")).toEqual([28, 29, 31, 32, 68, 69, 70]);
  expect(values("warmth")).toEqual([1, 6, 11, 16]);
  expect(values("income").filter((income) => income % 100 !== 0 || income > 49_999)).toEqual([]);
});

test("awkward labels are safe in a spreadsheet, reach the model as written, and name their own options", async () => {
  const labels = { a: "=1+1", b: "- none, really", c: "a", d: "NA", e: 'Él dijo "sí"' };
  const margins = { kind: { a: 20, b: 20, c: 20, d: 20, e: 20 } };
  const study = await populatedStudy({
    ...{ demographics: [choice("kind", labels)], fielding: {}, population: { source: "Made up", margins } },
    models: { persona: "You are {kind}." },
  });
  const { csv, personas } = await makePersonas(study, { size: 5 });
  expect(csv.startsWith("\uFEFF")).toBe(true);
  // The label "a" is another option's id, so the id stands in for it.
  expect(
    rowsOf(csv)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(["'- none, really", "'=1+1", "NA", "c", 'Él dijo "sí"']);
  expect(
    Object.fromEntries(personas.map((one) => [memberOf(study, one.columns).demographics.kind, one.system])),
  ).toEqual(Object.fromEntries(Object.entries({ ...labels, c: "c" }).map(([id, label]) => [id, `You are ${label}.`])));
});

test("groups that are languages give a column of languages, beside labels in the study's own", async () => {
  const groups = {
    en: { share: 3, margins: { gender: { f: 100 } } },
    cy: { share: 1, margins: { gender: { m: 100 } } },
  };
  const translations = pseudoTranslations(await populatedStudy(), ["cy"]);
  const study = await populatedStudy({ ...translations, population: { source: "Made up", by: "language", groups } });
  const { csv, fit } = await makePersonas(study, { size: 8 });
  expect(tally(rowsOf(csv).map(({ language, gender }) => `${language} ${gender}`))).toEqual({
    "en Woman": 6,
    "cy Man": 2,
  });
  expect(fit.map(({ count }) => count)).toEqual([6, 2, 6, 2]);
});

test("personas that could not be told or asked are refused, and rare categories are named", async () => {
  const make = async (changes: object, size = 10) => makePersonas(await populatedStudy(changes), { size });
  await expect(make({ population: undefined })).rejects.toThrow("has no population");
  await expect(make({ models: { persona: "You live in the {region}." } })).rejects.toThrow(
    "{region}, which has no margin",
  );
  await expect(make({}, 2001)).rejects.toThrow("from 1 to 2000");
  const margins = { ...MARGINS, region: { n: 50, s: 49, w: 1 } };
  const { notes } = await make({ population: { source: "Made up", margins } });
  expect(notes).toContain("region w is too rare to get a persona.");
});

test("the command gives the same file for the same seed, and replaces none unasked", async () => {
  const [cwd, study] = [scratchFolder(), studyFolder(populated())];
  const make = (out: string, ...more: string[]) =>
    twinpanel(["personas", study, "--size", "20", "--out", out, ...more], { cwd });
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  const { stdout } = await make("a.csv");
  expect(stdout).toMatch(/gender +Woman +10 +50\.0% +51\.0%/);
  expect(stdout).toContain("The personas lack what has no margin: region.");
  expect(stdout).not.toContain("made_by");
  await make("b.csv", "--seed", "1");
  expect(read("b.csv")).toBe(read("a.csv"));

  expect((await make("b.csv", "--seed", "2")).stderr).toContain("b.csv exists already");
  expect(read("b.csv")).toBe(read("a.csv"));
  await make("b.csv", "--seed", "2", "--overwrite");
  const ids = ["a.csv", "b.csv"].flatMap((name) => rowsOf(read(name)).map(({ id }) => id));
  expect(new Set(ids).size).toBe(40);
  expect((await make("c.csv", "--size", "2001")).stderr).toContain("from 1 to 2000");
});
