import { defineAnalysis } from "../analysis.js";
import { count } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { finalSetups } from "../protocol/decisions.js";
import { withNumbers } from "../results.js";
import type { Samples } from "../samples.js";
import { studyKind } from "../study-kind.js";
import { shareUnit } from "../units.js";
import { closestFinding, closestHeadline } from "./findings.js";
import { rankedSetups } from "./ranked-setups.js";
import { saeRows, saeTables } from "./tables.js";

export default defineAnalysis({
  title: "How close are the models to people?",
  needsScores: true,
  tables: (samples: Samples) => saeTables(samples, finalSetups(samples.dataset)),
  figures: () => import("./figures.js"),
  findings: [closestFinding],
  methods(results) {
    const { scores, conditions, definition } = results.dataset.study;
    const { resamples, seed } = definition.analysis;
    if (withNumbers(saeRows(results, "sae"), "shared_sae").length === 0) return false;
    return paragraph(
      `A model's sum of absolute errors (SAE) is the sum of the distances between its medians and ${rankedSetups(results).reference}, over the scores${conditions.length > 1 ? " and conditions" : ""}.`,
      saeRows(results, "sae").some((row) => row.weighted) &&
        "Medians used the survey weights of the samples that have them, also in resamples.",
      !shareUnit(scores) &&
        "As the scores differ in unit, each distance was divided by the people's SD within conditions.",
      withNumbers(saeRows(results, "sae"), "sae_high").length > 0 &&
        `Its 95% bounds come from ${count(resamples)} bootstrap resamples${conditions.length > 1 ? " within conditions" : ""} (seed ${seed}) of the participants and, if a model answered more than once, of its answers.`,
    );
  },
  headline: (results) => (studyKind(results) === "closeness" ? closestHeadline(results) : []),
});
