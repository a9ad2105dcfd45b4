import { type Compared, compare } from "../compare/compare.js";
import type { Sample, Samples } from "../samples.js";
import type { Slice } from "./design.js";
import type { ChoiceQuantity } from "./design-mean.js";

/** One sample's result for a measure. `gap` is its difference from the people, if both cover the whole design. */
export interface ChoiceEstimate extends Pick<Compared, "unweighted" | "gap" | "unweightedGap"> {
  mean: number | null;
  se: number | null;
  low: number | null;
  high: number | null;
  /** How many participants, personas or repeats have any data. */
  samples: number;
  complete: boolean;
}

const NO_GAP = { gap: null, unweightedGap: null };

export const NO_ESTIMATE: ChoiceEstimate = {
  ...{ mean: null, se: null, low: null, high: null, samples: 0, complete: false, unweighted: null },
  ...NO_GAP,
};

/** Estimates a measure in all samples at once, since a model's interval depends on how much people vary. */
export function estimatesOf(
  samples: Samples,
  quantity: ChoiceQuantity,
  { gaps = false } = {},
): Map<Sample, ChoiceEstimate> {
  const complete = new Set<Sample>();
  const results = compare(
    samples,
    (sample) => {
      const found = quantity(sample);
      if (found?.complete) complete.add(sample);
      return found;
    },
    { gaps },
  );
  return new Map(
    results.map(({ model, own, unweighted, gap, unweightedGap }) => {
      const sample = model ?? samples.people;
      if (!own) return [sample, NO_ESTIMATE];
      const { estimate: mean, se, ciLow: low, ciHigh: high, n } = own;
      const beside = complete.has(sample) && complete.has(samples.people) ? { gap, unweightedGap } : NO_GAP;
      return [sample, { mean, se, low, high, samples: n, complete: complete.has(sample), unweighted, ...beside }];
    }),
  );
}

/**
 * Gives a function that looks up a sample's estimate of the measure named by `key`, which it computes only once. Only
 * measures of the whole design get a gap.
 */
export function estimator(samples: Samples) {
  const known = new Map<string, Map<Sample, ChoiceEstimate>>();
  return (sample: Sample, key: string, slice: Slice, quantity: () => ChoiceQuantity): ChoiceEstimate => {
    const name = `${key}\n${slice.dimension ?? ""}\n${slice.balance ?? ""}`;
    const estimates =
      known.get(name) ?? estimatesOf(samples, quantity(), { gaps: slice.dimension === null && slice.balance === null });
    known.set(name, estimates);
    return estimates.get(sample) ?? NO_ESTIMATE;
  };
}
