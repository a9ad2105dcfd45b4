import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { robustnessByCategory, robustnessClass } from "../../src/analysis/sensitivity/sensitivity.js";
import { smallStudy } from "../support/study.js";
import { dataset, rows, setup, trustingSetup } from "./datasets.js";

const near = (value: number) => expect.closeTo(value, 9);

const variants = [
  { id: "baseline" },
  { id: "json", category: "format" },
  { id: "reversed", category: "scale" },
  { id: "words", category: "scale" },
  { id: "polite" },
];
const runs = [
  trustingSetup("m", { a: [1, 3], b: 4, c: 5 }),
  trustingSetup("m", { a: 2, b: 4, c: 5 }, { variant: "json" }),
  trustingSetup("m", { a: 5, b: 4, c: 1 }, { variant: "reversed" }),
  trustingSetup("m", { a: 2, b: 3 }, { variant: "words" }),
  trustingSetup("m", { a: 3, b: 5, c: 4 }, { variant: "polite" }),
  trustingSetup("m", { a: 5, b: 1, c: 1 }, { variant: "json", temperature: 1 }),
];
const withRuns = async (setups: any[]) => dataset(await smallStudy({ models: { variants } }), [], setups);

test("PSS and PSS-ProSA are computed within conditions, among setups that differ only in their prompt", async () => {
  const tables = analyse(await withRuns(runs));

  // In the scale category c lacks a prompt. The means are 2, 5, 2 in a (variance 2) and 4, 4, 3 in b (variance 2/9).
  expect(rows(tables, "pss")).toMatchObject([
    {
      category: "format",
      temperature: 0,
      prompts: 2,
      conditions: 3,
      pss: 0,
      pss_prosa: 0,
      robustness: "highly_robust",
    },
    {
      category: "scale",
      prompts: 3,
      conditions: 2,
      pss: near((2 + 2 / 9) / 2 / 4 ** 2),
      pss_prosa: near((6 / 3 + 2 / 3) / 2),
      largest_shift: 3,
      robustness: "sensitive",
    },
    { category: "polite", pss: near(0.25 / 4 ** 2), pss_prosa: 1, robustness: "moderately_robust" },
  ]);
  expect(rows(tables, "pss_correlation")).toMatchObject([{ n: 3, rho: 1 }]);
  expect(rows(tables, "baseline_differences", { variant: "words" })).toMatchObject([
    { baseline_mean: 3, variant_mean: 2.5, difference: -0.5, percent: near(-50 / 3) },
  ]);
  expect(rows(tables, "robustness", { category: "scale" })).toMatchObject([{ sensitive_scores: 1, largest_shift: 3 }]);
});

test("shifts that cancel in a score still show by item", async () => {
  const baseline = setup("m", { a: [{ trust_1: 1, trust_2: 3, trust_3: 5 }] });
  const swapped = setup("m", { a: [{ trust_1: 5, trust_2: 3, trust_3: 1 }] }, { variant: "json" });

  const tables = analyse(await withRuns([baseline, swapped]));

  expect(rows(tables, "pss")).toMatchObject([{ pss: 0 }]);
  expect(rows(tables, "pss_by_item").map(({ pss }) => pss)).toEqual([0.25, 0, 0.25]);
  expect(rows(tables, "baseline_differences_by_item").map(({ difference }) => difference)).toEqual([4, 0, -4]);
});

test("a model that cannot answer a variant is not called robust", async () => {
  const data = await withRuns([runs[0], setup("m", {}, { variant: "json" })]);

  expect(robustnessByCategory(data)).toMatchObject([
    { category: "format", scores: 0, meanPss: null, robustness: null },
  ]);
});

test("paraphrases of the baseline are a category, and those of other variants are not compared", async () => {
  const models = {
    variants: variants.slice(0, 2),
    prompt: { vars: { tone: "Hi" } },
    paraphrases: [{ id: "warm", vars: { tone: "Hello" } }],
  };
  const setups = ["baseline", "baseline-warm", "json-warm"].map((variant) => trustingSetup("m", { a: 3 }, { variant }));

  expect(robustnessByCategory(dataset(await smallStudy({ models }), [], setups))).toMatchObject([
    { category: "paraphrase", prompts: 2 },
  ]);
});

test("each threshold belongs to the less robust class", () => {
  expect([0.0099, 0.01, 0.0499, 0.05].map(robustnessClass)).toEqual([
    "highly_robust",
    "moderately_robust",
    "moderately_robust",
    "sensitive",
  ]);
});
