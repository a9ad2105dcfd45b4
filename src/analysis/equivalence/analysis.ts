import { defineAnalysis } from "../analysis.js";
import { describeMargins } from "../compare/margins.js";
import { withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { departureHeadline, equivalenceFinding } from "./findings.js";
import { equivalenceRows, equivalenceTables } from "./tables.js";

export default defineAnalysis({
  title: "Equivalence of models and people",
  needsScores: true,
  tables: equivalenceTables,
  findings: [equivalenceFinding],
  headline: (results) => (studyKind(results) === "closeness" ? departureHeadline(results) : []),
  methods: (results) =>
    withNumbers(equivalenceRows(results, "equivalence_by_cell"), "ci_low").length > 0 &&
    `A model's mean score${results.dataset.study.conditions.length > 1 ? " in a condition" : ""} counted as equivalent to the people's if the 90% t interval of their difference lay within a margin of ${describeMargins(results.dataset.study)}. These intervals allowed for the variation among a model's answers, and were not corrected for multiple comparisons.`,
});
