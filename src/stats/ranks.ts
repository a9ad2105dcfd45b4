import { presentNumbers, type Values } from "./input.js";
import { countValues } from "./moments.js";

/** Gives the rank, from 1, of any member of `pooled`. Tied values share the mean of their ranks. */
export function rankWithin(pooled: readonly number[]): (value: number) => number {
  const counts = countValues(pooled);
  const rankOf = new Map<number, number>();
  let below = 0;
  for (const value of new Float64Array(counts.keys()).sort()) {
    const count = counts.get(value) ?? 0;
    rankOf.set(value, below + (count + 1) / 2);
    below += count;
  }
  return (value) => rankOf.get(value) ?? Number.NaN;
}

/** Ranks from 1 in the order given, ties sharing their mean rank. A missing value stays missing. */
export function ranks(values: ArrayLike<number>): number[];
export function ranks(values: Values): (number | null)[];
export function ranks(values: Values): (number | null)[] {
  const rankOf = rankWithin(presentNumbers("values", values));
  return Array.from(values, (value) => (value === null ? null : rankOf(value)));
}

/** The positions of the values from the least up, ties in the order given and NaN last. Quick where many are tied. */
export function ascendingOrder(values: ArrayLike<number>): Uint32Array {
  const tied = new Map<number, number[]>();
  for (let row = 0; row < values.length; row++) {
    const rows = tied.get(values[row] as number);
    if (rows) rows.push(row);
    else tied.set(values[row] as number, [row]);
  }
  const order = new Uint32Array(values.length);
  let filled = 0;
  for (const value of new Float64Array(tied.keys()).sort())
    for (const row of tied.get(value) ?? []) order[filled++] = row;
  return order;
}
