import type { Inference } from "../../stats/estimate/inference.js";

export type Verdict = "matched" | "undecided" | "invented" | "missed" | "reversed" | "larger" | "smaller";

export function includesZero({ ciLow, ciHigh }: Pick<Inference, "ciLow" | "ciHigh">): boolean {
  return ciLow === null || ciHigh === null || (ciLow <= 0 && ciHigh >= 0);
}

export function verdictOf(people: Inference, model: Inference, gap: Inference, margin: number | null): Verdict | null {
  if (gap.ciLow === null || gap.ciHigh === null) return null;
  if (margin !== null && gap.ciLow > -margin && gap.ciHigh < margin) return "matched";
  if (includesZero(gap)) return "undecided";
  if (includesZero(people) !== includesZero(model)) return includesZero(people) ? "invented" : "missed";
  if (people.estimate * model.estimate < 0) return "reversed";
  return Math.abs(model.estimate) > Math.abs(people.estimate) ? "larger" : "smaller";
}
