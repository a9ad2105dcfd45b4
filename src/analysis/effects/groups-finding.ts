import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { groupingLabel, groupLabel } from "../groups.js";
import { amount, capitalised, confidence, inSentence, unsigned } from "../prose/apa.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { mostReal } from "../results.js";
import { primaryComparisons, survives, withOutcomes } from "./comparisons.js";
import { effectRows } from "./tables.js";

const MOST = { models: 3, groups: 3 };
const SAME = ["outcome", "contrast", "by", "kind"] as const;

export const groupsFinding: Finding = {
  topic: "Effects by group",
  table: "effects_by_group",
  part: (results) => (primaryComparisons(results).some(({ people }) => people) ? "people" : "models"),
  say(results) {
    const { study, setups } = results.dataset;
    const all = effectRows(results, "effects_by_group");
    const differences = all.filter(({ minus, ci_low }) => minus && ci_low !== null);
    const people = differences.filter(({ kind }) => kind === "people");
    const models = [...groupBy(mostReal(differences.filter(({ kind }) => kind === "model")), setupKey).values()];
    const effects = withOutcomes(primaryComparisons(results));
    const sentences = [people, ...models.slice(0, MOST.models)].map((rows) => {
      const [first] = rows;
      if (!first) return "";
      const surviving = rows.filter(survives);
      const clear = surviving.slice(0, MOST.groups).flatMap((row) => {
        const effect = effects.find(
          ({ outcome, planned }) => outcome.id === row.outcome && planned.id === row.contrast,
        );
        if (!effect) return [];
        const inGroup = (id: string | null) => {
          const own = all.find(
            (one) =>
              !one.minus &&
              one.group === id &&
              SAME.every((key) => one[key] === row[key]) &&
              setupKey(one) === setupKey(row),
          );
          return `${amount(effect.printed, own?.estimate)} for ${inSentence(groupLabel(study, row.by, id))}`;
        };
        return `the ${effect.name} was ${inGroup(row.group)} and ${inGroup(row.minus)}, which are ${amount(effect.printed, Math.abs(row.estimate ?? 0))}${effect.printed.unit} apart${confidence(effect.printed, unsigned(row))}`;
      });
      const who = first.kind === "people" ? "Among people" : `For ${setupNamer(setups)(first)}`;
      const by = listOf(new Set(rows.map((row) => groupingLabel(study, row.by))));
      if (clear.length === 0) return `${who}, no effect clearly differed by ${by}, after Holm's correction.`;
      return paragraph(
        ...clear.map((claim, place) => `${place === 0 ? `${who}, ${claim}` : capitalised(claim)}.`),
        surviving.length > clear.length && "The supplement has further differences between groups.",
      );
    });
    return sentences;
  },
  show: () => [{ figure: "effects_by_group" }],
};
