import { isReversed, type Variable } from "../../instrument/variable.js";
import { mean } from "../../stats/index.js";
import type { Subset } from "../frame/frame.js";
import type { Sample, Samples } from "../samples.js";
import { scoredItems } from "./components.js";

/**
 * The answers to one rating item, by weight: how many, how many at an end or the midpoint, and their sum on a scale
 * from -1 to 1. Each repeat of a persona counts, since an average of repeats is no answer that was given.
 */
function tally({ answers, rowWeights: weights }: Subset, item: Variable & { measure: "rating" }) {
  const { min, max } = item.scale;
  const counts = { n: 0, extreme: 0, midpoint: 0, lean: 0, hasMidpoint: (max - min) % 2 === 0 };
  const given = answers(item.id, (value) => (typeof value === "number" ? value : null));
  for (let row = 0; row < given.length; row++) {
    const value = given[row] as number;
    if (Number.isNaN(value)) continue;
    const weight = weights?.[row] ?? 1;
    counts.n += weight;
    if (value === min || value === max) counts.extreme += weight;
    if (2 * value === min + max) counts.midpoint += weight;
    counts.lean += (weight * (2 * value - min - max)) / (max - min);
  }
  return counts;
}

export function responseStyle({ study: { scores } }: Samples, sample: Sample) {
  const rated = scoredItems(scores).flatMap((item) =>
    item.measure === "rating" ? [[item as Variable, tally(sample.subset({ condition: null }), item)] as const] : [],
  );
  const tallies = new Map(rated);
  const shareOf = (kind: "extreme" | "midpoint") => {
    const own = [...tallies.values()].filter(({ hasMidpoint }) => kind === "extreme" || hasMidpoint);
    const n = own.reduce((total, one) => total + one.n, 0);
    return n === 0 ? null : own.reduce((total, one) => total + one[kind], 0) / n;
  };
  const leanOf = (items: Variable[]) =>
    mean(items.map((item) => tallies.get(item)).map((one) => (one?.n ? one.lean / one.n : null)));
  // Acquiescence: weigh normal and reversed items equally, so that only a tendency to agree remains.
  const balanced = scores.map(({ items }) => {
    const [forward, reversed] = [leanOf(items.filter((item) => !isReversed(item))), leanOf(items.filter(isReversed))];
    return forward === null || reversed === null ? null : (forward + reversed) / 2;
  });
  return { extreme: shareOf("extreme"), midpoint: shareOf("midpoint"), acquiescence: mean(balanced) };
}
