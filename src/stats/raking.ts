// Raking, or iterative proportional fitting (Deming & Stephan, 1940). `views/report/r/raking.R` takes the same steps.
import { refuse } from "./input.js";
import { sum } from "./moments.js";

/** Some rows, and the share of all weight that they should have together. */
export interface RakingTarget {
  rows: readonly number[];
  share: number;
}

export interface RakingInput {
  /** Each row's weight before raking, above 0. */
  start: ArrayLike<number>;
  /** The categories of all margins. */
  targets: readonly RakingTarget[];
  /** The most that a weight may be, where their mean is 1. */
  maxWeight?: number | null;
}

export interface Raked {
  /** `conflict`: no weights meet the targets. `capped`: some do, but those under `maxWeight` miss them. */
  outcome: "met" | "capped" | "conflict";
  /** Their mean is 1. After a conflict they are the last that were tried, and fit only to show what was missed. */
  weights: Float64Array;
}

const MOST_ROUNDS = 1000;
/** Rounds end when no weight changes by more than this part of itself. */
const SETTLED = 1e-12;
/** A target is met if it is missed by no more than this part of itself. */
const MET = 1e-6;
/** Chasing a margin that the cap rules out drives some weights to 0. It stops at this part of an uncapped weight. */
const LEAST_KEPT = 0.1;

function totalOf(weights: Float64Array, rows: readonly number[]): number {
  let total = 0;
  for (const row of rows) total += weights[row] as number;
  return total;
}

/** Meets each target in turn. */
function adjusted(before: Float64Array, targets: readonly RakingTarget[]): Float64Array {
  const weights = before.slice();
  for (const { rows, share } of targets) {
    const factor = (share * weights.length) / totalOf(weights, rows);
    for (const row of rows) weights[row] = (weights[row] as number) * factor;
  }
  return weights;
}

/** Cuts weights to `most`, and scales the others so that the mean is 1. That may take further ones up to `most`. */
function trimmed(weights: Float64Array, most: number): Float64Array {
  let factor = weights.length / sum(weights);
  for (let capped = 0; ; ) {
    let [over, rest] = [0, 0];
    for (const weight of weights)
      if (weight * factor >= most) over++;
      else rest += weight;
    if (over <= capped) return weights.map((weight) => Math.min(most, weight * factor));
    [capped, factor] = [over, (weights.length - over * most) / rest];
  }
}

/** Repeats `round` until the weights settle, or it gives null. */
function settled(first: Float64Array, round: (weights: Float64Array) => Float64Array | null): Float64Array {
  let weights = first;
  for (let count = 0; count < MOST_ROUNDS; count++) {
    const [before, after] = [weights, round(weights)];
    if (!after) break;
    weights = after;
    if (after.every((weight, row) => Math.abs(weight - (before[row] as number)) <= SETTLED * weight)) break;
  }
  return weights;
}

/** Finds weights that give each target its share, and stay as close to the starting weights as they can. */
export function rake({ start, targets, maxWeight = null }: RakingInput): Raked {
  const given = Float64Array.from(start);
  for (const [row, weight] of given.entries())
    if (!(weight > 0 && weight < Infinity)) refuse(`start[${row}]`, "a number above 0", weight);
  for (const [place, { rows, share }] of targets.entries()) {
    if (!(share > 0 && share < Infinity)) refuse(`targets[${place}].share`, "a number above 0", share);
    if (rows.length === 0 || rows.some((row) => given[row] === undefined))
      refuse(`targets[${place}].rows`, "one or more places in start", `[${rows}]`);
  }
  if (maxWeight !== null && !(maxWeight > 1)) refuse("maxWeight", "above 1", maxWeight);
  const meets = (weights: Float64Array) =>
    targets.every(({ rows, share }) => Math.abs(totalOf(weights, rows) / weights.length - share) <= MET * share);

  const free = trimmed(
    settled(trimmed(given, Infinity), (weights) => adjusted(weights, targets)),
    Infinity,
  );
  if (!meets(free)) return { outcome: "conflict", weights: free };
  if (maxWeight === null || free.every((weight) => weight <= maxWeight)) return { outcome: "met", weights: free };
  const weights = settled(trimmed(free, maxWeight), (before) => {
    const after = trimmed(adjusted(before, targets), maxWeight);
    return after.every((weight, row) => weight >= LEAST_KEPT * (free[row] as number)) ? after : null;
  });
  return { outcome: meets(weights) ? "met" : "capped", weights };
}

/** Kish's (1965) design effect: by how much unequal weights alone multiply the variance of a mean. */
export function designEffect(weights: ArrayLike<number>): number {
  const all = Float64Array.from(weights);
  return (all.length * sum(all.map((weight) => weight ** 2))) / sum(all) ** 2;
}
