import { defineAnalysis } from "../analysis.js";
import { checkFinding, checkSentences } from "./findings.js";
import { checkRows, checkTables } from "./tables.js";

export default defineAnalysis({
  title: "Manipulation checks",
  tables: checkTables,
  findings: [checkFinding],
  methods: (results) =>
    checkRows(results, "manipulation_checks").some(({ contrast }) => contrast) &&
    "Answers to the manipulation checks were compared between conditions as the outcomes were, among everyone who finished and before any exclusion.",
  cautions: (results) => [
    checkSentences(results).some(({ isDoubt }) => isDoubt) &&
      "A manipulation check suggests that the manipulation may not have worked.",
  ],
});
