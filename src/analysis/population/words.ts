import { sumOf } from "../../base/sum-of.js";
import { percent } from "../../base/words/percent.js";
import type { Population } from "../../study/population.js";
import type { Instrument } from "../../study/study.js";
import type { Dataset } from "../dataset.js";
import { variablePhrase } from "../prose/outcome-names.js";
import { listOf } from "../prose/prose.js";
import { type Division, isRaked, type Raking, rakingOf, type Tally } from "./raking.js";

export const UNPLACED =
  "Shares are of those who are in one of a question's categories. The others together keep the part that they have in the sample.";

/** Each category's share of those whom the division places, without weights and with them. */
export function sharesOf({ weights }: Raking, { tallies }: Division) {
  const weightOf = ({ rows }: Tally) => sumOf(rows, (row) => weights[row] as number);
  const [people, total] = [sumOf(tallies, ({ rows }) => rows.length), sumOf(tallies, weightOf)];
  return tallies.map((tally) => ({
    tally,
    sample: people > 0 ? tally.rows.length / people : null,
    weighted: people > 0 ? weightOf(tally) / total : 0,
  }));
}

/** The category whose weighted share is furthest from the population's. */
export function largestMiss(raking: Raking) {
  return raking.divisions
    .flatMap((division) =>
      sharesOf(raking, division).map((one) => ({ ...one, division, miss: Math.abs(one.weighted - one.tally.share) })),
    )
    .reduce((worst, one) => (one.miss > worst.miss + 1e-9 ? one : worst));
}

export function questionPhrase(study: Instrument, id: string): string {
  return study.demographicVariables.some((variable) => variable.id === id) ? variablePhrase(study, id) : id;
}

/** What the weights go by: `“Age” and “Gender” within each language`. */
export function marginsPhrase(study: Instrument, { by, groups }: Population): string {
  const items = new Set(groups.flatMap(({ margins }) => margins.map(({ variable }) => variable.id)));
  const questions = listOf([...items].map((id) => variablePhrase(study, id)));
  if (!by) return questions;
  const grouping = by === "language" ? by : variablePhrase(study, by.id);
  return questions ? `${questions} within each ${by === "language" ? "" : "answer to "}${grouping}` : grouping;
}

/** A category as the study file names it, so that the researcher can find it there. */
const placeOf = ({ group, variable }: Division, { id }: Tally) => `${variable}: ${id}${group ? ` in ${group.id}` : ""}`;

function obstacleOf(raking: Raking): string {
  if (raking.outcome === "conflict") {
    const { division, tally, weighted } = largestMiss(raking);
    return `No weights meet all its margins at once, because some combinations of answers are missing from the sample. The furthest off is ${placeOf(division, tally)}, with ${percent(weighted, 1)} in place of ${percent(tally.share, 1)}. Recruit more people, merge categories, or take a margin out of the study's population.`;
  }
  const isFilled = ({ tallies, unplaced }: Division) => unplaced.length + sumOf(tallies, ({ rows }) => rows.length) > 0;
  const empty = raking.divisions
    .filter(isFilled)
    .flatMap((division) => division.tallies.flatMap((tally) => (tally.rows.length ? [] : placeOf(division, tally))));
  return `Nobody who is analysed is in ${empty.length > 1 ? "the categories" : "the category"} ${listOf(
    empty.map((place) => `“${place}”`),
    8,
  )}. Recruit such people, or change the study's population: join a range with its neighbour, or leave out the option or group.`;
}

/** Why the people could not be weighted to the study's population, and what to do. Null if nothing is wrong. */
export function rakingError(dataset: Dataset): string | null {
  const raking = rakingOf(dataset);
  if (!raking || isRaked(raking)) return null;
  const hasOwn = raking.people.some(({ startingWeight }) => startingWeight !== undefined);
  return `The results are not weighted to the population${hasOwn ? ", and use the imported weights alone" : ""}. ${obstacleOf(raking)}`;
}
