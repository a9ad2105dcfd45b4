import { StatisticsError } from "../input.js";
import { average, largestMagnitude, sum } from "../moments.js";
import { jointSize, sizeOf, smallSample } from "./effective-size.js";
import { type Influence, isRoundingError, SHARE_RANGE, type Statistic, squaresOf, sumByUnit } from "./estimate.js";
import type { Observations } from "./observations.js";

export interface Mean extends Statistic {
  /** The SD of the values, weighted as by R's `svyvar`. Null for a single value. */
  sd: number | null;
  /** Set for a proportion: see `rareShareVariance`. */
  leastVariance?: number;
}

/** One cell's mean, and each value's influence on it without a small-sample factor. */
function linearised({ values, units, weights }: Observations) {
  const n = values.length;
  const total = weights ? sum(weights) : n;
  const plain = average(values);
  const value = weights
    ? plain + sum(values.map((one, row) => (one - plain) * (weights[row] as number))) / total
    : plain;
  const influence = new Float64Array(n);
  let spread = 0;
  for (let row = 0; row < n; row++) {
    const deviation = (values[row] as number) - value;
    influence[row] = (deviation * (weights ? (weights[row] as number) : 1)) / total;
    spread += deviation * (influence[row] as number);
  }
  const magnitude = largestMagnitude(values);
  if (!Number.isFinite(spread))
    throw new StatisticsError(`Values as large as ${magnitude} overflow when squared. Rescale them.`);
  // Values that differ by rounding alone do not vary: a test that divided by such noise would find a huge effect.
  const varies = Math.sqrt(spread) > Number.EPSILON * magnitude;
  return {
    ...{ value, units, rounding: 4 * Number.EPSILON * magnitude },
    influence: varies ? influence : influence.fill(0),
    sd: n < 2 ? null : varies ? Math.sqrt((spread * n) / (n - 1)) : 0,
  };
}

function repeatsUnit({ units }: Influence): boolean {
  for (let row = 1; row < units.length; row++) if (units[row] === units[row - 1]) return true;
  return false;
}

/**
 * The mean of one cell, or of several cells' means, with the small-sample factor n / (n − 1) for its n units. That is
 * the usual standard error of a mean, and the cluster-robust one where a unit has several values. Very unequal weights
 * reduce n (see `smallSample`). No cell may be empty.
 */
export function meanOf(cells: readonly Observations[], kind: Statistic["kind"] = "sampled"): Mean {
  const means = cells.map(linearised);
  const [first, second] = means;
  const isSummed = first && !second && !repeatsUnit(first);
  const { units, influence } = isSummed ? first : sumByUnit(means.map((mean) => [mean, 1 / means.length]));
  // The variance of a cell with one unit is unknown, and must not count as 0.
  const { df, inflation } = cells.some((cell) => cell.units[0] === cell.units.at(-1))
    ? { df: 0, inflation: 1 }
    : cells.some(({ weights }) => weights)
      ? smallSample(jointSize(cells.map(sizeOf), units.length))
      : { df: units.length - 1, inflation: 1 };
  const rounding = Math.max(...means.map((mean) => mean.rounding));
  const hasCancelled = !isSummed && isRoundingError(influence, rounding);
  const factor =
    df === 0 || kind === "fixed" || hasCancelled ? 0 : Math.sqrt((inflation * units.length) / (units.length - 1));
  for (let place = 0; place < influence.length; place++) influence[place] = factor * (influence[place] as number);
  return {
    ...{ units, influence, df, kind, variance: squaresOf(influence), sd: second ? null : (first?.sd ?? null) },
    value: average(means.map(({ value }) => value)),
    rounding,
    ...(kind === "share" && { range: SHARE_RANGE }),
  };
}

/** With fewer of the rarer answer than this, a proportion's own variance is too small to trust. */
const LEAST_OF_RARER = 5;

/**
 * The least variance for a rare proportion that is weighted or adjusted, and so gets no added success and failure in
 * its interval: the variance that it would have with them, at Kish's effective size. It is 0 for other proportions.
 */
export function rareShareVariance(share: number, { values, weights }: Observations): number {
  const n = weights ? sum(weights) ** 2 / squaresOf(weights) : values.length;
  const centre = (n * share + 1) / (n + 2);
  return n * Math.min(share, 1 - share) < LEAST_OF_RARER - 1e-9 ? (centre * (1 - centre)) / (n + 2) : 0;
}

/** A regression's contrast, with what only the means of its cells can tell. */
export function ofCells(contrast: Statistic, means: Mean[]): Statistic {
  return {
    ...contrast,
    // One respondent's residual is 0, which must not pass for a cell without variance.
    df: means.some(({ df }) => df === 0) ? 0 : contrast.df,
    isConstant: means.every(({ sd }) => !sd),
  };
}
