import { presentNumbers, refuse } from "../input.js";
import { sum } from "../moments.js";
import { infer } from "./inference.js";
import { type Mean, meanOf } from "./means.js";
import { completeCases, observationsOf } from "./observations.js";

export interface ContrastCell {
  weight: number;
  /** A value for each respondent. Cells that share a respondent are paired. */
  values: ReadonlyMap<unknown, number>;
  /** The values are not sampled (a model would repeat them exactly), so they add no uncertainty. */
  fixed?: boolean;
}

export interface ContrastInput {
  cells: readonly ContrastCell[];
  /** Set if the values run from 0 to 1 and their means are proportions, which get an adjusted interval. */
  shares?: boolean;
}

/** A contrast with its 95% interval, which is null if a sampled group has one respondent, or nothing varies. */
export interface Contrast {
  n: number;
  estimate: number | null;
  ciLow: number | null;
  ciHigh: number | null;
  p: number | null;
  /** The estimate over the pooled SD of the cells. */
  d: number | null;
}

/** The SD within the sampled cells, pooled as for Cohen's d. Null if it is unknown or 0. */
export function pooledSdOf(means: readonly Mean[]): number | null {
  const known = means.filter(({ kind, sd }) => kind !== "fixed" && sd !== null);
  const squares = sum(known.map(({ sd, units }) => (sd ?? 0) ** 2 * (units.length - 1)));
  return squares > 0 ? Math.sqrt(squares / sum(known.map(({ units }) => units.length - 1))) : null;
}

/** A weighted sum of cell means, with Welch and Satterthwaite's standard error. Of two cells it is Welch's test. */
export function contrast({ cells, shares = false }: ContrastInput): Contrast {
  const numbers = new Map<unknown, number>();
  const numberOf = (key: unknown) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const observed = completeCases(
    cells.map(({ values, fixed }) =>
      observationsOf({
        values: Float64Array.from(presentNumbers("values", [...values.values()])),
        units: Int32Array.from(values.keys(), (key) => numberOf(fixed ? Symbol() : key)),
        weights: null,
      }),
    ),
  );
  if (cells.length === 0 || observed.some(({ values }) => values.length === 0))
    return { n: numbers.size, estimate: null, ciLow: null, ciHigh: null, p: null, d: null };
  const terms = new Map(
    cells.map(({ weight, fixed }, place) => [
      meanOf(observed.slice(place, place + 1), fixed ? "fixed" : shares ? "share" : "sampled"),
      Number.isFinite(weight) ? weight : refuse("A weight", "finite", weight),
    ]),
  );
  const { n, estimate, se, ciLow, ciHigh, p } = infer(terms);
  const sd = se === null ? null : pooledSdOf([...terms.keys()]);
  return { n, estimate, ciLow, ciHigh, p, d: sd && estimate / sd };
}
