import { memoized } from "../../base/memoized.js";
import { quantileOfSorted } from "../../stats/descriptives.js";
import type { Estimate } from "../../stats/estimate/estimate.js";
import { combine, estimateOf } from "../../stats/estimate/estimate.js";
import { type Mean, meanOf } from "../../stats/estimate/means.js";
import { completeCases, type Observations, observationsOf } from "../../stats/estimate/observations.js";
import { type Selection, selectionKey } from "../frame/frame.js";
import type { Measure } from "../frame/measures.js";
import { scoreMeasure } from "../frame/measures.js";
import type { Sample, ScoreCell } from "../samples.js";

/** A measure's mean among some respondents. */
export interface MeanCell extends Selection {
  measure: Measure;
}

/** A cell's mean with its weight in a contrast. */
export interface Term extends MeanCell {
  weight: number;
}

/** What one sample gives for a quantity. */
export interface Estimated {
  estimate: Estimate;
  /** The means of the cells involved, whose SDs give d. */
  means: Mean[];
  cells?: [Observations, number, Mean["kind"]][];
}

/** What to estimate, in the same way in every sample. It gives null for a sample that has no answer in some cell. */
export type Quantity = (sample: Sample) => Estimated | null;

const knownObservations = memoized((_: Measure) => memoized((_: Sample) => new Map<string, Observations>()));

/** A cell's values with their units and weights. They are kept for as long as the measure is. */
export function observe(sample: Sample, cell: MeanCell): Observations {
  const [known, key] = [knownObservations(cell.measure)(sample), selectionKey(cell)];
  const subset = sample.subset(cell);
  const { units } = subset;
  const found = known.get(key) ?? observationsOf({ values: cell.measure.column(subset), units, weights: null });
  known.set(key, found);
  return found;
}

function kindOf(sample: Sample, { measure, condition }: MeanCell, { values }: Observations): Mean["kind"] {
  // A cell that pools conditions always has sampling error, since it mixes them at random.
  if (!sample.sampled && condition !== null && values.every((value) => value === values[0])) return "fixed";
  return measure.isShare ? "share" : "sampled";
}

const knownMeans = new WeakMap<Observations, Mean>();

/** The cells' means. Where cells share respondents, only those in all of them count. Null if a cell is empty. */
export function cellMeans(sample: Sample, cells: readonly MeanCell[]): Mean[] | null {
  const observed = completeCases(cells.map((cell) => observe(sample, cell)));
  if (observed.some(({ values }) => values.length === 0)) return null;
  return cells.map((cell, place) => {
    const own = observed[place] as Observations;
    const mean = knownMeans.get(own) ?? meanOf([own], kindOf(sample, cell, own));
    knownMeans.set(own, mean);
    return mean;
  });
}

/** A weighted sum of cell means. A single term with the weight 1 is a mean. */
export function contrastOf(terms: readonly Term[]): Quantity {
  return (sample) => {
    const means = cellMeans(sample, terms);
    if (!means) return null;
    const cells: Estimated["cells"] = terms.map((term, place) => [
      observe(sample, term),
      term.weight,
      means[place]?.kind ?? "sampled",
    ]);
    return {
      estimate: combine(means.map((mean, place) => [estimateOf(mean), terms[place]?.weight ?? 0])),
      means,
      cells,
    };
  };
}

export function quantilesOf(sample: Sample, { score, condition }: ScoreCell, shares: number[]): (number | null)[] {
  const sorted = observe(sample, { measure: scoreMeasure(score), condition }).values.toSorted();
  return shares.map((share) => quantileOfSorted(sorted, share));
}

export function medianOf(sample: Sample, cell: ScoreCell): number | null {
  return quantilesOf(sample, cell, [0.5])[0] ?? null;
}
