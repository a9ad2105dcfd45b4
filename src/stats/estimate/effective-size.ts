import { sum } from "../moments.js";
import type { Observations } from "./observations.js";

/** With at least this many effective units, the number of units serves as well. */
const ENOUGH_UNITS = 30;

/** Degrees of freedom between 0 and 1 come only from weights that leave under two effective units. */
export const isOutweighed = (df: number) => df > 0 && df < 1;

/** The number of units behind a mean, and Kish's (1965) effective number. */
export interface Size {
  units: number;
  effective: number;
}

/** A unit counts once, with the mean weight of its rows, which must be sorted by unit. */
export function sizeOf({ units, weights }: Pick<Observations, "units" | "weights">): Size {
  let [count, total, squares, own, rows] = [0, 0, 0, 0, 0];
  for (let row = 0; row < units.length; row++) {
    own += weights ? (weights[row] as number) : 1;
    rows++;
    if (units[row + 1] === units[row]) continue;
    count++;
    total += own / rows;
    squares += (own / rows) ** 2;
    own = rows = 0;
  }
  return { units: count, effective: total ** 2 / squares };
}

/** The size of a mean of several cells' means, which have this many distinct units between them. */
export function jointSize(cells: Size[], units: number): Size {
  const least = Math.min(...cells.map(({ effective }) => rounded(effective)));
  const kept = sum(cells.map(({ effective }) => effective)) / sum(cells.map((cell) => cell.units));
  return { units, effective: least < 2 ? least : units * kept };
}

/** Rounding error must not decide on which side of a threshold equal weights fall. */
const rounded = (effective: number) => Math.round(effective * 1e9) / 1e9;

/**
 * A mean's degrees of freedom, and the multiplier that turns its small-sample factor n / (n − 1) into that of its
 * effective size. A few large weights leave the variance to those few units, and n would overstate its precision.
 */
export function smallSample({ units, effective }: Size): { df: number; inflation: number } {
  const size = rounded(effective);
  if (size >= Math.min(units, ENOUGH_UNITS)) return { df: units - 1, inflation: 1 };
  const usable = Math.max(2, size);
  return { df: Math.max(size - 1, Number.EPSILON), inflation: (usable / (usable - 1)) * ((units - 1) / units) };
}

/**
 * The degrees of freedom that weights leave to a regression's contrast of these cells, or Infinity if they cost none.
 * Independent cells get Satterthwaite's for one residual variance, and cells that share units get their least.
 */
export function contrastDf(cells: { size: Size; weight: number }[], shareUnits: boolean): number {
  const parts = cells.map(({ size, weight }) => ({
    ...smallSample(size),
    size,
    variance: weight ** 2 / size.effective,
  }));
  if (parts.every(({ df, size }) => df === size.units - 1)) return Infinity;
  const least = Math.min(...parts.map(({ df }) => df));
  if (shareUnits || least < 1) return least;
  return sum(parts.map(({ variance }) => variance)) ** 2 / sum(parts.map(({ variance, df }) => variance ** 2 / df));
}
