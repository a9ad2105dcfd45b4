import { type Dataset, isIncluded } from "../dataset.js";
import type { Sample } from "../samples.js";

/** The note for a table of statistics that take no survey weights, if one of its samples has any. */
export function unweightedNote(...samples: Pick<Sample, "weights">[]): string[] {
  return samples.some(({ weights }) => weights)
    ? ["These statistics are unweighted: they do not use the survey weights."]
    : [];
}

/** "unweighted ", to go before the name of such a statistic in a sentence, if anyone has a survey weight. */
export function unweighted({ participants, setups }: Dataset): string {
  const hasWeight = (one?: { weight?: number }) => (one?.weight ?? 1) !== 1;
  const isWeighted =
    participants.some((person) => hasWeight(person) && isIncluded(person)) ||
    setups.some(({ respondents }) => respondents.some(({ persona }) => hasWeight(persona)));
  return isWeighted ? "unweighted " : "";
}
