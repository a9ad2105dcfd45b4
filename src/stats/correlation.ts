import { tTwoSided } from "./distributions.js";
import { at, completePairs, numberAt, type Values } from "./input.js";
import { deviations, largestMagnitude, sum, sumOfSquares } from "./moments.js";
import { rankWithin } from "./ranks.js";

/** `r` is null if either variable is constant. `p` is null then too, and with fewer than three pairs. */
export interface Correlation {
  n: number;
  r: number | null;
  p: number | null;
}

/** Product-moment correlation of complete pairs, with p from t on n - 2 degrees of freedom. */
export function correlate(x: readonly number[], y: readonly number[]): Correlation {
  const n = x.length;
  const squaresX = sumOfSquares(x);
  const squaresY = sumOfSquares(y);
  if (squaresX === 0 || squaresY === 0) return { n, r: null, p: null };
  const dx = deviations(x);
  const dy = deviations(y);
  const slope = sum(dx.map((value, i) => value * at(dy, i))) / squaresX;
  if (n < 3) return { n, r: Math.sign(slope), p: null };
  // t is computed from the residuals, because 1 - r² loses precision as r nears 1.
  const unexplained = sumOfSquares(
    dy.map((value, i) => value - slope * at(dx, i)),
    largestMagnitude(y) + Math.abs(slope) * largestMagnitude(x),
  );
  if (unexplained === 0) return { n, r: Math.sign(slope), p: 0 };
  const r = Math.max(-1, Math.min(1, slope * Math.sqrt(squaresX / squaresY)));
  const t = slope * Math.sqrt((squaresX / unexplained) * (n - 2));
  return { n, r, p: tTwoSided({ t, df: n - 2 }).p };
}

export function pearson(input: { x: Values; y: Values }): Correlation {
  const { x, y } = completePairs(input, numberAt);
  return correlate(x, y);
}

/** Pearson's correlation of ranks. Incomplete pairs are dropped before ranking. */
export function spearman(input: { x: Values; y: Values }): { n: number; rho: number | null; p: number | null } {
  const { x, y } = completePairs(input, numberAt);
  const { n, r, p } = correlate(x.map(rankWithin(x)), y.map(rankWithin(y)));
  return { n, rho: r, p };
}

const NORMAL_QUANTILE = 1.959963984540054;

/** Fisher's 95% interval of a correlation. It needs four pairs. */
export function fisherInterval({ r, n }: { r: number | null; n: number }): Record<"ciLow" | "ciHigh", number | null> {
  if (r === null || n < 4) return { ciLow: null, ciHigh: null };
  const margin = NORMAL_QUANTILE / Math.sqrt(n - 3);
  return { ciLow: Math.tanh(Math.atanh(r) - margin), ciHigh: Math.tanh(Math.atanh(r) + margin) };
}
