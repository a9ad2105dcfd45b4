import { StatisticsError } from "./input.js";

// Arithmetic on numbers that are already checked and hold no missing values.

/** Compensated sum (Neumaier 1974): its error does not grow with the number of terms. */
export function sum(values: ArrayLike<number>): number {
  return sumFrom(values, 0, 0, false);
}

/** The sum of `value - centre - drift`, or of its square, compensated for rounding error. */
function sumFrom(values: ArrayLike<number>, centre: number, drift: number, squared: boolean) {
  let total = 0;
  let lost = 0;
  for (let i = 0; i < values.length; i++) {
    const distance = (values[i] as number) - centre - drift;
    const value = squared ? distance * distance : distance;
    const next = total + value;
    // Knuth's two-sum gives the rounding error with no branch to mispredict.
    const added = next - total;
    lost += total - (next - added) + (value - added);
    total = next;
  }
  return total + lost;
}

/** The mean of at least one value. If all values are equal it is exactly that value, with no rounding error. */
export function average(values: ArrayLike<number>): number {
  return averageFrom(0, values);
}

/** The mean minus `origin`. Subtracting first keeps the precision of differences between means of large values. */
export function averageFrom(origin: number, values: ArrayLike<number>): number {
  const first = (values[0] ?? Number.NaN) - origin;
  let same = 1;
  while (same < values.length && (values[same] as number) - origin === first) same++;
  if (same >= values.length) return first;
  return sumFrom(values, origin, 0, false) / values.length;
}

/** Each value minus the mean. `drift` corrects the mean's rounding error, which matters when values are large. */
export function deviations(values: readonly number[]): number[] {
  const centre = average(values);
  const drift = averageFrom(centre, values);
  return values.map((value) => value - centre - drift);
}

export function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i] as number);
    if (size > largest) largest = size;
  }
  return largest;
}

/**
 * Sum of squared deviations. Exactly 0 if the spread is only the rounding error of numbers of size `magnitude`, since a
 * test that divided by such noise would report a huge effect.
 */
export function sumOfSquares(values: ArrayLike<number>, magnitude = largestMagnitude(values)): number {
  return momentsOf(values, magnitude).squares;
}

/** The mean, its rounding error, and `sumOfSquares`. */
export function momentsOf(values: ArrayLike<number>, magnitude: number) {
  const mean = average(values);
  const drift = averageFrom(mean, values);
  const squares = sumFrom(values, mean, drift, true);
  if (!Number.isFinite(squares)) {
    throw new StatisticsError(`Values as large as ${magnitude} overflow when squared. Rescale them.`);
  }
  const varies = Math.sqrt(squares) > Math.sqrt(values.length) * Number.EPSILON * magnitude;
  return { mean, drift, squares: varies ? squares : 0 };
}

export function countValues<Value>(values: readonly Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
