import { memoized } from "../../base/memoized.js";
import { combine, estimateOf, SHARE_RANGE } from "../../stats/estimate/estimate.js";
import { unitCount } from "../../stats/estimate/inference.js";
import { type Mean, meanOf, rareShareVariance } from "../../stats/estimate/means.js";
import { completeCases, type Observations, observationsOf, quantiles } from "../../stats/estimate/observations.js";
import { at } from "../../stats/input.js";
import { sum } from "../../stats/moments.js";
import { type Selection, selectionKey } from "../frame/frame.js";
import type { Measure } from "../frame/measures.js";
import { scoreMeasure } from "../frame/measures.js";
import { isSampledIn, type Sample, type ScoreCell } from "../samples.js";
import type { Quantity } from "./quantity.js";
import { EMPTY_CELL } from "./quantity.js";

/** A measure's mean among some respondents. */
export interface MeanCell extends Selection {
  measure: Measure;
}

/** A cell's mean with its weight in a contrast. */
export interface Term extends MeanCell {
  weight: number;
}

const knownObservations = memoized((_: Measure) => memoized((_: Sample) => new Map<string, Observations>()));

/** A cell's values with their units and weights. They are kept for as long as the measure is. */
export function observe(sample: Sample, cell: MeanCell): Observations {
  const [known, key] = [knownObservations(cell.measure)(sample), selectionKey(cell)];
  const subset = sample.subset(cell);
  const { units, weights } = subset;
  const found = known.get(key) ?? observationsOf({ values: cell.measure.column(subset), units, weights });
  known.set(key, found);
  return found;
}

/** Whether the sample would give these values again: nothing random could have changed them, and they all agree. */
export function isFixed(sample: Sample, { values }: Observations, cell?: MeanCell): boolean {
  return !isSampledIn(sample, cell?.measure, cell?.condition) && values.every((value) => value === values[0]);
}

function kindOf(sample: Sample, cell: MeanCell, observed: Observations): Mean["kind"] {
  // A cell that pools conditions always has sampling error, since it mixes them at random.
  if (cell.condition !== null && isFixed(sample, observed, cell)) return "fixed";
  // Adding a success and a failure presumes that all count the same, so a weighted share is a mean like any other.
  return cell.measure.isShare && !observed.weights ? "share" : "sampled";
}

/** In a cell that pools conditions, a repeat is one unit, since conditions with the same prompt share its reply. */
function clustered(sample: Sample, cell: MeanCell, observed: Observations): Observations {
  if (cell.condition !== null || sample.kind !== "repeats") return observed;
  const { units, clusters } = sample.subset(cell);
  const clusterOf = new Map(Array.from(units, (unit, place) => [unit, at(clusters, place)]));
  return observationsOf({ ...observed, units: observed.units.map((unit) => clusterOf.get(unit) ?? unit) });
}

function meanIn(sample: Sample, cell: MeanCell, observed: Observations): Mean {
  const mean = meanOf([clustered(sample, cell, observed)], kindOf(sample, cell, observed));
  if (!cell.measure.isShare || mean.kind === "fixed") return mean;
  const leastVariance = rareShareVariance(mean.value, observed);
  const variance = Math.max(mean.variance, observed.weights ? leastVariance : 0);
  return { ...mean, leastVariance, variance, range: SHARE_RANGE };
}

const knownMeans = new WeakMap<Observations, Mean>();

/** The cells' means. Where cells share respondents, only those in all of them count. Null if a cell is empty. */
export function cellMeans(sample: Sample, cells: readonly MeanCell[]): Mean[] | null {
  const observed = completeCases(cells.map((cell) => observe(sample, cell)));
  if (observed.some(({ values }) => values.length === 0)) return null;
  return cells.map((cell, place) => {
    const own = observed[place] as Observations;
    const mean = knownMeans.get(own) ?? meanIn(sample, cell, own);
    knownMeans.set(own, mean);
    return mean;
  });
}

/** A weighted sum of cell means. A single term with the weight 1 is a mean. */
export function contrastOf(terms: readonly Term[]): Quantity {
  return (sample) => {
    const means = cellMeans(sample, terms);
    if (!means) return terms.some((term) => observe(sample, term).values.length > 0) ? EMPTY_CELL : null;
    const estimate = combine(means.map((mean, place) => [estimateOf(mean), terms[place]?.weight ?? 0]));
    if (terms[0]?.condition !== null) return { estimate, means };
    const answers = sum(terms.map((term) => observe(sample, term).values.length));
    return { estimate, means, answersEach: answers / unitCount(estimate) };
  };
}

export function observeScore(sample: Sample, { score, condition }: ScoreCell): Observations {
  return observe(sample, { measure: scoreMeasure(score), condition });
}

export function quantilesOf(sample: Sample, cell: ScoreCell, shares: number[]): (number | null)[] {
  return quantiles(observeScore(sample, cell), shares);
}

export function medianOf(sample: Sample, cell: ScoreCell): number | null {
  return quantilesOf(sample, cell, [0.5])[0] ?? null;
}
