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
    `Equivalence was judged in each cell, without adjustment, by a 90% t interval (Welch's where a model sampled its answers) against a margin of ${describeMargins(results.dataset.study)}.`,
});
