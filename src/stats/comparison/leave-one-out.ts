import { WEIGHT_TIE } from "../estimate/observations.js";
import { at, type Category } from "../input.js";
import { sum } from "../moments.js";
import { ascendingOrder } from "../ranks.js";

/**
 * Each value's absolute error when it is predicted by the median of the others, which is weighted as by `quantiles`.
 * Weights must be above 0. Empty for fewer than two values.
 */
export function errorsOfOthersMedian(values: ArrayLike<number>, weights: ArrayLike<number> | null = null): number[] {
  if (values.length < 2) return [];
  const order = ascendingOrder(values);
  const passed = new Float64Array(order.length);
  let total = 0;
  for (let place = 0; place < order.length; place++) passed[place] = total += weights?.[order[place] as number] ?? 1;
  function firstReaching(weight: number): number {
    let [low, high] = [0, order.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((passed[middle] as number) < weight) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  const errors = new Array<number>(order.length);
  order.forEach((row, place) => {
    const own = weights?.[row] ?? 1;
    const otherAt = (weight: number) => {
      const found = firstReaching(weight);
      return values[order[found < place ? found : firstReaching(weight + own)] as number] as number;
    };
    const [half, tie] = [(total - own) / 2, total * WEIGHT_TIE];
    errors[row] = Math.abs(at(values, row) - (otherAt(half - tie) + otherAt(half + tie)) / 2);
  });
  return errors;
}

/** Each value's chance of differing from the (weighted) mode of the other values, with ties broken at random. */
export function errorsOfOthersMode(values: readonly Category[], weights: ArrayLike<number> | null = null): number[] {
  if (values.length < 2) return [];
  const totals = new Map<Category, number>();
  for (const [row, value] of values.entries()) totals.set(value, (totals.get(value) ?? 0) + (weights?.[row] ?? 1));
  const tie = WEIGHT_TIE * sum([...totals.values()]);
  return values.map((value, row) => {
    const own = (totals.get(value) ?? 0) - (weights?.[row] ?? 1);
    let tied = 1;
    for (const [other, total] of totals) {
      if (other === value) continue;
      if (total > own + tie) return 1;
      if (total >= own - tie) tied++;
    }
    return 1 - 1 / tied;
  });
}
