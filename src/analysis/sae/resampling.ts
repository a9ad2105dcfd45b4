import { groupBy } from "../../base/group-by.js";
import { seededFill } from "../../base/random.js";
import { WEIGHT_TIE } from "../../stats/estimate/observations.js";
import { quantile, sum } from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { ascendingOrder } from "../../stats/ranks.js";
import { observeScore } from "../compare/cell-means.js";
import type { Subset } from "../frame/frame.js";
import { scoreMeasure } from "../frame/measures.js";
import { isSampledIn, type Sample, type Samples, setupLabel, TIE } from "../samples.js";
import { isThin, type Reference, type ReferenceCell } from "./reference.js";
import type { Candidate } from "./sae.js";

export interface Resamples {
  count: number;
  seed: number;
  /** For each score in each condition, its median in each resample. */
  medians: Map<ReferenceCell, Float64Array>;
}

function sumOfFour(drawn: Float64Array, order: Uint32Array, from: number): number {
  const first = (drawn[order[from] as number] as number) + (drawn[order[from + 1] as number] as number);
  return first + ((drawn[order[from + 2] as number] as number) + (drawn[order[from + 3] as number] as number));
}

/** One score's values, sorted once so that a resample costs one pass, and room for its median in each resample. */
function seriesOf(values: Float64Array, centre: number, count: number) {
  const everyone = ascendingOrder(values);
  const order = everyone.filter((person) => !Number.isNaN(values[person]));
  return { values, order, absent: everyone.subarray(order.length), centre, medians: new Float64Array(count) };
}

type Series = ReturnType<typeof seriesOf>;

/** A resample's median, given each person's weight in it and their sum. Null if nobody drawn has a value. */
function weightedMedian({ values, order, absent }: Series, drawn: Float64Array, total: number): number | null {
  const tie = 2 * WEIGHT_TIE * total;
  let size = total;
  for (const person of absent) size -= drawn[person] ?? 0;
  if (size <= 2 * tie) return null;
  let place = -1;
  let seen = 0;
  // Eight at a time is quicker, as their sum need not wait for the one before.
  for (let next = 0; place + 8 < order.length; place += 8) {
    next += sumOfFour(drawn, order, place + 1) + sumOfFour(drawn, order, place + 5);
    if (2 * next >= size - tie) break;
    seen = next;
  }
  while (2 * seen < size - tie) seen += drawn[order[++place] ?? 0] ?? 0;
  const lower = values[order[place] ?? 0] ?? 0;
  while (2 * seen < size + tie) seen += drawn[order[++place] ?? 0] ?? 0;
  return (lower + (values[order[place] ?? 0] ?? 0)) / 2;
}

/** Draws a person with each uniform number, and sets `drawn` to each person's summed weight. Gives the sum of all. */
function drawPeople(uniform: Float64Array, weights: Float64Array | null, drawn: Float64Array): number {
  drawn.fill(0);
  for (let place = 0; place < uniform.length; place++) {
    const person = ((uniform[place] as number) * drawn.length) | 0;
    drawn[person] = (drawn[person] as number) + 1;
  }
  if (!weights) return uniform.length;
  for (let person = 0; person < drawn.length; person++)
    drawn[person] = (drawn[person] as number) * (weights[person] as number);
  return sum(drawn);
}

/** Draws `count` resamples of `size` people, and sets each series' values to its medians in them. */
function fillMedians(series: Series[], { units, weights }: Subset, size: number, count: number, stream: string) {
  const [fill, uniform, drawn] = [seededFill(stream), new Float64Array(size), new Float64Array(units.length)];
  for (let draw = 0; draw < count; draw++) {
    fill(uniform);
    const total = drawPeople(uniform, weights, drawn);
    for (const one of series) one.medians[draw] = weightedMedian(one, drawn, total) ?? one.centre;
  }
}

