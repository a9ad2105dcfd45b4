import { defineAnalysis } from "../analysis.js";
import { unweighted } from "../prose/unweighted.js";
import { withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { reliabilityFinding, reliabilityHeadline } from "./findings.js";
import { reliabilityRows, reliabilityTables } from "./tables.js";

export default defineAnalysis({
  title: "Reliability of the scores",
  needsScores: true,
  tables: reliabilityTables,
  findings: [reliabilityFinding],
  methods: (results) =>
    withNumbers(reliabilityRows(results, "reliability"), "alpha").length > 0 &&
    `The reliability of each score among participants was estimated by Cronbach's ${unweighted(results.dataset)}alpha, with Feldt's 95% interval.`,
  headline: (results) => (studyKind(results) === "inventory" ? reliabilityHeadline(results) : []),
});
