import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf, withNumbers } from "../results.js";
import { rankedSetups } from "../sae/ranked-setups.js";
import { gapRows } from "./tables.js";

export const gapFinding: Finding = {
  topic: "Gaps",
  part: "models",
  show: () => [{ figure: "gap" }],
  table: "amplification",
  say(results) {
    const rows = withNumbers(
      gapRows(results, "amplification"),
      "amplification",
      "model_gap",
      "human_gap",
      "ci_low",
      "ci_high",
    );
    const { ranked, overall, isFinal } = rankedSetups(results);
    const field = new Set((isFinal ? ranked : overall).map(setupKey));
    const counting = rows.filter((row) => field.size === 0 || field.has(setupKey(row)));
    // The first difference of scores that the study declares is its main one.
    const [main = []] = groupBy(counting, ({ gap }) => gap).values();
    const [largest] = main.toSorted((left, right) => Math.abs(right.amplification) - Math.abs(left.amplification));
    if (!largest) return "";
    const above = main.filter(({ ci_low }) => ci_low > 0).length;
    const below = main.filter(({ ci_high }) => ci_high < 0).length;
    const { study, setups } = results.dataset;
    return paragraph(
      `For “${largest.label}”, the model's gap was larger than the people's, by a 95% interval, in ${above} of ${counted(main.length, "pairing")} of ${isFinal ? "final " : ""}setup and condition, and smaller in ${below}.`,
      `The widest departure was that of ${setupNamer(setups)(largest)} for ${labelOf(study.conditions, largest.condition)}: ${decimal(largest.model_gap)}, against ${decimal(largest.human_gap)} for people.`,
    );
  },
};
