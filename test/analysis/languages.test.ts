import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { setupNamer } from "../../src/analysis/prose/setup-names.js";
import { resultsSection } from "../../src/report/results-section.js";
import { methodsText } from "../../src/report/text/methods.js";
import { analysed } from "../report/exports.js";
import { translatedStudy } from "../support/languages.js";
import { SMALL_STUDY } from "../support/study.js";
import { dataset, notes, rows } from "./datasets.js";
import { askedIn, speaking } from "./in-languages.js";

const withConditions = (count: number, changes = {}) =>
  translatedStudy(["ar"], { conditions: SMALL_STUDY.conditions.slice(0, count), ...changes });
const near = (value: number) => expect.closeTo(value, 6);
const differences = (data: any, kind: string) => rows(analyse(data, ["languages"]), "language_differences", { kind });

const PEOPLE = [
  ...speaking("en", { a: [1, 2, 3, 2, 1, 3], b: [3, 5] }),
  ...speaking("ar", { a: [2, 4], b: [4, 5, 4, 5, 4, 5] }),
];

test("with one condition, people's languages are compared by Welch's test", async () => {
  const people = [...speaking("en", { a: [1, 2, 3, 2] }), ...speaking("ar", { a: [3, 5, 4, 4, 2] })];

  // In R: t.test(c(3, 5, 4, 4, 2), c(1, 2, 3, 2))
  expect(differences(dataset(await withConditions(1), people), "people")).toMatchObject([
    {
      group: "ar",
      minus: "en",
      estimate: near(1.6),
      ci_low: near(0.05359099),
      ci_high: near(3.14640901),
      p: near(0.04433858),
    },
  ]);
});

test("conditions count equally, however the languages are spread over them", async () => {
  // The means are 2 and 4 in English, and 3 and 4.5 in Arabic. Their variances are 0.8 / 6, 2 / 2, 2 / 2 and 0.3 / 6.
  expect(differences(dataset(await withConditions(2), PEOPLE), "people")).toMatchObject([
    { estimate: near((1 + 0.5) / 2), se: near(Math.sqrt(0.8 / 6 + 1 + 1 + 0.3 / 6) / 2), n: 16 },
  ]);
});

test("the same personas in two languages are paired, and one that lacks a language is left out", async () => {
  const kind = "personas";
  const setups = [askedIn("en", { a: [1, 2, 4, 4, 1] }, { kind }), askedIn("ar", { a: [2, 4, 5, 4] }, { kind })];

  // In R: t.test(c(2, 4, 5, 4), c(1, 2, 4, 4), paired = TRUE)
  expect(differences(dataset(await withConditions(1), [], setups), "model")).toMatchObject([
    { language: null, n: 4, estimate: 1, ci_low: near(-0.29922826), ci_high: near(2.29922826), p: near(0.09172111) },
  ]);
});

test("conditions that share a model's replies add no precision", async () => {
  const [en, ar] = [
    [1, 2, 3, 2],
    [3, 5, 4, 4, 2],
  ];
  const setups = [askedIn("en", { a: en, b: en }), askedIn("ar", { a: ar, b: ar })];

  // As with one condition: t.test(ar, en)
  expect(differences(dataset(await withConditions(2), [], setups), "model")).toMatchObject([
    { n: 9, ci_low: near(0.05359099), ci_high: near(3.14640901) },
  ]);
});

test("a model's languages are no repeats of each other, and its difference is set beside the people's", async () => {
  const setups = [
    askedIn("en", { a: [5, 5], b: [5, 5] }, { temperature: 0 }),
    askedIn("ar", { a: [1, 1], b: [1, 1] }, { temperature: 0 }),
  ];
  const tables = analyse(dataset(await withConditions(2), PEOPLE, setups));

  expect(setups.map(setupNamer(setups))).toEqual(["Quince in English", "Quince in Arabic"]);
  expect(rows(tables, "consistency")).toMatchObject([
    { language: "en", repeats: 2, consistency_rate: 1 },
    { language: "ar", repeats: 2, consistency_rate: 1 },
  ]);
  expect(rows(tables, "language_differences", { kind: "model" })).toMatchObject([
    { estimate: -4, se: 0, gap: near(-4 - 0.75), verdict: "invented" },
  ]);
});

test("by group, a setup in one language meets the people of that language alone", async () => {
  const setups = [askedIn("ar", { a: [1, 2], b: [4, 5] })];
  const tables = analyse(dataset(await withConditions(2), PEOPLE, setups));

  // The effect is 3 in the model, and 4.5 - 3 among the people who answered in Arabic.
  expect(rows(tables, "effects_by_group", { kind: "model" })).toMatchObject([
    { by: "language", group: "ar", minus: null, gap: near(3 - 1.5) },
  ]);
  expect(rows(tables, "means_by_group", { kind: "model" }).map(({ gap }) => gap)).toEqual([1.5 - 3, 4.5 - 4.5]);
  expect(new Set(rows(tables, "distance_by_group").map(({ group }) => group))).not.toContain("en");
  // Everyone gave the same answer to all three items, which makes alpha 1.
  expect(rows(tables, "reliability_by_group")).toMatchObject(
    ["en", "ar"].map((group) => ({ group, n: 8, alpha: near(1) })),
  );
  for (const id of ["effects", "means", "sae"])
    expect(notes(tables, id), id).toContain("not asked in all the languages");
  for (const id of ["effects_by_group", "consistency"]) expect(notes(tables, id), id).not.toContain("languages");
});

test("the report warns where a setup meets people of other languages, and counts the people of each", async () => {
  const study = await withConditions(2);
  const setups = [askedIn("ar", { a: [1, 2], b: [4, 5] })];
  const warning = expect.stringMatching(/^Quince is here set against all the people.* see effects_by_group\.csv/);

  const { cautions, parts } = resultsSection(analysed(dataset(study, PEOPLE, setups)), []);
  const inArabic = resultsSection(analysed(dataset(study, PEOPLE.slice(8), setups)), []);

  const opening = (part: string) => parts.find(({ id }) => id === part)!.passages[0]!.paragraphs[0];
  expect(cautions).toContainEqual(warning);
  expect(opening("models")).toEqual(warning);
  expect(opening("participants")).toContain("Of these, 8 answered in English and 8 in Arabic.");
  expect(opening("languages")).toContain("People were not assigned to languages at random");
  expect(inArabic.cautions).not.toContainEqual(warning);
});

test("the methods name the languages, and leave a gap for who translated", async () => {
  const text = methodsText(analysed(dataset(await withConditions(2), PEOPLE))).join(" ");

  expect(text).toContain("written in English and translated into Arabic");
  expect(text).toContain("got their language from their link");
  expect(text).toContain("[Fill in: who translated");
});

test("language can be named as a group, a covariate and a factor of an ANOVA", async () => {
  const analysis = { effects: { by: "language", covariates: ["language"] }, anova: [{ factor: "language" }] };
  const tables = analyse(dataset(await withConditions(2, { analysis, languages: ["en", "ar"] }), PEOPLE));

  // The effects are 2 in English and 1.5 in Arabic, and with cells of 6 and 2 in both they count the same.
  expect(rows(tables, "effects")).toMatchObject([{ estimate: near(1.75), adjusted_for: "language" }]);
  expect(rows(tables, "effects_by_group").map(({ estimate }) => estimate)).toEqual([2, 1.5, -0.5].map(near));
  expect(rows(tables, "anova_type_1", { effect: "language" })).toMatchObject([{ df: 1, df_residual: 12 }]);
});
