import { at, type Category } from "../input.js";
import { countValues, sum } from "../moments.js";

/** The distance of each value from the median of the others, in the values' ascending order. It needs two. */
export function errorsOfOthersMedian(values: readonly number[]): number[] {
  if (values.length < 2) return [];
  const sorted = values.toSorted((first, second) => first - second);
  const middle = (sorted.length - 2) / 2;
  return sorted.map((value, left) => {
    const other = (place: number) => at(sorted, place < left ? place : place + 1);
    return Math.abs(value - (other(Math.floor(middle)) + other(Math.ceil(middle))) / 2);
  });
}

/** How many values equal the mode of the others. Where k answers tie for the mode, each counts as 1/k of a guess. */
export function hitsOfOthersMode(values: readonly Category[]): number {
  const counts = [...countValues(values).values()];
  return sum(
    counts.map((count, own) => {
      const others = counts.with(own, count - 1);
      const most = Math.max(...others);
      return most > 0 && count - 1 === most ? count / others.filter((other) => other === most).length : 0;
    }),
  );
}
