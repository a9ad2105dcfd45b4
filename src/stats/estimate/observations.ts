import { quantileOfSorted } from "../descriptives.js";
import { at } from "../input.js";
import { sum } from "../moments.js";
import { ascendingOrder } from "../ranks.js";

/** The values from which one mean is taken, with none missing. */
export interface Observations {
  values: Float64Array;
  /** Who gave each value, in ascending order. Values of different units are independent. */
  units: Int32Array;
  /** Survey weights, all above 0. Null if every value counts the same. */
  weights: Float64Array | null;
}

/** Sums of weights that differ by less than this share of the total differ by rounding alone. */
export const WEIGHT_TIE = 1e-12;

function only({ values, units, weights }: Observations, rows: number[]): Observations {
  const kept = {
    values: new Float64Array(rows.length),
    units: new Int32Array(rows.length),
    weights: weights && new Float64Array(rows.length),
  };
  rows.forEach((row, place) => {
    kept.values[place] = values[row] as number;
    kept.units[place] = units[row] as number;
    if (kept.weights) kept.weights[place] = weights?.[row] as number;
  });
  return kept;
}

/** Drops the values that are missing (NaN) or have no weight, and sorts the rest by unit. */
export function observationsOf(given: Observations): Observations {
  const { values, units, weights } = given;
  const counts = (row: number) => !Number.isNaN(values[row]) && weights?.[row] !== 0;
  const isReady = units.every((unit, row) => counts(row) && (row === 0 || (units[row - 1] as number) <= unit));
  if (isReady) return given;
  const rows: number[] = [];
  for (let row = 0; row < values.length; row++) if (counts(row)) rows.push(row);
  return only(
    given,
    rows.sort((first, second) => (units[first] as number) - (units[second] as number)),
  );
}

function shareUnit(first: Int32Array, second: Int32Array): boolean {
  if ((first.at(-1) ?? -1) < (second[0] ?? 0) || (second.at(-1) ?? -1) < (first[0] ?? 0)) return false;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    if (first[i] === second[j]) return true;
    if ((first[i] as number) < (second[j] as number)) i++;
    else j++;
  }
  return false;
}

/** Groups the items that share units, directly or through others. Different groups are independent. */
export function pairedSets<Item>(items: Iterable<Item>, unitsOf: (item: Item) => Int32Array): Item[][] {
  let sets: Item[][] = [];
  for (const item of items) {
    const joined = sets.filter((set) => set.some((other) => shareUnit(unitsOf(other), unitsOf(item))));
    if (joined.length > 0) sets = sets.filter((set) => !joined.includes(set));
    sets.push([...joined.flat(), item]);
  }
  return sets;
}

/** Where cells share respondents, keeps those who are in all of them. A cell that loses nobody is returned as it is. */
export function completeCases(cells: Observations[]): Observations[] {
  const kept = [...cells];
  for (const set of pairedSets(cells.entries(), ([, { units }]) => units)) {
    if (set.every(([, { units }]) => units === set[0]?.[1].units)) continue;
    const counts = new Map<number, number>();
    for (const [, { units }] of set) for (const unit of units) counts.set(unit, (counts.get(unit) ?? 0) + 1);
    for (const [place, cell] of set) {
      const rows = [...cell.units.keys()].filter((row) => counts.get(cell.units[row] as number) === set.length);
      if (rows.length < cell.units.length) kept[place] = only(cell, rows);
    }
  }
  return kept;
}

/**
 * Quantiles of the values. Unweighted ones are R's default. Weighted ones are those of `svyquantile` with the rule
 * "school", whose median is the usual one when the weights are equal.
 */
export function quantiles({ values, weights }: Observations, shares: number[]): (number | null)[] {
  if (!weights || values.length === 0) {
    const sorted = values.toSorted();
    return shares.map((share) => quantileOfSorted(sorted, share));
  }
  const order = ascendingOrder(values);
  const total = sum(weights);
  const firstReaching = (weight: number) => {
    let passed = 0;
    const row = order.find((candidate) => {
      passed += at(weights, candidate);
      return passed >= weight;
    });
    return at(values, row ?? at(order, order.length - 1));
  };
  return shares.map(
    (share) => (firstReaching(total * (share - WEIGHT_TIE)) + firstReaching(total * (share + WEIGHT_TIE))) / 2,
  );
}
