import { pooledSdOf } from "../../stats/estimate/contrast.js";
import { difference, pointEstimate } from "../../stats/estimate/estimate.js";
import type { Inference } from "../../stats/estimate/inference.js";
import { infer } from "../../stats/estimate/inference.js";
import type { ModelSample, Sample, Samples } from "../samples.js";
import type { MeanCell } from "./cell-means.js";
import { contrastOf } from "./cell-means.js";
import type { Margin } from "./margins.js";
import type { Estimated, Quantity } from "./quantity.js";
import { isEstimated, ONE_DRAW, reasonFor } from "./quantity.js";
import { floored } from "./variance-floor.js";
import type { Verdict } from "./verdict.js";
import { marginFor, verdictOf } from "./verdict.js";

/** One sample's result and, for a model, how it stands to the people's. */
export interface Compared {
  /** Null for the people. */
  model: ModelSample | null;
  /** Null if the sample gives no number. */
  own: Inference | null;
  /** Why there is no estimate or no interval. */
  reason: string | null;
  /** The estimate without weights, if the sample has any. */
  unweighted: number | null;
  adjustedFor: string[];
  /** The estimate over the pooled SD of its cells, and over that of the people's cells. */
  d: number | null;
  dPeople: number | null;
  /** The model's estimate minus the people's, and the same without the weights of either. */
  gap: Inference | null;
  unweightedGap: number | null;
  margin: number | null;
  verdict: Verdict | null;
}

/** A sample whose SD is under this share of the people's has no d, which would be in the hundreds. */
const LEAST_SD_RATIO = 0.1;

const ALONE = { gap: null, unweightedGap: null, margin: null, verdict: null };
const NO_NUMBER = { own: null, unweighted: null, adjustedFor: [], d: null, dPeople: null, ...ALONE };
const NO_INTERVAL = { se: null, df: null, ciLow: null, ciHigh: null, p: null };

/**
 * Estimates a quantity among the people and then in each model, leaving out the samples that have no answer to it.
 * Weights, pairing, the variance floor, margins and verdicts are applied here, and nowhere else. A long table that prints
 * no gap saves their time with `gaps: false`.
 */
export function compare(
  samples: Samples,
  quantity: Quantity,
  { margin = null, level = 0.95, gaps = true }: { margin?: Margin | null; level?: number; gaps?: boolean } = {},
): Compared[] {
  const found = quantity(samples.people);
  const ofPeople = isEstimated(found) ? found : null;
  const peopleSd = ofPeople && pooledSdOf(ofPeople.means);

  function alone(sample: Sample, { estimate, means, adjustedFor = [] }: Estimated) {
    const own = infer(estimate, level);
    const plain = sample.unweighted && quantity(sample.unweighted);
    const sd = own.se === null ? null : pooledSdOf(means);
    return {
      ...{ own, adjustedFor, ...ALONE },
      reason: own.se === null && sample.drawn.size > 0 ? ONE_DRAW.reason : reasonFor(own),
      unweighted: isEstimated(plain) ? pointEstimate(plain.estimate) : null,
      d: sd && sd >= LEAST_SD_RATIO * (peopleSd ?? 0) ? own.estimate / sd : null,
      dPeople: peopleSd && own.estimate / peopleSd,
    };
  }

  const people = ofPeople && alone(samples.people, ofPeople);
  const used = people && marginFor(people.own, margin);
  const models = samples.models.flatMap((model): Compared | [] => {
    const estimated = quantity(model);
    if (!isEstimated(estimated)) return estimated ? { ...NO_NUMBER, ...estimated, model } : [];
    if (!ofPeople || !people) return { ...alone(model, estimated), model };
    const estimate = floored(samples, model, estimated, ofPeople);
    const result = alone(model, { ...estimated, estimate });
    if (!gaps) return { ...result, model };
    // A few people who happen to agree are no fixed standard, so without their interval the gap has none.
    const gap = { ...infer(difference(estimate, ofPeople.estimate), level), ...(!people.own.se && NO_INTERVAL) };
    const unweightedGap =
      result.unweighted === null && people.unweighted === null
        ? null
        : (result.unweighted ?? result.own.estimate) - (people.unweighted ?? people.own.estimate);
    return {
      ...result,
      model,
      gap,
      unweightedGap,
      margin: used,
      verdict: verdictOf(people.own, result.own, gap, used),
    };
  });
  const first = people ?? (found && !isEstimated(found) && { ...NO_NUMBER, ...found });
  return first ? [{ ...first, model: null }, ...models] : models;
}

/** Compares each model with the people on each of several means, and gives a model's results together. */
export function compareMeans<Cell extends MeanCell>(samples: Samples, cells: Cell[], level: number) {
  const found = cells.map(
    (cell) => new Map(compare(samples, contrastOf([{ ...cell, weight: 1 }]), { level }).map((one) => [one.model, one])),
  );
  return (model: ModelSample) =>
    cells.map((cell, place) => ({ cell, people: found[place]?.get(null), ofModel: found[place]?.get(model) }));
}
