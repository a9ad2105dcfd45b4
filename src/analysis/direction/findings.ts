import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { listOf, paragraph } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import { setupKey } from "../prose/setup-names.js";
import { inCloseness, toldSetups } from "../sae/told-setups.js";
import { directionRows } from "./tables.js";

const MOST_NAMED = 4;

export const directionFinding: Finding = {
  topic: "The order of the conditions",
  table: "direction",
  part: inCloseness("models"),
  say(results) {
    const { study } = results.dataset;
    const pairs = groupBy(
      directionRows(results, "direction_by_contrast").filter(({ verdict }) => verdict !== null),
      setupKey,
    );
    const setups = toldSetups(directionRows(results, "direction"), results).told.flatMap(({ key, name }) => {
      const own = pairs.get(key);
      const scoresWith = (wanted: string) => [
        ...new Set(own?.flatMap(({ score, verdict }) => (verdict === wanted ? scorePhrase(study, score) : []))),
      ];
      return own ? { name, reversed: scoresWith("opposite"), tied: scoresWith("tied") } : [];
    });
    if (setups.length === 0) return "";

    const faithful = setups.filter(({ reversed, tied }) => reversed.length + tied.length === 0);
    const exceptions = setups
      .filter((setup) => !faithful.includes(setup))
      .map(({ name, reversed, tied }) => {
        const ways = [
          ...(reversed.length > 0 ? [`reversed at least one such pair on ${listOf(reversed, MOST_NAMED)}`] : []),
          ...(tied.length > 0 ? [`were tied for at least one such pair on ${listOf(tied, MOST_NAMED)}`] : []),
        ];
        return `The medians of ${name} ${ways.join(", and ")}.`;
      });
    return paragraph(
      "Where people's scores clearly differed between a pair of conditions, a model should put the two in the same order.",
      faithful.length > 0 && `The medians of ${listOf(faithful.map(({ name }) => name))} always did.`,
      ...exceptions,
    );
  },
};
