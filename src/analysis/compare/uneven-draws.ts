import { conjointColumns } from "../../study/attribute-designs.js";
import { inSentence } from "../prose/apa.js";
import { listOf, spoken } from "../prose/prose.js";
import type { Results } from "../results.js";

/**
 * Each repeat of a model gets its own draws, so a few repeats do not spread them evenly over the conditions. This
 * sentence says so, or is false if no setup is open to that.
 */
export function unevenDraws({ dataset: { study, setups } }: Results): string | false {
  const draws = (study.questionnaires[0]?.draws ?? []).filter(({ id }) => !conjointColumns(study).has(id));
  return (
    draws.length > 0 &&
    study.conditions.length > 1 &&
    setups.some(({ kind }) => kind === "repeats") &&
    `The value of ${listOf(
      draws.map(({ label }) => inSentence(spoken(label))),
      3,
    )} was drawn at random each time that a model was asked, so with few repeats the values are unevenly spread over the conditions.`
  );
}