/**
 * Bootstrap medians of each score in each condition. A resample draws n - `fewer` respondents in each condition, all
 * with the same chance, and each keeps their survey weight.
 */
function drawMedians(sample: Sample, centres: Map<ReferenceCell, number>, count: number, stream: string, fewer = 0) {
  const medians = new Map<ReferenceCell, Float64Array>();
  for (const [condition, cells] of groupBy([...centres], ([cell]) => cell.condition)) {
    const subset = sample.subset({ condition });
    const series = cells.map(([cell, centre]) => {
      const one = seriesOf(scoreMeasure(cell.score).column(subset), centre, count);
      medians.set(cell, one.medians);
      return one;
    });
    const size = Math.max(0, subset.units.length - fewer);
    // If the same personas answer all conditions, one seed draws the same ones in each.
    fillMedians(series, subset, size, count, sample.within ? stream : `${stream}:${condition}`);
  }
  return medians;
}

/** Resamples participants with replacement within each condition. Null if a score has too few people in one. */
export function resample({ study, people }: Samples, { kind, cells }: Reference): Resamples | null {
  if (kind !== "people" || cells.some((cell) => isThin(people, cell))) return null;
  const { seed, resamples: count } = study.definition.analysis;
  const centres = new Map(cells.map((cell) => [cell, cell.value]));
  return { count, seed, medians: drawMedians(people, centres, count, `resamples:${seed}`) };
}

/** Resampling a model needs this many repeats beyond the first, summed over scores and conditions. */
const LEAST_FURTHER_REPEATS = 4;

/** A model's sum of absolute errors (SAE) against each resample of the people. */
export interface ResampledSae {
  sae: Float64Array;
  /** For each score in each condition, how much resampling adds to the absolute error on average. */
  inflation: number[];
  /** The model's medians, each times its cell's weight, and its sum of absolute errors, without resampling. */
  observed: { medians: number[]; sae: number };
  /** The 95th percentile of the summed distance of resampled from observed medians; 0 for a deterministic model. */
  ownError: number;
  /** The same percentile with the people's sampling error added: the margin of error of the observed sum. */
  margin: number;
}

/**
 * Bootstraps a model's sum of absolute errors. If its answers vary, its n repeats are resampled too, drawing n - 1 so
 * as not to understate their variance (McCarthy & Snowden, 1985). Null if it has too few repeats.
 */
export function resampledSae(
  { count, seed, medians: ofPeople }: Resamples,
  { model, medians }: Candidate,
  cells: ReferenceCell[],
): ResampledSae | null {
  const further = cells.map((cell) => observeScore(model, cell).values.length - 1);
  // Two repeats are too few: in simulations, their 95% bounds covered the true value only 92% of the time.
  const hasTooFew = further.includes(0) || further.every((count) => count < 2) || sum(further) < LEAST_FURTHER_REPEATS;
  const sampled = cells.some(({ score, condition }) => isSampledIn(model, scoreMeasure(score), condition));
  if (sampled && hasTooFew) return null;
  const stream = `repeats:${seed}:${setupLabel(model.setup)}`;
  const ofModel = sampled ? drawMedians(model, medians, count, stream, 1) : null;
  const [sae, ownError, bothErrors] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  const found = { medians: [] as number[], sae: 0 };
  const inflation = cells.map((cell) => {
    const [people, own, observed] = [ofPeople.get(cell), ofModel?.get(cell), medians.get(cell)];
    if (!people || observed === undefined) throw new Error(`${cell.score.id} has no value in ${cell.condition}.`);
    const { weight, value: centre } = cell;
    let total = 0;
    for (let draw = 0; draw < count; draw++) {
      const value = own?.[draw] ?? observed;
      const median = people[draw] ?? 0;
      const error = weight * Math.abs(median - value);
      const moved = weight * Math.abs(value - observed);
      sae[draw] = (sae[draw] ?? 0) + error;
      ownError[draw] = (ownError[draw] ?? 0) + moved;
      bothErrors[draw] = (bothErrors[draw] ?? 0) + moved + weight * Math.abs(median - centre);
      total += error;
    }
    const error = cell.weight * Math.abs(observed - cell.value);
    found.medians.push(cell.weight * observed);
    found.sae += error;
    return total / count - error;
  });
  const percentile = (errors: Float64Array) => quantile(errors, 0.95) ?? 0;
  return {
    sae,
    inflation,
    observed: found,
    ownError: ofModel ? percentile(ownError) : 0,
    margin: percentile(bothErrors),
  };
}

