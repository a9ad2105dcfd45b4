import type { Inference } from "../../stats/estimate/inference.js";
import type { Margin } from "./margins.js";

export type Verdict = "matched" | "undecided" | "invented" | "missed" | "reversed" | "larger" | "smaller";

type Judged = Pick<Inference, "estimate" | "se" | "ciLow" | "ciHigh">;

export const VERDICTS = "Gap = the model's effect minus the people's; they match if its CI lies within the margin.";

/** The interval or, for a value without sampling error, the value itself. Null if there are too few respondents. */
function boundsOf({ estimate, se, ciLow, ciHigh }: Judged): [low: number, high: number] | null {
  if (se === 0) return [estimate, estimate];
  return ciLow === null || ciHigh === null ? null : [ciLow, ciHigh];
}

export function excludesZero(found: Judged): boolean {
  const [low, high] = boundsOf(found) ?? [0, 0];
  return low > 0 || high < 0;
}

/** The margin for a gap. A default one is at most half of an effect that people show, or no effect would match it. */
export function marginFor(people: Judged, margin: Margin | null): number | null {
  if (!margin) return null;
  return margin.isStated || !excludesZero(people) ? margin.size : Math.min(margin.size, Math.abs(people.estimate) / 2);
}

export function verdictOf(people: Judged, model: Judged, gap: Judged, margin: number | null): Verdict | null {
  if (!boundsOf(gap)) return null;
  const [inPeople, inModel, differs] = [people, model, gap].map(excludesZero);
  const isLarger = Math.abs(model.estimate) > Math.abs(people.estimate);
  if (inPeople && inModel && people.estimate * model.estimate < 0) return "reversed";
  if (differs && inModel && !inPeople && isLarger) return "invented";
  if (differs && inPeople && !inModel && !isLarger) return "missed";
  if (equivalenceOf(gap, margin) === "equivalent") return "matched";
  if (differs && inPeople && inModel) return isLarger ? "larger" : "smaller";
  return "undecided";
}

/** Whether a difference's interval lies within the margin around 0, wholly beyond it, or neither. */
export function equivalenceOf(difference: Judged, margin: number | null) {
  const bounds = boundsOf(difference);
  if (!bounds || margin === null) return null;
  const [low, high] = bounds;
  if (low > -margin && high < margin) return "equivalent";
  return low > margin || high < -margin ? "different" : "inconclusive";
}
