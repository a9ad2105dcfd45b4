import { normalTwoSided, tMargin, tTwoSided } from "../distributions.js";
import { at, presentNumbers, refuse } from "../input.js";
import { average, largestMagnitude, sum, sumOfSquares } from "../moments.js";

export interface ContrastCell {
  weight: number;
  /** A value for each respondent. Cells that share a respondent are paired. */
  values: ReadonlyMap<unknown, number>;
  /** Asking again would give the same values, so the cell adds no uncertainty. */
  fixed?: boolean;
}

export interface ContrastInput {
  cells: readonly ContrastCell[];
  /** The values run from 0 to 1, and their means are shares. */
  shares?: boolean;
}

/** The interval is a 95% one. It needs two respondents in every cell that is not fixed. */
export interface Contrast {
  n: number;
  estimate: number | null;
  ciLow: number | null;
  ciHigh: number | null;
  p: number | null;
  /** The estimate over the pooled SD of the cells. */
  d: number | null;
}

const LEVEL = 0.95;
const NORMAL_QUANTILE = 1.959963984540054;

/** Cells that share respondents, with the values of those who are in all of them. Strata are independent. */
interface Stratum {
  weights: number[];
  columns: number[][];
  /** Each respondent's own contrast. */
  own: number[];
  squares: number;
}

function pairedSets(cells: readonly ContrastCell[]): ContrastCell[][] {
  const sets = cells.map((cell) => [cell]);
  const firstCell = new Map<unknown, number>();
  for (const [index, { values }] of cells.entries()) {
    for (const respondent of values.keys()) {
      const earlier = firstCell.get(respondent);
      if (earlier === undefined) firstCell.set(respondent, index);
      else if (sets[earlier] !== sets[index]) {
        const [kept, merged] = [at(sets, earlier), at(sets, index)];
        kept.push(...merged);
        for (const [place, set] of sets.entries()) if (set === merged) sets[place] = kept;
      }
    }
  }
  return [...new Set(sets)];
}

function stratumOf(cells: ContrastCell[]): Stratum {
  const [first, ...others] = cells;
  const complete = [...(first?.values.keys() ?? [])].filter((key) => others.every(({ values }) => values.has(key)));
  const weights = cells.map(({ weight }) => weight);
  const columns = cells.map(({ values }) =>
    presentNumbers(
      "values",
      complete.map((key) => values.get(key) ?? null),
    ),
  );
  const own = complete.map((_, row) => columns.reduce((all, column, i) => all + at(weights, i) * at(column, row), 0));
  const magnitude = sum(columns.map((column, i) => Math.abs(at(weights, i)) * largestMagnitude(column)));
  return { weights, columns, own, squares: own.length > 0 ? sumOfSquares(own, magnitude * cells.length) : 0 };
}

/**
 * Two more respondents whose answers are tosses of a coin: one success and one failure in each cell. That is Agresti
 * and Caffo's (2000) adjustment for independent cells, and Agresti and Min's (2005) for a pair.
 */
function adjustedShare({ weights, own }: Stratum): { mean: number; variance: number } {
  const n = own.length + 2;
  const tossed = sum(weights) / 2;
  const tossedSquare = tossed ** 2 + sum(weights.map((weight) => weight ** 2)) / 4;
  const mean = (sum(own) + 2 * tossed) / n;
  return { mean, variance: ((sum(own.map((value) => value ** 2)) + 2 * tossedSquare) / n - mean ** 2) / n };
}

/** A weighted sum of cell means, with Welch and Satterthwaite's standard error. Of two cells it is Welch's test. */
export function contrast({ cells, shares = false }: ContrastInput): Contrast {
  for (const { weight } of cells) if (!Number.isFinite(weight)) refuse("Each weight", "a finite number", weight);
  const fixed = cells.filter((cell) => cell.fixed).map((cell) => stratumOf([cell]));
  const strata = pairedSets(cells.filter((cell) => !cell.fixed)).map(stratumOf);
  const all = [...fixed, ...strata];
  const none = {
    n: sum(all.map(({ own }) => own.length)),
    estimate: null,
    ciLow: null,
    ciHigh: null,
    p: null,
    d: null,
  };
  if (all.length === 0 || all.some(({ own }) => own.length === 0)) return none;

  const meansOf = (some: Stratum[]) => some.map(({ own }) => average(own));
  // Thirds do not add up to 0 in binary, and a sign made of rounding would pass for an effect.
  const size = sum(all.flatMap(({ weights, columns }) => columns.map((c, i) => Math.abs(at(weights, i) * average(c)))));
  const total = sum(meansOf(all));
  const estimate = Math.abs(total) <= 4 * cells.length * Number.EPSILON * size ? 0 : total;
  if (strata.some(({ own }) => own.length < 2)) return { ...none, estimate };

  const columns = strata.flatMap((stratum) => stratum.columns);
  const pooled = sum(columns.map((column) => sumOfSquares(column))) / sum(columns.map(({ length }) => length - 1));
  const d = pooled > 0 ? estimate / Math.sqrt(pooled) : null;
  const varies = strata.some(({ squares }) => squares > 0);
  const around = (centre: number, margin: number, p: number | null) => ({
    ...none,
    ...{ estimate, ciLow: centre - margin, ciHigh: centre + margin, p, d },
  });
  if (shares && strata.length > 0) {
    const adjusted = strata.map(adjustedShare);
    const centre = sum([...meansOf(fixed), ...adjusted.map(({ mean }) => mean)]);
    const error = Math.sqrt(sum(adjusted.map(({ variance }) => variance)));
    return around(centre, NORMAL_QUANTILE * error, varies ? normalTwoSided(centre / error) : null);
  }
  if (!varies) return around(estimate, 0, null);

  const parts = strata.map(({ own: { length }, squares }) => ({ df: length - 1, of: squares / (length - 1) / length }));
  const variance = sum(parts.map(({ of }) => of));
  const df = 1 / sum(parts.map((part) => (part.of / variance) ** 2 / part.df));
  const error = Math.sqrt(variance);
  return around(estimate, tMargin(error, df, LEVEL), tTwoSided({ t: estimate / error, df }).p);
}

/** Fisher's 95% interval of a correlation. It needs four pairs. */
export function fisherInterval({ r, n }: { r: number | null; n: number }): Pick<Contrast, "ciLow" | "ciHigh"> {
  if (r === null || n < 4) return { ciLow: null, ciHigh: null };
  const margin = NORMAL_QUANTILE / Math.sqrt(n - 3);
  return { ciLow: Math.tanh(Math.atanh(r) - margin), ciHigh: Math.tanh(Math.atanh(r) + margin) };
}
