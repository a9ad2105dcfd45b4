import fQuantile from "@stdlib/stats-base-dists-f-quantile";
import { type Centred, centred, correlationOf } from "./comparison/columns.js";
import { principalComponents } from "./comparison/components.js";
import { at, checkCount, checkLevel, checkList, columnCount, presentNumbers, refuse, type Values } from "./input.js";
import { largestMagnitude, sum } from "./moments.js";

export interface CronbachInput {
  /** A row for each respondent and a column for each item. Incomplete rows are dropped. */
  rows: readonly Values[];
  /** The indexes of the reverse-scored columns, whose value v counts as min + max - v. */
  reverse?: readonly number[];
  min?: number;
  max?: number;
  /** The confidence level; 0.95 by default. */
  level?: number;
}

export interface FeldtInterval {
  ciLow: number | null;
  ciHigh: number | null;
}

export interface Cronbach extends FeldtInterval {
  n: number;
  k: number;
  alpha: number | null;
  alphaIfDropped: (number | null)[];
  /** Each item's correlation with the sum of the other items. */
  itemTotal: (number | null)[];
}

/** Feldt, Woodruff and Salih (1987): (1 - true alpha) / (1 - observed alpha) is F-distributed. */
export function feldtCI(input: { alpha: number; n: number; k: number; level?: number }): FeldtInterval {
  const { alpha, n, k, level = 0.95 } = input;
  if (!(Number.isFinite(alpha) && alpha <= 1)) refuse("alpha", "a number up to 1", alpha);
  checkCount("n", n);
  checkCount("k", k);
  checkLevel(level);
  if (n < 2 || k < 2) return { ciLow: null, ciHigh: null };
  const bound = (p: number) => 1 - (1 - alpha) * fQuantile(p, n - 1, (n - 1) * (k - 1));
  return { ciLow: bound((1 + level) / 2), ciHigh: bound((1 - level) / 2) };
}

function scoredItems({ rows, reverse = [], min, max }: CronbachInput) {
  const k = columnCount("rows", rows);
  const complete = rows.map((row, i) => presentNumbers(`rows[${i}]`, row)).filter((row) => row.length === k);
  const items = Array.from({ length: k }, (_, column) => complete.map((row) => at(row, column)));
  checkList("reverse", reverse);
  if (rows.length === 0) return items;
  for (const column of new Set(reverse)) {
    if (!Number.isInteger(column) || column < 0 || column >= k) {
      refuse("Each entry of reverse", `a column from 0 to ${k - 1}`, column);
    }
    if (min === undefined || max === undefined || !Number.isFinite(max - min) || min >= max) {
      refuse("The scale (min to max)", "a rising range to reverse items", `${min} to ${max}`);
    }
    items[column] = at(items, column).map((value) =>
      value >= min && value <= max
        ? min + max - value
        : refuse(`Each value of reversed column ${column}`, `from ${min} to ${max}`, value),
    );
  }
  return items;
}

function rawAlpha(itemSquares: readonly number[], totalSquares: number): number | null {
  const k = itemSquares.length;
  if (k < 2 || totalSquares === 0) return null;
  return Math.min(1, (k / (k - 1)) * (1 - sum(itemSquares) / totalSquares));
}

function addColumns(first: Float64Array, sign: 1 | -1, second: Float64Array, into: Float64Array) {
  for (let row = 0; row < into.length; row++) into[row] = (first[row] as number) + sign * (second[row] as number);
}

/** Cronbach's alpha of items that are scored and centred, with no value missing. */
export function cronbachOfItems(items: readonly Centred[], level = 0.95): Cronbach {
  const [k, n] = [items.length, items[0]?.deviations.length ?? 0];
  const magnitude = sum(
    items.map(({ mean, deviations }) => (n > 0 ? Math.abs(mean) + largestMagnitude(deviations) : 0)),
  );
  const squares = items.map((item) => item.squares);
  const [totals, others] = [new Float64Array(n), new Float64Array(n)];
  for (const { deviations } of items) addColumns(totals, 1, deviations, totals);
  const alpha = rawAlpha(squares, centred(totals, magnitude).squares);
  const withoutItem = items.map((item, column) => {
    addColumns(totals, -1, item.deviations, others);
    const rest = centred(others, magnitude);
    return { alpha: rawAlpha(squares.toSpliced(column, 1), rest.squares), r: correlationOf([[item, rest]]) };
  });
  return {
    n,
    k,
    alpha,
    ...(alpha === null ? { ciLow: null, ciHigh: null } : feldtCI({ alpha, n, k, level })),
    alphaIfDropped: withoutItem.map((item) => item.alpha),
    itemTotal: withoutItem.map((item) => item.r),
  };
}

/** Cronbach's (1951) raw alpha with item statistics. A constant item still counts towards k. */
export function cronbach(input: CronbachInput): Cronbach {
  const { level = 0.95 } = input;
  checkLevel(level);
  return cronbachOfItems(
    scoredItems(input).map((item) => centred(item)),
    level,
  );
}

const SETTLED_LOADING = 1e-12;
const MOST_SWEEPS = 5000;
/** Items that correlate perfectly have loadings of 1, which rounding may put just above. */
const LARGEST_LOADING = 1 + 1e-9;

/**
 * The loadings of one common factor that leave the least squared residuals off the diagonal (minres), found item by
 * item from the first principal component. Null if they do not settle, or give an item a negative unique variance.
 */
function factorLoadings(correlations: number[][]): number[] | null {
  const loadings = principalComponents({ correlations, count: 1 })?.[0] ?? [];
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let moved = 0;
    for (const [i, row] of correlations.entries()) {
      let [products, squares] = [0, 0];
      for (let j = 0; j < row.length; j++) {
        const other = j === i ? 0 : (loadings[j] as number);
        products += other * (row[j] as number);
        squares += other ** 2;
      }
      const loading = squares === 0 ? 0 : products / squares;
      moved = Math.max(moved, Math.abs(loading - at(loadings, i)));
      loadings[i] = loading;
    }
    if (moved < SETTLED_LOADING) return largestMagnitude(loadings) > LARGEST_LOADING ? null : loadings;
  }
  return null;
}

/**
 * McDonald's omega total of three or more standardised items: the share of their sum's variance that is not unique
 * to one of them. It is `omega.tot` of R's `psych::omega(x, nfactors = 1, flip = FALSE)`. Null if no factor fits.
 */
export function omega(correlations: number[][]): number | null {
  const [loadings, total] = [factorLoadings(correlations), sum(correlations.flat())];
  if (!loadings || total < SETTLED_LOADING) return null;
  return Math.min(1, 1 - sum(loadings.map((loading) => 1 - loading ** 2)) / total);
}
