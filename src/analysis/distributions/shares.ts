import { memoized } from "../../base/memoized.js";
import { entryOf } from "../../base/record.js";
import { mean, sum } from "../../stats/index.js";
import type { ModelRespondent } from "../dataset.js";
import type { Subset } from "../frame/frame.js";
import type { ClosedItem } from "../items/tables.js";
import { countAnswers } from "../items/tables.js";
import { LEAST_PEOPLE } from "../sae/reference.js";
import type { ModelSample, Samples } from "../samples.js";

/** Repeated answers estimate a model's distribution only if there are this many, sampled at temperature 1. */
const LEAST_REPEATS = 20;
const SAMPLING_TEMPERATURE = 1;

export const NEEDED = `stated shares, log-probabilities, ${LEAST_PEOPLE} or more personas, twins or imported rows, or at least ${LEAST_REPEATS} answers at temperature ${SAMPLING_TEMPERATURE}`;

/** How one item's answers are spread in one condition. */
export interface Distribution {
  basis: "people" | "published" | "samples" | "logprobs" | "stated";
  /** For each answer option: a count, weight or probability. */
  counts: number[];
  /** Kish's effective number of answers. Null for probabilities, and where a publication gives none. */
  n: number | null;
  weighted: boolean;
  /** The share that fell on no answer option: other tokens, or stated non-answers. */
  outside: number | null;
}

export function sharesOf({ counts }: Pick<Distribution, "counts">): number[] {
  const total = sum(counts);
  return counts.map((count) => count / total);
}

/** The SD of the answers in scale points, with Bessel's correction for a sample. */
export function spreadOf(distribution: Distribution): number | null {
  const { counts, n, weighted, basis } = distribution;
  if (n !== null && n <= 1) return null;
  const total = sum(counts);
  const centre = sum(counts.map((count, point) => count * point)) / total;
  const lost = n === null ? 0 : weighted || basis === "published" ? total / n : 1;
  return Math.sqrt(sum(counts.map((count, point) => count * (point - centre) ** 2)) / (total - lost));
}

function counted(subset: Subset, closed: ClosedItem, least: number, basis: "people" | "samples") {
  const { counts, totals, effectiveN, weighted } = countAnswers(subset, closed);
  return sum(counts) < least || effectiveN === 0
    ? null
    : { basis, counts: totals, n: effectiveN, weighted, outside: null };
}

export function groupDistribution(subset: Subset, closed: ClosedItem): Distribution | null {
  return counted(subset, closed, LEAST_PEOPLE, "people");
}

/** The participants' answers or, until there are enough of them, the published shares. */
export function peopleDistribution({ study, people }: Samples, closed: ClosedItem): Distribution | null {
  const { published } = study.definition.analysis;
  const shares = entryOf(entryOf(published?.shares, closed.item.id), closed.condition);
  const found = counted(people.subset(closed), closed, shares ? LEAST_PEOPLE : 1, "people");
  if (found || !shares) return found;
  const counts = closed.options.map(({ value }) => entryOf(shares, String(value)) ?? 0);
  return { basis: "published", counts, n: published?.n ?? null, weighted: false, outside: null };
}

const hasProbabilities = memoized(({ rows }: Subset<ModelRespondent>) =>
  rows.some(({ distributions }) => distributions.size > 0),
);

/** A model's distribution of answers to an item: its probabilities if recorded, else counts over `subset`. */
export function modelDistribution(
  model: ModelSample,
  subset: Subset<ModelRespondent>,
  closed: ClosedItem,
): Distribution | null {
  const recorded = (hasProbabilities(subset) ? subset.rows : []).flatMap(({ distributions }, row) => {
    const found = distributions.get(closed.item.id);
    return found ? { ...found, weight: subset.rowWeights?.[row] ?? 1 } : [];
  });
  if (recorded.length === 0) {
    if (model.kind !== "repeats") return counted(subset, closed, LEAST_PEOPLE, "samples");
    return model.setup.temperature === SAMPLING_TEMPERATURE ? counted(subset, closed, LEAST_REPEATS, "samples") : null;
  }
  const isStated = recorded.some((one) => "stated" in one);
  return {
    basis: isStated ? "stated" : "logprobs",
    counts: closed.options.map((_, point) => sum(recorded.map((one) => one.weight * (one.probabilities[point] ?? 0)))),
    n: null,
    weighted: recorded.some(({ weight }) => weight !== 1),
    outside: mean(recorded.map(({ outside }) => outside)),
  };
}
