import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { anovaFinding } from "../../src/analysis/anova/findings.js";
import { resultsOf } from "../../src/analysis/results.js";
import { rows, SAMPLE, syntheticSample } from "./datasets.js";

const expected: Record<string, any> = JSON.parse(readFileSync(new URL("expected.json", SAMPLE), "utf8"));
const tables = analyse(await syntheticSample());

/** Relative, so that a p of 1e-20 is checked as strictly as an H of 80. */
const expectSame = (actual: number, fromR: number) => expect(actual / fromR).toBeCloseTo(1, 8);

describe.each(Object.entries(expected))("on the synthetic sample, %s", (score, r) => {
  test("has R's medians, H and alpha", () => {
    for (const [condition, median] of Object.entries<number>(r.medians))
      expectSame(rows(tables, "descriptives", { score, condition })[0].median, median);
    const [test] = rows(tables, "kruskal_wallis", { score });
    const [reliability] = rows(tables, "reliability", { score });
    for (const key of ["h", "p"]) expectSame(test[key], r[key]);
    expectSame(test.epsilon_squared, r.h / 189);
    for (const key of ["items", "alpha", "ci_low", "ci_high"]) expectSame(reliability[key], r[key]);
  });

  test("has R's Dunn tests and robust F values", () => {
    expect(rows(tables, "dunn", { score })).toHaveLength(r.dunn.length);
    for (const { a, b, ...values } of r.dunn) {
      for (const key of ["z", "p_holm", "p_bonferroni"])
        expectSame(rows(tables, "dunn", { score, a, b })[0][key], values[key]);
    }
    for (const [effect, f] of Object.entries<number>(r.hc3_f))
      expectSame(rows(tables, "anova_hc3", { score, effect })[0].f, f);
  });
});

test("the sentences on gender say which answers its tests leave out", async () => {
  const said = [anovaFinding.say(resultsOf(await syntheticSample(), tables))].flat().join(" ");
  expect(said).toMatch(/Only people who answered “(Woman|Female)” or “(Man|Male)” were included/);
});

test("the yardsticks land near those of an independent simulation on the same sample", () => {
  const sae = Object.fromEntries(rows(tables, "yardsticks").map((row) => [row.yardstick, row.sae]));
  const simulated = { perfect_model: 6.1, second_sample: 8.7, condition_blind: 23.3, one_person: 35.6 };

  for (const [yardstick, figure] of Object.entries(simulated))
    expect(Math.abs(sae[yardstick] / figure - 1)).toBeLessThan(0.03);
});
