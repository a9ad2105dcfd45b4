import type { Finding } from "../analysis.js";
import { coefficient } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import { labelOf, withNumbers } from "../results.js";
import { reliabilityRows } from "./tables.js";

/** The conventional floor for a scale used in research. */
const ACCEPTABLE_ALPHA = 0.7;

export const reliabilityFinding: Finding = {
  topic: "Reliability",
  table: "reliability",
  say(results) {
    const rows = withNumbers(reliabilityRows(results, "reliability"), "alpha");
    if (rows.length === 0) return "";
    const weak = rows
      .filter(({ alpha }) => alpha < ACCEPTABLE_ALPHA)
      .map(({ score }) => labelOf(results.dataset.study.scores, score));
    return paragraph(
      `Cronbach's ${unweighted(results.dataset)}alpha was ${rangeOf(
        rows.map(({ alpha }) => alpha),
        coefficient,
      )}.`,
      weak.length > 0 && `It was below ${coefficient(ACCEPTABLE_ALPHA)} for ${listOf(weak, 4)}.`,
    );
  },
};
