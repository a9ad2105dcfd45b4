import type { Estimate } from "./estimate.js";
import { combine } from "./estimate.js";
import { varianceOf } from "./inference.js";

export interface Corrected {
  estimate: Estimate;
  /** How far the predictions are used, from 0 to 1. */
  lambda: number;
}

/**
 * Prediction-powered inference (PPI++: Angelopoulos, Duchi & Zrnic, 2023, arXiv:2311.01453). `shift` is the mean
 * prediction for further units minus that for the units behind `measured`. It is 0 on average, so adding any part of
 * it leaves the estimate unbiased, and λ is the part that gives the least variance.
 */
export function corrected(measured: Estimate, shift: Estimate): Corrected {
  const shifted = (lambda: number) =>
    combine([
      [measured, 1],
      [shift, lambda],
    ]);
  const variance = varianceOf(shift);
  const covariance = (varianceOf(shifted(1)) - varianceOf(shifted(-1))) / 4;
  const isKnown = variance > 0 && [...shift.keys()].every(({ df }) => df > 0);
  const lambda = isKnown ? Math.min(1, Math.max(0, -covariance / variance)) : 0;
  return { estimate: lambda > 0 ? shifted(lambda) : measured, lambda };
}
