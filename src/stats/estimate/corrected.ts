import { sum } from "../moments.js";
import { pooledSdOf } from "./contrast.js";
import type { Estimate } from "./estimate.js";
import { difference, estimateOf, rangeOf } from "./estimate.js";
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
  const isKnown = variance > 0 && predicted.variance > 0 && Math.min(measured.df, predicted.df, further.df) >= 1;
  // λ stops where it would carry a proportion past 0 or 1.
  const [shift, [low, high]] = [further.value - predicted.value, rangeOf(estimateOf(measured))];
  const most = shift === 0 ? 1 : Math.min(1, ((shift > 0 ? high : low) - measured.value) / shift);
  const lambda = isKnown ? Math.max(0, Math.min(most, covariance / variance)) : 0;
  return { estimate: lambda > 0 ? shifted(lambda) : estimateOf(measured), lambda };
}
