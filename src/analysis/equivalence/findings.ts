import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { describeMargins } from "../compare/margins.js";
import { directionRows } from "../direction/tables.js";
import { paragraph } from "../prose/prose.js";
import { withNumbers } from "../results.js";
import { isOneDraw, ranking } from "../sae/findings.js";
import { studyKind } from "../study-kind.js";
import { equivalenceRows } from "./tables.js";

export const equivalenceFinding: Finding = {
  topic: "Equivalence",
  part: (results) => (studyKind(results) === "closeness" ? "models" : null),
  table: "equivalence",
  say(results) {
    const { best, ofBest, name } = ranking(results);
    const [row] = withNumbers(
      ofBest(equivalenceRows(results, "equivalence")),
      "cells",
      "equivalent",
      "different",
      "inconclusive",
    );
    if (!best || !row) return "";
    if (isOneDraw(best, results))
      return `One draw from ${name(best)} gives no verdict on equivalence; run more repeats.`;
    if (row.cells === 0) return "";
    const [direction] = withNumbers(ofBest(directionRows(results, "direction")), "contrasts", "agree", "opposite");
    return paragraph(
      `Within a margin of ${describeMargins(results.dataset.study)}, ${name(best)} was equivalent to people in ${row.equivalent} of ${counted(row.cells, "cell")}, different in ${row.different}, and undecided in ${row.inconclusive}.`,
      direction &&
        direction.contrasts > 0 &&
        `Of ${counted(direction.contrasts, "significant difference")} that people made between conditions, it made ${direction.agree} in the same direction and ${direction.opposite} in the opposite one.`,
    );
  },
};
