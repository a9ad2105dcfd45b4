import type { Problem } from "../base/problem.js";
import type { ScoreDefinition } from "./schema/instrument.js";
import type { Value } from "./variable.js";
import { type Answers, hasFacets, isNumeric, isReversed, type Variable, valueRange } from "./variable.js";

export interface Score {
  id: string;
  label: string;
  items: Variable[];
  /** The item labels (`where` in the study file) by which the score's items were selected. */
  facets: Record<string, string>;
  /** The range that its items share; null for numbers without bounds. */
  range: { min: number; max: number } | null;
  minAnswered: number;
}

/** An item's answer, reverse-scored if the item is reversed. Null if it is missing or not a number. */
export function keyedValue(item: Variable, answers: Answers): number | null {
  return keyed(item, answers.get(item.id));
}

/** `keyedValue` of one answer. */
export function keyed(item: Variable, value: Value | undefined): number | null {
  if (typeof value !== "number") return null;
  const range = isReversed(item) ? valueRange(item) : null;
  return range ? range.min + range.max - value : value;
}

/**
 * A respondent's mean over a score's items, or null if too few are answered. It divides only once, because further
 * rounding would break ties and so change rank tests.
 */
export function scoreOf(score: Pick<Score, "items" | "minAnswered">, answers: Answers): number | null {
  let sum = 0;
  let count = 0;
  for (const item of score.items) {
    const value = keyedValue(item, answers);
    if (value === null) continue;
    sum += value;
    count++;
  }
  return scoreFromSum(score, sum, count);
}

/** A score from the sum of the `count` items that were answered. */
export function scoreFromSum(score: Pick<Score, "items" | "minAnswered">, sum: number, count: number): number | null {
  return count > 0 && count / score.items.length >= score.minAnswered ? sum / count : null;
}

export function resolveScores(written: ScoreDefinition[], items: Variable[], problems: Problem[]): Score[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  return written.map(({ id, label, items: ids, where, minAnswered }, index) => {
    const error = (message: string, ...path: PropertyKey[]) => {
      problems.push({ path: ["scores", index, ...path], message });
      return [];
    };
    if ((ids === undefined) === (where === undefined)) error("needs either items or where");
    const members = where
      ? items.filter((item) => !item.check && hasFacets(item, where))
      : (ids ?? []).flatMap((name, at) => byId.get(name) ?? error(`there is no item ${name}`, "items", at));
    if (where && members.length === 0) error("no item has these facets", "where");
    if (new Set(members).size < members.length) error("names an item twice", "items");
    for (const item of members) {
      if (item.check) error(`${item.id} is a check, which models do not answer`);
      if (!isNumeric(item))
        error(`${item.id} is a ${item.measure === "text" ? "text" : "choice"} item, which has no mean`);
    }
    const ranges = members.map(valueRange);
    if (new Set(ranges.map((range) => JSON.stringify(range))).size > 1) error("its items have different ranges");
    return { id, label: label ?? id, items: members, facets: where ?? {}, range: ranges[0] ?? null, minAnswered };
  });
}
