import { normalTwoSided, tMargin, tTwoSided } from "../distributions.js";
import { sum } from "../moments.js";
import { isOutweighed } from "./effective-size.js";
import { type Estimate, pointEstimate, rangeOf, roundingOf, type Statistic, squaresOf, sumByUnit } from "./estimate.js";
import { pairedSets } from "./observations.js";

/** An estimate with its standard error, interval and two-sided test against 0. */
export interface Inference {
  /** The number of independent units. */
  n: number;
  estimate: number;
  /** Null if there are too few units, and 0 if the values are fixed or never vary. Neither gives an interval. */
  se: number | null;
  /** Null where the interval is normal, or there is none. */
  df: number | null;
  ciLow: number | null;
  ciHigh: number | null;
  /** Null also where no answer varies, though a share or a variance floor still gives an interval. */
  p: number | null;
  /** Set if there is no interval because weights leave under two effective units. */
  isOutweighed?: true;
}

type Term = readonly [Statistic, number];

/** Beyond this, Student's t is the normal distribution to ten digits. */
const NORMAL_DF = 1e12;

/** The number of units and the variance of a sum of statistics that share units. */
function varianceOfSet(terms: Term[]): { n: number; variance: number; varies: boolean } {
  const [first, second] = terms;
  const canVary = terms.some(([{ isConstant }]) => !isConstant);
  if (first && !second) {
    const [{ units, variance, influence }, weight] = first;
    const varies = canVary && weight !== 0 && influence.some((own) => own !== 0);
    return { n: units.length, variance: weight ** 2 * variance, varies };
  }
  const { units, influence } = sumByUnit(terms);
  const squares = squaresOf(influence);
  const floors = terms.map(([own, weight]) => weight ** 2 * (own.variance - squaresOf(own.influence)));
  // Influence values that cancel, as those of a twin who copies its person do, leave only rounding error.
  const isNoise = Math.sqrt(squares * units.length) <= 4 * roundingOf(terms);
  return { n: units.length, variance: (isNoise ? 0 : squares) + sum(floors), varies: canVary && !isNoise };
}

/**
 * Adds one success and one failure to each share. That is Agresti and Caffo's (2000) adjustment for independent cells,
 * and Agresti and Min's (2005) for a pair: two further units who answer every cell by tossing a coin.
 */
function withCoinTosses(terms: Term[]): { shift: number; variance: number } {
  let [shift, tossMean, tossVariance] = [0, 0, 0];
  const adjusted = terms.map(([statistic, weight]): Term => {
    if (statistic.kind !== "share") return [statistic, weight];
    const n = statistic.units.length;
    const moved = (1 - 2 * statistic.value) / (n + 2);
    shift += weight * moved;
    tossMean += (weight * (0.5 - statistic.value - moved)) / (n + 2);
    tossVariance += (weight / (n + 2)) ** 2 / 4;
    const toDeviation = Math.sqrt(n * (n - 1));
    const influence = statistic.influence.map((own) => (own * toDeviation - moved) / (n + 2));
    return [{ ...statistic, influence, variance: squaresOf(influence) }, weight];
  });
  return { shift, variance: varianceOfSet(adjusted).variance + 2 * (tossMean ** 2 + tossVariance) };
}

const setsOf = (estimate: Estimate) => pairedSets(estimate, ([{ units }]) => units);

/** The variance that the influence values give, without the adjustment for shares. */
export function varianceOf(estimate: Estimate): number {
  return sum(setsOf(estimate).map((terms) => varianceOfSet(terms).variance));
}

/** The number of independent units behind an estimate. */
export function unitCount(estimate: Estimate): number {
  return sum(setsOf(estimate).map((terms) => varianceOfSet(terms).n));
}

/** Makes one statistic of several. */
export function merged(terms: readonly Term[]): Statistic {
  const estimate = new Map(terms);
  return {
    ...sumByUnit(terms),
    ...{ kind: "sampled", value: pointEstimate(estimate), variance: varianceOf(estimate), rounding: roundingOf(terms) },
    df: Math.min(...terms.map(([{ df }]) => df)),
    range: rangeOf(estimate),
    isConstant: terms.every(([{ isConstant }]) => isConstant),
  };
}

/**
 * Independent parts add their variances, with Satterthwaite's degrees of freedom, so that two means give Welch's test.
 * Statistics that share units form one part, so that two means of the same people give the paired t test. The
 * interval holds the estimate, and ends where the `range` of possible values does.
 */
export function infer(estimate: Estimate, level = 0.95, range = rangeOf(estimate)): Inference {
  const parts = setsOf(estimate).map((terms) => {
    const plain = varianceOfSet(terms);
    const dfs = terms.map(([{ kind, df }]) => (kind === "fixed" || (kind === "share" && df > 0) ? NORMAL_DF : df));
    const hasShare = terms.some(([{ kind }]) => kind === "share");
    return {
      ...plain,

      df: Math.min(...dfs),
      shift: 0,
      ...(hasShare && withCoinTosses(terms)),
    };
  });
  const total = pointEstimate(estimate);
  // 0 comes first, since the limits of fixed values that cancel carry rounding error, which would pass for an effect.
  const value = [0, ...range].find((limit) => Math.abs(limit - total) <= roundingOf(estimate)) ?? total;
  const point = { n: sum(parts.map(({ n }) => n)), estimate: value, df: null, ciLow: null, ciHigh: null, p: null };
  if (parts.some(({ df }) => df === 0)) return { ...point, se: null };
  if (parts.some(({ df }) => isOutweighed(df))) return { ...point, se: null, isOutweighed: true };
  const variance = sum(parts.map((part) => part.variance));
  if (variance === 0) return { ...point, se: 0 };

  const [se, centre] = [Math.sqrt(variance), value + sum(parts.map(({ shift }) => shift))];
  const df = 1 / sum(parts.map((part) => (part.variance / variance) ** 2 / part.df));
  const isNormal = df >= NORMAL_DF / 2;
  const margin = tMargin(se, Math.min(df, NORMAL_DF), level);
  const p = isNormal ? normalTwoSided(centre / se) : tTwoSided({ t: centre / se, df }).p;
  return {
    ...{ ...point, se, df: isNormal ? null : df },
    ciLow: Math.min(value, Math.max(range[0], centre - margin)),
    ciHigh: Math.max(value, Math.min(range[1], centre + margin)),
    p: parts.some(({ varies }) => varies) ? p : null,
  };
}
