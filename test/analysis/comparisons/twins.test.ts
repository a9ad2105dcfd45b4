import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { twinsFinding } from "../../../src/analysis/twins/findings.js";
import { errorsOfOthersMode } from "../../../src/stats/comparison/leave-one-out.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup, trust } from "../datasets.js";

type Cell = { people: number[]; twins: number[]; weights?: number[] };
const close = (value: number) => expect.closeTo(value, 7);

async function analysed(cells: Record<string, Cell>) {
  const entries = Object.entries(cells);
  const people = entries.flatMap(([condition, cell]) =>
    cell.people.map((score, row) => person(condition, trust(score), { weight: cell.weights?.[row] })),
  );
  const model = setup("m", Object.fromEntries(entries.map(([id, { twins }]) => [id, twins.map(trust)])), {
    kind: "twins",
    role: "twins",
  });
  for (const [row, twin] of model.respondents.entries())
    twin.persona = { id: `t${row}`, columns: {}, twinOf: people[row].id };
  const data = dataset(await smallStudy(), people, [model]);
  const tables = analyse(data, ["twins", "equivalence"]);
  return { tables, row: rows(tables, "twins")[0], said: twinsFinding.say(resultsOf(data, tables))[0] };
}

test("twins that know only the condition add no precision, however high their pooled correlation", async () => {
  // In each condition every answer of a person meets both answers of a twin equally often, so r is 0 within it.
  // Pooled, the covariance is 1.5² and both variances are 1.5² + 0.5², so r = .9.
  const cell = (low: number) => ({
    people: [0, 0, 1, 1, 0, 0, 1, 1].map((step) => low + step),
    twins: [0, 1, 0, 1, 0, 1, 0, 1].map((step) => low + step),
  });
  const { row, said } = await analysed({ a: cell(1), b: cell(4) });
  expect(row).toMatchObject({ r: close(0.9), r_within: close(0), gain_ceiling: close(1), weighted: false });
  expect(said).toContain("at r = .00. Adding very many model answers to the participants' would hardly");

  const fixed = await analysed({
    a: { ...cell(1), twins: Array(8).fill(1) },
    b: { ...cell(4), twins: Array(8).fill(5) },
  });
  expect(fixed.row).toMatchObject({ r_within: null, gain_ceiling: 1 });
  expect(fixed.said).toContain("they add no precision");
});

test("weights count in the accuracies, the lead and the mean gap, which is that of the equivalence cells", async () => {
  const { tables, row, said } = await analysed({
    a: { people: [1, 2, 2, 4, 5, 3], twins: [2, 2, 3, 3, 4, 3], weights: [1, 2, 1, 6, 4, 1] },
    b: { people: [3, 4, 5, 5, 2], twins: [4, 4, 5, 4, 4], weights: [2, 1, 1, 3, 1] },
  });
  expect(row).toMatchObject({
    // cor(y, t); cor(resid(lm(y ~ condition)), resid(lm(t ~ condition)))
    ...{ r: close(0.726095527), r_within: close(0.753767642), gain_ceiling: close(1 / (1 - 0.753767642 ** 2)) },
    // svymean(~ accuracy + baseline + I(t - y)), the baseline from median(rep(y, w)) of the others in the condition
    ...{ accuracy: close(0.793478261), baseline_accuracy: close(0.619565217), mean_gap: close(-0.304347826) },
    // With Kish's k = 23² / 75: SE(svymean(~ I(accuracy - baseline))) * sqrt(k / (k - 1) * 10 / 11) * qt(0.975, k - 1)
    ...{ lead_ci_low: close(0.0036082546), lead_ci_high: close(0.344217832) },
    ...{ weighted: true, unweighted_mean_gap: close(2 / 11) },
  });
  const [a, b] = rows(tables, "equivalence_by_cell").map(({ difference }) => difference);
  expect(row.mean_gap).toBeCloseTo((15 * a + 8 * b) / 23, 12);
  expect(said).toContain(
    "Their weighted accuracy (one minus the mean distance from the person's answer, as a share of the scale) was 79.3%",
  );
});

test("the baseline for a choice is the others' weighted mode", () => {
  // Without the first x, y leads by 3 to 1. Without the second, x and y tie at 3. Without y, only x is left.
  expect(errorsOfOthersMode(["x", "x", "y"], [3, 1, 3])).toEqual([1, 0.5, 1]);
});
