import { defineAnalysis } from "../analysis.js";
import { checkFinding, checkSentences } from "./findings.js";
import { checkRows, checkTables } from "./tables.js";

export default defineAnalysis({
  title: "Manipulation checks",
  tables: checkTables,
  findings: [checkFinding],
  methods: (results) =>
    checkRows(results, "manipulation_checks").some(({ contrast }) => contrast) &&
    "Manipulation checks were tested like outcomes, before exclusions.",
  cautions: (results) => [
    checkSentences(results).some(({ isDoubt }) => isDoubt) &&
      "A manipulation check suggests that the manipulation may not have worked.",
  ],
});
