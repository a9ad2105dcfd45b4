import betainc from "@stdlib/math-base-special-betainc";
import { normalTwoSided, tQuantile } from "./distributions.js";

/** An independent group of respondents in a power analysis, such as one condition. */
export interface PlannedGroup {
  /** The group's share of the whole sample. */
  share: number;
  /** The variance that one respondent adds to the contrast, if the outcome's variance is 1. */
  variance: number;
}

/** A two-sided test. As in R, a significant result in the wrong direction does not count towards power. */
interface PlannedTest {
  /** The total sample size, which may be fractional. */
  total: number;
  alpha: number;
  /** How many slopes of covariates are estimated. The groups' variances are then those that remain unexplained. */
  covariates?: number;
}

export const normalBelow = (z: number) => (z < 0 ? normalTwoSided(z) / 2 : 1 - normalTwoSided(z) / 2);

/** The smallest x from `low` to `high` at which an increasing function reaches `goal`, by bisection. Null if none. */
export function solveIncreasing(
  goal: number,
  increasing: (x: number) => number,
  low: number,
  high: number,
): number | null {
  let [below, above] = [low, low];
  while (increasing(above) < goal) {
    if (above >= high) return null;
    [below, above] = [above, Math.min(high, Math.max(2 * above, 0.01))];
  }
  while (above - below > 1e-11 * above) {
    const middle = (below + above) / 2;
    if (increasing(middle) < goal) below = middle;
    else above = middle;
  }
  return above;
}

const criticalZ = (alpha: number) => solveIncreasing(-alpha, (z) => -normalTwoSided(z), 0, 40) ?? Number.NaN;

/** P(T > t) for a noncentral T, with t > 0 and delta >= 0: the series of Lenth (1989), Algorithm AS 243. */
function noncentralTAbove(t: number, df: number, delta: number) {
  const [lambda, x] = [delta ** 2 / 2, df / (df + t * t)];
  let logEven = -lambda;
  let logOdd = -lambda + Math.log(delta * Math.sqrt(2 / Math.PI));
  let sum = 0;
  for (let j = 0; j <= lambda || logEven > -40; j++) {
    if (logEven > -40)
      sum += Math.exp(logEven) * betainc(x, df / 2, j + 0.5) + Math.exp(logOdd) * betainc(x, df / 2, j + 1);
    logEven += Math.log(lambda / (j + 1));
    logOdd += Math.log(lambda / (j + 1.5));
  }
  return sum / 2;
}

function varianceOf(groups: PlannedGroup[], total: number) {
  return groups.reduce((sum, { share, variance }) => sum + variance / (share * total), 0);
}

/**
 * By how much estimating slopes multiplies a contrast's variance, on average, since random groups differ on the
 * covariates by chance. `df` is the residual degrees of freedom. It is exact for normal covariates.
 */
export function slopeInflation(slopes: number, df: number): number {
  return 1 + slopes / Math.max(1, df - 1);
}

function inflationOf(groups: PlannedGroup[], { total, covariates = 0 }: PlannedTest): number {
  return slopeInflation(covariates, total - groups.length - covariates);
}

/**
 * The power for a contrast of means that is `d` SDs large, with Satterthwaite's degrees of freedom. For two equal
 * groups, and for one group's paired differences, it is that of R's power.t.test.
 */
export function meanPower(groups: PlannedGroup[], d: number, test: PlannedTest): number {
  const { total, alpha, covariates = 0 } = test;
  const variance = varianceOf(groups, total);
  const spread = groups.reduce((sum, group) => sum + varianceOf([group], total) ** 2 / (group.share * total - 1), 0);
  const df = variance ** 2 / spread - covariates;
  return noncentralTAbove(
    -tQuantile({ p: alpha / 2, df }),
    df,
    Math.abs(d) / Math.sqrt(variance * inflationOf(groups, test)),
  );
}

/** The power for a difference of two proportions. With equal groups it matches R's power.prop.test. */
export function sharePower(
  [one, other]: [PlannedGroup[], PlannedGroup[]],
  [first, second]: [number, number],
  test: PlannedTest,
): number {
  const { total, alpha } = test;
  const inflation = inflationOf([...one, ...other], test);
  const [a, b] = [inflation * varianceOf(one, total), inflation * varianceOf(other, total)];
  const pooled = (first / a + second / b) / (1 / a + 1 / b);
  const margin = criticalZ(alpha) * Math.sqrt(pooled * (1 - pooled) * (a + b));
  return normalBelow(
    (Math.abs(second - first) - margin) / Math.sqrt(first * (1 - first) * a + second * (1 - second) * b),
  );
}

/** A lower bound on the power for a contrast of proportions, assuming the largest possible variance, 1/4. */
export function leastSharePower(groups: PlannedGroup[], effect: number, test: PlannedTest): number {
  const variance = (varianceOf(groups, test.total) * inflationOf(groups, test)) / 4;
  return normalBelow(Math.abs(effect) / Math.sqrt(variance) - criticalZ(test.alpha));
}
