import { quantile } from "../descriptives.js";
import { at } from "../input.js";
import { average, countValues, sumOfSquares } from "../moments.js";
import type { Centred, Column } from "./columns.js";
import { congruence, correlationsOf, principalComponents, procrustes } from "./components.js";

/** Larger samples are resampled at this size, which is quicker and can only widen the range. */
export const LARGEST_RESAMPLE = 2000;
/** The share of samples from the people's own population that fall below the range in any component. */
const FALSE_ALARMS = 0.05;
/** The time for a resample grows with the square of the number of items, so long questionnaires get fewer. */
const RESAMPLES = { most: 200, least: 40, upToItems: 30 };
/** Keeps the logarithm of a perfect congruence's shortfall finite. */
const LEAST_SHORTFALL = 1e-12;

/** The congruences that further samples of the same people reach with one component. */
export interface CongruenceRange {
  median: number;
  /** 95% of samples reach this, in all components at once. */
  least: number;
}

export interface People {
  /** Each item's answers, with none missing. */
  items: readonly Column[];
  /** Their rotated components. */
  target: number[][];
  /** Gives a seeded source of uniform numbers for each name. */
  randomFor(name: string): () => number;
}

export function resampleCount(items: number): number {
  const { most, least, upToItems } = RESAMPLES;
  return Math.max(least, Math.min(most, Math.round(most * (upToItems / items) ** 2)));
}

/** Rounded down to two digits, so that samples of nearly one size share their resamples. */
function resampledSize(size: number): number {
  const step = 10 ** Math.max(0, String(size).length - 2);
  return Math.min(LARGEST_RESAMPLE, size - (size % step));
}

/** A resample of `size`: the rows that were drawn, how many `times` each, and the square roots of those counts. */
interface Resample {
  rows: Int32Array;
  times: Float64Array;
  roots: Float64Array;
  size: number;
}

/** An item's deviations in a resample, written into `room`. A row that was drawn again has one entry, scaled up. */
function centredDraws(item: Column, { rows, times, roots, size }: Resample, room: Float64Array): Centred {
  // Measuring from one of the values makes a constant item's deviations exactly 0.
  const [origin, deviations] = [item[rows[0] as number] as number, room.subarray(0, rows.length)];
  let total = 0;
  for (let place = 0; place < rows.length; place++) {
    deviations[place] = (item[rows[place] as number] as number) - origin;
    total += (times[place] as number) * (deviations[place] as number);
  }
  const shift = total / size;
  let squares = 0;
  for (let place = 0; place < rows.length; place++) {
    deviations[place] = (roots[place] as number) * ((deviations[place] as number) - shift);
    squares += (deviations[place] as number) ** 2;
  }
  const varies = Math.sqrt(squares / size) > Number.EPSILON * Math.abs(origin);
  return { mean: origin + shift, squares: varies ? squares : 0, deviations };
}

/** The components of samples drawn with replacement. Null for a sample in which an item does not vary. */
function resampled({ items, target }: People, size: number, random: () => number) {
  const room = items.map(() => new Float64Array(size));
  return Array.from({ length: resampleCount(items.length) }, () => {
    const drawn = countValues(Array.from({ length: size }, () => Math.floor(random() * at(items, 0).length)));
    const [rows, times] = [new Int32Array(drawn.keys()), new Float64Array(drawn.values())];
    const roots = times.map(Math.sqrt);
    const correlations = correlationsOf(
      items.map((item, index) => centredDraws(item, { rows, times, roots, size }, at(room, index))),
    );
    return correlations && principalComponents({ correlations, count: target.length });
  });
}

/**
 * Limits that hold for all components at once: each lies equally many SDs out, as far as the worst component does in
 * all but 5% of resamples. The scale is log(1 − congruence), on which resamples are about symmetric.
 */
function rangesOf(resamples: number[][]): CongruenceRange[] {
  const components = at(resamples, 0).map((_, index) => {
    const values = resamples.map((resample) => at(resample, index));
    const logs = values.map((value) => Math.log(Math.max(LEAST_SHORTFALL, 1 - value)));
    return { values, logs, mean: average(logs), sd: Math.sqrt(sumOfSquares(logs) / (logs.length - 1)) };
  });
  const worst = resamples
    .map((_, row) => Math.max(...components.map(({ logs, mean, sd }) => (sd ? (at(logs, row) - mean) / sd : 0))))
    .sort((first, second) => second - first);
  const reach = at(worst, Math.max(0, Math.floor(FALSE_ALARMS * (worst.length + 1)) - 1));
  return components.map(({ values, mean, sd }) => ({
    median: quantile(values, 0.5) ?? 0,
    least: Math.max(0, 1 - Math.exp(mean + reach * sd)),
  }));
}

/**
 * Gives, for a sample's size, the congruences that so many further people would reach. The people's own components
 * are uncertain too, so each resample of that size is set against one of the people's size. Null if most resamples
 * have no components.
 */
export function congruenceRanges(people: People): (size: number) => CongruenceRange[] | null {
  const { items, target, randomFor } = people;
  const known = new Map<number, CongruenceRange[] | null>();
  let targets: (number[][] | null)[] | undefined;
  function rangesAt(size: number) {
    targets ??= resampled(people, Math.min(LARGEST_RESAMPLE, at(items, 0).length), randomFor("people")).map(
      (components) => components && procrustes({ target, components }),
    );
    const found = resampled(people, size, randomFor(String(size))).flatMap((components, index) => {
      const own = targets?.[index];
      return own && components ? [congruence({ target: own, components })] : [];
    });
    return 2 * found.length < targets.length ? null : rangesOf(found);
  }
  return (given) => {
    const size = resampledSize(given);
    if (!known.has(size)) known.set(size, rangesAt(size));
    return known.get(size) ?? null;
  };
}
