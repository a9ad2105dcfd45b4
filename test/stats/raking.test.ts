import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { designEffect, rake } from "../../src/stats/raking.js";

const total = (weights: ArrayLike<number>, rows: number[]) => rows.reduce((sum, row) => sum + weights[row], 0);
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 8));
const targetsOf = (...pairs: [number[], number][]) => pairs.map(([rows, share]) => ({ rows, share }));

/** Three margins, whose shares come from hidden weights between 0.5 and 2, so that they can be met. */
function generated(seed: number) {
  const random = seededRandom(`raking ${seed}`);
  const all = Array.from({ length: 40 + Math.floor(80 * random()) }, (_, row) => row);
  const [hidden, start] = [all.map(() => 0.5 + 1.5 * random()), all.map(() => 0.2 + 3 * random())];
  const margins = [2, 3, 4].map((size) => all.map((row) => (row < size ? row : Math.floor(size * random() ** 2))));
  const targets = margins.flatMap((margin) =>
    [...new Set(margin)].map((category) => {
      const rows = all.filter((row) => margin[row] === category);
      return { rows, share: total(hidden, rows) / total(hidden, all) };
    }),
  );
  return { all, start, margins, targets };
}
const SEEDS = Array.from({ length: 25 }, (_, seed) => seed);

test("raking from starting weights gives R's fit", () => {
  // loglin(outer(c(.4, .6), c(.2, .3, .5)) * 6, list(1, 2), matrix(c(3, 1, 2, 4, 5, 1.5), 2), fit = TRUE, eps = 1e-13, iter = 1000)
  const targets = targetsOf([[0, 2, 4], 0.4], [[1, 3, 5], 0.6], [[0, 1], 0.2], [[2, 3], 0.3], [[4, 5], 0.5]);
  expect([...rake({ start: [3, 1, 2, 4, 5, 1.5], targets }).weights]).toEqual(
    near([0.59145234814, 0.60854765186, 0.250926208874, 1.54907379113, 1.55762144299, 1.44237855701]),
  );
});

test("margins are met with a mean of 1, whatever their order or the starting weights' scale", () => {
  for (const seed of SEEDS) {
    const { all, start, margins, targets } = generated(seed);
    const { outcome, weights } = rake({ start, targets });
    expect(outcome).toBe("met");
    expect(targets.map(({ rows }) => total(weights, rows) / all.length)).toEqual(near(targets.map((one) => one.share)));
    const other = rake({ start: start.map((weight) => 5000 * weight), targets: targets.toReversed() });
    expect([...other.weights]).toEqual(near([...weights]));
    // People in the same categories keep the ratio of their starting weights.
    const alike = all.map((row) => all.find((first) => margins.every((margin) => margin[first] === margin[row]))!);
    expect(all.map((row) => weights[row] / start[row])).toEqual(near(alike.map((row) => weights[row] / start[row])));
  }
});

test("a cap always holds, the mean stays 1, and no weight nears 0", () => {
  const outcomes = SEEDS.map((seed) => {
    const { all, start, targets } = generated(seed);
    const maxWeight = seed % 2 ? 1.02 : 1.8;
    const [free, { outcome, weights }] = [rake({ start, targets }).weights, rake({ start, targets, maxWeight })];
    expect(Math.max(...weights)).toBeLessThanOrEqual(maxWeight);
    expect(total(weights, all) / all.length).toBeCloseTo(1, 10);
    expect(all.filter((row) => weights[row] < free[row] / 10)).toEqual([]);
    const misses = targets.map(({ rows, share }) => Math.abs(total(weights, rows) / all.length / share - 1));
    expect(outcome).toBe(Math.max(...misses) <= 1e-6 ? "met" : "capped");
    return outcome;
  });
  expect(new Set(outcomes)).toEqual(new Set(["met", "capped"]));
});

test("what a cap takes from one person goes to the others", () => {
  // Uncapped, the first of four would have half of the weight, which is 2. The other three share 4 − 1.6.
  const { outcome, weights } = rake({
    ...{ start: [1, 1, 1, 1], maxWeight: 1.6 },
    targets: targetsOf([[0], 0.5], [[1, 2, 3], 0.5]),
  });
  expect([outcome, ...weights]).toEqual(["capped", ...near([1.6, 0.8, 0.8, 0.8])]);
});

test("margins that no positive weights meet are a conflict", () => {
  expect(rake({ start: [1, 1], targets: targetsOf([[0], 0.5], [[1], 0.5], [[0], 0.3], [[1], 0.7]) }).outcome).toBe(
    "conflict",
  );
  // Only a weight of 0 for the second row would meet these.
  const targets = targetsOf([[0, 1], 0.5], [[2], 0.5], [[0], 0.5], [[1, 2], 0.5]);
  expect(rake({ start: [1, 1, 1], targets }).outcome).toBe("conflict");
});

test("input that can only be a mistake is refused", () => {
  expect(() => rake({ start: [1, 0], targets: [] })).toThrow("start[1] must be a number above 0");
  expect(() => rake({ start: [1], targets: targetsOf([[], 1]) })).toThrow("targets[0].rows");
  expect(() => rake({ start: [1], targets: [], maxWeight: 1 })).toThrow("maxWeight");
});

test("the design effect is n Σw² / (Σw)²", () => {
  expect(designEffect([1, 2, 3])).toBeCloseTo((3 * 14) / 36, 12);
});
