import { Matrix } from "ml-matrix";
import { fUpperTail } from "../distributions.js";
import { sum } from "../moments.js";
import { isOutweighed } from "./effective-size.js";
import { squaresOf } from "./estimate.js";
import type { Fit, Hypothesis } from "./least-squares.js";
import { mahalanobis } from "./least-squares.js";

export interface TermTest {
  f: number;
  df1: number;
  df2: number;
  p: number;
  partialEtaSquared: number;
  /** Greenhouse and Geisser's (1959), by which both df have been multiplied. Null if sphericity is not at issue. */
  epsilon: number | null;
}

function crossProducts(columns: Float64Array[]): Matrix {
  const product = (first: Float64Array, second: Float64Array) => {
    let total = 0;
    for (let row = 0; row < first.length; row++) total += (first[row] as number) * (second[row] as number);
    return total;
  };
  return new Matrix(columns.map((first) => columns.map((second) => product(first, second))));
}

/** The mean square of the residuals. Null if there are no degrees of freedom for it. */
export function residualVariance(fits: Fit[]): number | null {
  const df = sum(fits.map(({ residualDf }) => residualDf));
  return df > 0 ? sum(fits.map(({ residuals }) => squaresOf(residuals))) / df : null;
}

/**
 * The classical F test of some hypotheses. A term within subjects has a fit for each of its orthonormal contrasts,
 * all on the same rows and predictors, as in `car::Anova` with `idata`. Null if the error variance is 0 or unknown.
 */
export function classicalTest(fits: Fit[], hypotheses: Hypothesis[], leastVariance = 0): TermTest | null {
  const own = residualVariance(fits);
  const variance = own === null ? 0 : Math.max(own, leastVariance);
  if (variance === 0) return null;
  const [df1, df2] = [hypotheses.length * fits.length, sum(fits.map(({ residualDf }) => residualDf))];
  const f = sum(fits.map((fit) => fit.sumOfSquares(hypotheses))) / df1 / variance;
  const errors = fits.length > 1 && own ? crossProducts(fits.map(({ residuals }) => residuals)) : null;
  const epsilon = errors && errors.trace() ** 2 / (fits.length * Matrix.mul(errors, errors).sum());
  const corrected = { df1: df1 * (epsilon ?? 1), df2: df2 * (epsilon ?? 1) };
  const { p } = fUpperTail({ F: f, ...corrected });
  return { f, ...corrected, p, partialEtaSquared: (f * df1) / (f * df1 + df2), epsilon };
}

/** One hypothesis that leans on each cell as much as these do together, whichever contrasts were chosen to span them. */
function jointly(hypotheses: Hypothesis[]): Hypothesis {
  return (hypotheses[0] ?? []).map((term, place) => ({
    ...term,
    weight: Math.hypot(...hypotheses.map((hypothesis) => hypothesis[place]?.weight ?? 0)),
  }));
}

/** The same hypotheses tested on their robust covariances, since survey weights make the classical test invalid. */
export function waldTest(fits: Fit[], hypotheses: Hypothesis[]): TermTest | "outweighed" | null {
  const classical = classicalTest(fits, hypotheses);
  const statistics = fits.flatMap((fit) => hypotheses.flatMap((hypothesis) => fit.contrast(hypothesis) ?? []));
  const df1 = statistics.length;
  const df2 = statistics.some(({ df }) => df === 0) ? 0 : (fits[0]?.contrast(jointly(hypotheses))?.df ?? 0);
  if (isOutweighed(df2)) return "outweighed";
  if (!classical || df2 === 0) return null;
  const values = statistics.map(({ value }) => value);
  const wald = mahalanobis(values, crossProducts(statistics.map(({ influence }) => influence)));
  if (wald === null) return null;
  return { ...classical, f: wald / df1, df1, df2, ...fUpperTail({ F: wald / df1, df1, df2 }), epsilon: null };
}
