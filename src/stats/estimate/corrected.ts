import { sum } from "../moments.js";
import { pooledSdOf } from "./contrast.js";
import type { Estimate } from "./estimate.js";
import { difference, estimateOf } from "./estimate.js";
import { varianceOf } from "./inference.js";
import type { Mean } from "./means.js";
import { pairedSets } from "./observations.js";

export interface Corrected {
  estimate: Estimate;
  /** How far the predictions are used, from 0 to 1. */
  lambda: number;
}

/** The variance that two means would have between them if their values had one SD, which is steadier than their own. */
function pooledVariance(means: Mean[]): number {
  const perUnitOfSpread = means.map(({ sd, variance, units }) => (sd ? variance / sd ** 2 : 1 / units.length));
  return (pooledSdOf(means) ?? 0) ** 2 * sum(perUnitOfSpread);
}

/**
 * Prediction-powered inference (PPI++: Angelopoulos, Duchi & Zrnic, 2023, arXiv:2311.01453). `predicted` is the mean
 * prediction for the units behind `measured`, and `further` that for other units of the same population, or for all of
 * it. They differ by 0 on average, so adding a part of their difference adds no bias, and λ is the part that gives the
 * least variance.
 */
export function corrected(measured: Mean, predicted: Mean, further: Mean): Corrected {
  const shifted = (lambda: number): Estimate =>
    new Map([
      [measured, 1],
      [predicted, -lambda],
      [further, lambda],
    ]);
  const isApart = pairedSets([predicted, further], ({ units }) => units).length > 1;
  const variance = isApart
    ? pooledVariance([predicted, further])
    : varianceOf(difference(estimateOf(predicted), estimateOf(further)));
  const covariance = (varianceOf(shifted(-1)) - varianceOf(shifted(1))) / 4;
  const isKnown = variance > 0 && predicted.variance > 0 && further.df > 0;
  const lambda = isKnown ? Math.min(1, Math.max(0, covariance / variance)) : 0;
  return { estimate: lambda > 0 ? shifted(lambda) : estimateOf(measured), lambda };
}
