// Arithmetic on long columns of numbers, in plain loops: it runs for every pair of items, and in resampling.
import { average, averageFrom, largestMagnitude, sumOfSquares } from "../moments.js";

export type Column = ArrayLike<number>;

export function dot(first: Column, second: Column): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] as number) * (second[i] as number);
  return total;
}

/** Each value minus the mean, or all 0 if the values differ only by the rounding of numbers of size `magnitude`. */
export function centred(values: Column, magnitude = largestMagnitude(values)) {
  const [squares, deviations] = [sumOfSquares(values, magnitude), new Float64Array(values.length)];
  const mean = average(values);
  const drift = averageFrom(mean, values);
  if (squares > 0) for (let i = 0; i < values.length; i++) deviations[i] = (values[i] as number) - mean - drift;
  return { mean, squares, deviations };
}

export type Centred = ReturnType<typeof centred>;

/**
 * The correlation of pairs of centred columns, taken together. With a pair for each group, it is the correlation
 * within groups, which differences between the groups' means cannot raise. Null if either side never varies.
 */
export function correlationOf(groups: readonly (readonly [Centred, Centred])[]): number | null {
  let [products, first, second] = [0, 0, 0];
  for (const [x, y] of groups) {
    products += dot(x.deviations, y.deviations);
    first += x.squares;
    second += y.squares;
  }
  if (first === 0 || second === 0) return null;
  const r = products / Math.sqrt(first) / Math.sqrt(second);
  return 1 - Math.abs(r) < PERFECT ? Math.sign(r) : r;
}

/** A correlation this near to 1 or −1 misses it by rounding alone. */
const PERFECT = 1e-13;
