import { type Dataset, isIncluded } from "../dataset.js";
import { sampleWeights } from "../frame/weights.js";
import type { Sample } from "../samples.js";

/** The note for a table of statistics that take no survey weights, if one of its samples has any. */
export function unweightedNote(...samples: Pick<Sample, "weights">[]): string[] {
  return samples.some(({ weights }) => weights)
    ? ["These statistics are unweighted: they do not use the survey weights."]
    : [];
}

/** "unweighted ", to go before the name of such a statistic in a sentence, if anyone has a survey weight. */
export function unweighted({ participants, setups }: Dataset): string {
  const isWeighted =
    sampleWeights(participants.filter(isIncluded).map(({ weight }) => weight)) ||
    setups.some(({ respondents }) => sampleWeights(respondents.map(({ persona }) => persona?.weight)));
  return isWeighted ? "unweighted " : "";
}
