import { tMargin } from "./distributions.js";
import { at, checkLevel, checkProbability, presentNumbers, type Values } from "./input.js";
import { average, sum as compensatedSum, sumOfSquares } from "./moments.js";

export interface MeanInterval {
  n: number;
  mean: number | null;
  sd: number | null;
  ciLow: number | null;
  ciHigh: number | null;
}

export interface Description extends MeanInterval {
  median: number | null;
  q1: number | null;
  q3: number | null;
}

export function sum(values: Values): number {
  return compensatedSum(presentNumbers("values", values));
}

export function mean(values: Values): number | null {
  const present = presentNumbers("values", values);
  return present.length === 0 ? null : average(present);
}

export function sampleVariance(values: Values): number | null {
  const present = presentNumbers("values", values);
  return present.length < 2 ? null : sumOfSquares(present) / (present.length - 1);
}

export function populationVariance(values: Values): number | null {
  const present = presentNumbers("values", values);
  return present.length === 0 ? null : sumOfSquares(present) / present.length;
}

export function sampleSd(values: Values): number | null {
  const variance = sampleVariance(values);
  return variance === null ? null : Math.sqrt(variance);
}

/** Type 7 of Hyndman and Fan (1996), the default of R and NumPy. */
export function quantile(values: Values, p: number): number | null {
  checkProbability("p", p);
  return quantileOfSorted(new Float64Array(presentNumbers("values", values)).sort(), p);
}

export function median(values: Values): number | null {
  return quantile(values, 0.5);
}

export function quantileOfSorted(sorted: Float64Array, p: number): number | null {
  if (sorted.length === 0) return null;
  const position = (sorted.length - 1) * p;
  const below = at(sorted, Math.floor(position));
  const above = at(sorted, Math.ceil(position));
  const share = position % 1;
  return below === above ? below : (1 - share) * below + share * above;
}

/** The one-sample t interval of a mean: none for one value, zero width for constant data. */
export function tInterval({ x, level = 0.95 }: { x: Values; level?: number }): MeanInterval {
  checkLevel(level);
  const values = presentNumbers("x", x);
  const n = values.length;
  const centre = mean(values);
  const sd = sampleSd(values);
  if (centre === null || sd === null) return { n, mean: centre, sd, ciLow: null, ciHigh: null };
  const margin = tMargin(sd / Math.sqrt(n), n - 1, level);
  return { n, mean: centre, sd, ciLow: centre - margin, ciHigh: centre + margin };
}

export function describe(input: { x: Values; level?: number }): Description {
  const sorted = new Float64Array(presentNumbers("x", input.x)).sort();
  return {
    ...tInterval(input),
    median: quantileOfSorted(sorted, 0.5),
    q1: quantileOfSorted(sorted, 0.25),
    q3: quantileOfSorted(sorted, 0.75),
  };
}
