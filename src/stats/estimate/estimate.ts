import { sum } from "../moments.js";

/**
 * How far each independent unit, such as a person, moves a statistic. The sum of the squares is the statistic's
 * variance, so the values include any small-sample factor.
 */
export interface Influence {
  /** In ascending order. */
  units: Int32Array;
  influence: Float64Array;
}

/** A mean or a regression contrast: the parts of which estimates are made. */
export interface Statistic extends Influence {
  value: number;
  /** The sum of the squared influence values, unless a variance floor has raised it. */
  variance: number;
  /** Under 1 if there are too few units for a variance: see `isOutweighed`. */
  df: number;
  /** A bound on the floating-point error of `value`. */
  rounding: number;
  /** `share`: a plain proportion, whose interval is adjusted. `fixed`: it would come out the same every time. */
  kind: "sampled" | "share" | "fixed";
  /** The values that it can have, if they are limited as a proportion's are. */
  range?: Range;
  /** Set for a regression's contrast of cells in which no answer varies. Its influence values come from other cells. */
  isConstant?: boolean;
}

export type Range = readonly [low: number, high: number];

export const SHARE_RANGE: Range = [0, 1];

/** A sum of statistics, each with its coefficient. Statistics that share units are paired by that alone. */
export type Estimate = ReadonlyMap<Statistic, number>;

export function estimateOf(statistic: Statistic): Estimate {
  return new Map([[statistic, 1]]);
}

export function combine(parts: Iterable<readonly [Estimate, number]>): Estimate {
  const terms = new Map<Statistic, number>();
  for (const [estimate, weight] of parts)
    for (const [statistic, own] of estimate) terms.set(statistic, (terms.get(statistic) ?? 0) + weight * own);
  return terms;
}

export function difference(first: Estimate, second: Estimate): Estimate {
  return combine([
    [first, 1],
    [second, -1],
  ]);
}

export function roundingOf(estimate: Iterable<readonly [Statistic, number]>): number {
  return sum([...estimate].map(([{ rounding }, weight]) => Math.abs(weight) * rounding));
}

/** The values that a sum of statistics can have. */
export function rangeOf(estimate: Estimate): Range {
  let [low, high] = [0, 0];
  for (const [{ kind, value, range: own }, weight] of estimate) {
    if (weight === 0) continue;
    const range: Range = kind === "fixed" ? [value, value] : (own ?? [-Infinity, Infinity]);
    low += weight * range[weight > 0 ? 0 : 1];
    high += weight * range[weight > 0 ? 1 : 0];
  }
  return [low, high];
}

export function pointEstimate(estimate: Estimate): number {
  const total = sum([...estimate].map(([{ value }, weight]) => weight * value));
  // A total within floating-point error is 0, or its sign would pass for an effect.
  return Math.abs(total) <= roundingOf(estimate) ? 0 : total;
}

export function squaresOf(values: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] as number) ** 2;
  return squares;
}

/** Whether influence values have cancelled, as when each respondent gives the same answer in every cell. */
export function isRoundingError(influence: Float64Array, rounding: number): boolean {
  return Math.sqrt(squaresOf(influence)) <= rounding;
}

/** Adds up influence values unit by unit, each list times its coefficient. A list may hold a unit several times. */
export function sumByUnit(parts: readonly (readonly [Influence, number])[]): Influence {
  const low = parts.reduce((least, [{ units }]) => Math.min(least, units[0] ?? least), Infinity);
  const high = parts.reduce((most, [{ units }]) => Math.max(most, units.at(-1) ?? most), -Infinity);
  const span = Math.max(0, high - low + 1);
  const [totals, isMet] = [new Float64Array(span), new Uint8Array(span)];
  for (const [{ units, influence }, weight] of parts) {
    for (let row = 0; row < units.length; row++) {
      const place = (units[row] as number) - low;
      totals[place] = (totals[place] as number) + weight * (influence[row] as number);
      isMet[place] = 1;
    }
  }
  const units = new Int32Array(span);
  let count = 0;
  for (let place = 0; place < span; place++) {
    if (isMet[place] === 0) continue;
    units[count] = low + place;
    totals[count++] = totals[place] as number;
  }
  return { units: units.slice(0, count), influence: totals.slice(0, count) };
}
