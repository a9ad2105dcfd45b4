import type { Edit } from "../edit.js";
import { listOf, type Part, Place, textOf } from "../tree.js";

const MOST_POINTS = 1001;

const labelled = (...labels: string[]) => ({ min: 1, max: labels.length, labels });

/** Rating scales to start from, by the words that offer them. */
export const COMMON_SCALES: Record<string, { name: string; scale: Part }> = {
  "Agreement, 5 points": {
    name: "agreement_5",
    scale: labelled("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"),
  },
  "Agreement, 7 points": {
    name: "agreement_7",
    scale: labelled(
      ...["Strongly disagree", "Disagree", "Somewhat disagree", "Neither agree nor disagree"],
      ...["Somewhat agree", "Agree", "Strongly agree"],
    ),
  },
  "Frequency, 5 points": { name: "frequency", scale: labelled("Never", "Rarely", "Sometimes", "Often", "Always") },
  "Likelihood, 7 points": { name: "likelihood", scale: { min: 1, max: 7, ends: ["Very unlikely", "Very likely"] } },
  "Not at all to very much, 7 points": { name: "extent", scale: { min: 1, max: 7, ends: ["Not at all", "Very much"] } },
  "Not at all to completely, 0 to 10": {
    name: "degree",
    scale: { min: 0, max: 10, ends: ["Not at all", "Completely"] },
  },
};

/** Adds a copy of a common scale, and returns its id. */
export function addScale(edit: Edit, { name, scale }: (typeof COMMON_SCALES)[string]): string {
  const id = edit.freshId(name, "scale");
  new Place(edit.study, ["scales", id]).set(structuredClone(scale));
  return id;
}

/** A scale's points with their labels. None if its ends make no sense, which its own fields then say. */
export function scalePoints({ min = 1, max, labels, ends }: Part): { point: number; label: string }[] {
  const count = Number(max) - Number(min) + 1;
  if (!Number.isInteger(count) || count < 2 || count > MOST_POINTS) return [];
  return Array.from({ length: count }, (_, index) => {
    const end = index === 0 ? 0 : index === count - 1 ? 1 : -1;
    return { point: Number(min) + index, label: textOf(labels ? listOf(labels)[index] : listOf(ends)[end]) };
  });
}
