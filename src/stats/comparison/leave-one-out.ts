import { WEIGHT_TIE } from "../estimate/observations.js";
import { at, type Category } from "../input.js";
import { countValues } from "../moments.js";

/**
 * Each value's absolute error when it is predicted by the median of the others, which is weighted as by `quantiles`.
 * Weights must be above 0. Empty for fewer than two values.
 */
export function errorsOfOthersMedian(values: ArrayLike<number>, weights: ArrayLike<number> | null = null): number[] {
  if (values.length < 2) return [];
  const order = Array.from(values, (_, row) => row).sort((first, second) => at(values, first) - at(values, second));
  let total = 0;
  const passed = order.map((row) => (total += weights?.[row] ?? 1));
  function firstReaching(weight: number): number {
    let [low, high] = [0, order.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (at(passed, middle) < weight) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  const errors = new Array<number>(order.length);
  order.forEach((row, place) => {
    const own = weights?.[row] ?? 1;
    const otherAt = (weight: number) => {
      const found = firstReaching(weight);
      return at(values, at(order, found < place ? found : firstReaching(weight + own)));
    };
    const [half, tie] = [(total - own) / 2, total * WEIGHT_TIE];
    errors[row] = Math.abs(at(values, row) - (otherAt(half - tie) + otherAt(half + tie)) / 2);
  });
  return errors;
}

/** Each value's chance of differing from the mode of the other values, with ties broken at random. */
export function errorsOfOthersMode(values: readonly Category[]): number[] {
  if (values.length < 2) return [];
  const counts = countValues(values);
  const errors = new Map(
    [...counts].map(([value, count], index) => {
      const others = [...counts.values()].with(index, count - 1);
      const most = Math.max(...others);
      return [value, count - 1 === most ? 1 - 1 / others.filter((other) => other === most).length : 1];
    }),
  );
  return values.map((value) => errors.get(value) ?? 1);
}
