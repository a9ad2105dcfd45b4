import type { Score } from "../instrument/score.js";
import type { Variable } from "../instrument/variable.js";
import { pooledSdOf } from "../stats/estimate/contrast.js";
import { cellMeans } from "./compare/cell-means.js";
import { scoreMeasure } from "./frame/measures.js";
import type { Samples } from "./samples.js";

/** Ratings share a unit if their scales are equally long, and numbers if they have the same two bounds. */
function unitKey(item: Variable): string | null {
  if (item.measure === "rating") return `${item.scale.max - item.scale.min} steps`;
  return item.measure === "number" && item.min !== null && item.max !== null ? `${item.min} to ${item.max}` : null;
}

/** Whether distances on these items can be added up or averaged. */
export function itemsShareUnit(items: Variable[]): boolean {
  return new Set(items.map((item) => unitKey(item) ?? item.id)).size <= 1;
}

/** Whether distances on these scores can be added up. A score's items share a unit, so its first is checked. */
export function shareUnit(scores: Score[]): boolean {
  return itemsShareUnit(scores.flatMap(({ items }) => items.slice(0, 1)));
}

export function isRating({ items }: Score): boolean {
  return items.every(({ measure }) => measure === "rating");
}

/** The name of a score's unit. The study file gives none for number items. */
export function unitOf(score: Score): string {
  return isRating(score) ? "scale points" : "units of the answer";
}

/** The unit in which errors on these scores are summed. */
export function summedUnit(scores: Score[]): string {
  return scores[0] && shareUnit(scores) ? unitOf(scores[0]) : "SDs of people";
}

/** The people's SD within conditions, pooled as for Cohen's d. Null where they do not vary. */
export function pooledSd({ people, conditions }: Samples, score: Score): number | null {
  const measure = scoreMeasure(score);
  return pooledSdOf(conditions.flatMap((condition) => cellMeans(people, [{ measure, condition }]) ?? []));
}