/** Bounds of at least 95% on a sum of absolute errors. A percentile interval would be biased upwards. */
export function boundsOf({ observed, margin }: ResampledSae) {
  return { sae_low: Math.max(0, observed.sae - margin), sae_high: observed.sae + margin };
}

/** For each resample, the summed distance of its medians from the sample's. This estimates the sampling error. */
export function samplingError({ count, medians }: Resamples): Float64Array {
  const sums = new Float64Array(count);
  for (const [{ value, weight }, values] of medians) {
    for (let draw = 0; draw < count; draw++)
      sums[draw] = (sums[draw] ?? 0) + weight * Math.abs((values[draw] ?? 0) - value);
  }
  return sums;
}

/**
 * The worst-case ratio of an absolute error's bias to its bootstrap estimate. It occurs at a true error of zero, where
 * normal noise e gives a bias of E|e| and resampling adds only (√2 − 1) E|e|.
 */
const WORST_INFLATION = 1 / (Math.SQRT2 - 1);

/**
 * A 95% interval of the difference between two models' sums of absolute errors (`first` minus `second`). An end that
 * excludes zero comes from the paired percentile interval, widened by the worst-case bias. That would understate a
 * large difference, so other ends come from the two models' own bounds, capped by their distance from each other.
 * The ends are null where they meet, as for two fixed models that answer alike.
 */
export function differenceInterval(first: ResampledSae | null, second: ResampledSae | null) {
  if (!first || !second) return null;
  const differences = first.sae.map((value, draw) => value - (second.sae[draw] ?? 0)).sort();
  const outside = Math.floor(differences.length / 40);
  const shifts = first.inflation.map((value, cell) => value - at(second.inflation, cell));
  const allowance = (sign: 1 | -1) =>
    Math.max(0, WORST_INFLATION * sum(shifts.map((shift) => Math.max(0, sign * shift))) + sign * sum(shifts));
  const apart = first.observed.medians.map((value, cell) => Math.abs(value - at(second.observed.medians, cell)));
  const most = sum(apart) + first.ownError + second.ownError;
  const excess = (far: ResampledSae, near: ResampledSae) =>
    Math.min(most, boundsOf(far).sae_high - boundsOf(near).sae_low);
  const least = at(differences, outside) - allowance(1);
  const greatest = at(differences, differences.length - 1 - outside) + allowance(-1);
  const low = least > TIE ? least : 0 - excess(second, first);
  const high = greatest < -TIE ? greatest : excess(first, second);
  const hasWidth = high - low > TIE;
  return { ci_low: hasWidth ? low : null, ci_high: hasWidth ? high : null, distinguishable: low > TIE || high < -TIE };
}

/** For each series, the share of resamples in which it is the lowest. Ties share the credit. */
export function firstShares(series: Float64Array[], count: number): number[] {
  const wins = series.map(() => 0);
  for (let draw = 0; draw < count; draw++) {
    let lowest = Infinity;
    for (const values of series) lowest = Math.min(lowest, values[draw] ?? Infinity);
    const winners: number[] = [];
    series.forEach((values, index) => {
      if ((values[draw] ?? Infinity) - lowest < TIE) winners.push(index);
    });
    for (const index of winners) wins[index] = (wins[index] ?? 0) + 1 / winners.length;
  }
  return wins.map((won) => won / count);
}
