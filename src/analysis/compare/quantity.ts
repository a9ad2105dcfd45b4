import type { Estimate } from "../../stats/estimate/estimate.js";
import type { Inference } from "../../stats/estimate/inference.js";
import type { Mean } from "../../stats/estimate/means.js";
import type { Sample } from "../samples.js";

/** What one sample gives for a quantity. */
export interface Estimated {
  estimate: Estimate;
  /** The means of the cells involved, whose SDs give d. */
  means: Mean[];
  /** How many answers a respondent adds on average, if that can differ between samples. The variance floor needs it. */
  answersEach?: number;
  /** It sums up many outcomes, so its variance floor rests on its own variance, not on the model's usual one. */
  poolsOutcomes?: boolean;
  /** The ids of the covariates used. */
  adjustedFor?: string[];
}

/** Why a sample gives no number, as a phrase that follows "because". */
export interface Obstacle {
  reason: string;
}

/** What to estimate, in the same way in every sample. It gives null for a sample that has no answer to it at all. */
export type Quantity = (sample: Sample) => Estimated | Obstacle | null;

export const EMPTY_CELL: Obstacle = { reason: "a cell has no answer" };
export const TOO_FEW: Obstacle = { reason: "there are too few respondents to tell how answers vary" };
export const ONE_DRAW: Obstacle = {
  reason: "the model saw random values or orders, and one respondent cannot tell their effect from the condition's",
};
export const OUTWEIGHED: Obstacle = {
  reason: "the weights are so unequal that a cell counts as under two respondents",
};
export const NO_VARIATION: Obstacle = { reason: "the answers do not vary" };

export function isEstimated(found: Estimated | Obstacle | null): found is Estimated {
  return found !== null && "estimate" in found;
}

/** Why an estimate has no interval, or null if it has one. */
export function reasonFor({ se, isOutweighed }: Inference): string | null {
  if (isOutweighed) return OUTWEIGHED.reason;
  return se === null ? TOO_FEW.reason : se === 0 ? NO_VARIATION.reason : null;
}
