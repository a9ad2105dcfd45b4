import { difference, estimateOf } from "../../stats/estimate/estimate.js";
import { infer } from "../../stats/estimate/inference.js";
import { sum } from "../../stats/index.js";
import type { ModelSample, Samples } from "../samples.js";
import { cellMeans, type MeanCell } from "./cell-means.js";

export const MODEL_VARIANCE =
  "The interval allows for the sampling of participants and, where a model samples its answers, for its variance over repeats (Welch). One answer from such a model gives no interval.";

/** The strength of the prior that a model's answers vary as much as people's, in degrees of freedom. */
const ASSUMED_DRAWS = 4;

/**
 * For each cell, the model's mean minus the participants', as independent samples. A few repeats often agree by chance,
 * so the model's variance is floored at an estimate pooled over all cells.
 */
export function flooredGaps({ people }: Samples, model: ModelSample, cells: MeanCell[], level: number) {
  const pairs = cells.map((cell) => ({ own: cellMeans(model, [cell])?.[0], theirs: cellMeans(people, [cell])?.[0] }));
  const parts = pairs.flatMap(({ own, theirs }) =>
    own && own.sd !== null && theirs?.sd ? { df: own.df, ratio: (own.sd / theirs.sd) ** 2 } : [],
  );
  const usual =
    (sum(parts.map(({ df, ratio }) => df * ratio)) + ASSUMED_DRAWS) / (sum(parts.map(({ df }) => df)) + ASSUMED_DRAWS);
  return pairs.map(({ own, theirs }) => {
    if (!own || !theirs) return { difference: null, ci_low: null, ci_high: null };
    const least = (usual * (theirs.sd ?? 0) ** 2) / own.units.length;
    const variance = model.sampled ? Math.max(own.variance, least) : 0;
    const kind = model.sampled ? own.kind : "fixed";
    const apart = { ...own, variance, kind, units: own.units.map((unit) => unit + 2 ** 30) };
    const { estimate, ciLow, ciHigh } = infer(difference(estimateOf(apart), estimateOf(theirs)), level);
    return { difference: estimate, ci_low: ciLow, ci_high: ciHigh };
  });
}
