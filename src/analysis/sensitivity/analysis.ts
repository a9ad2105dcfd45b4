import { defineAnalysis } from "../analysis.js";
import { withNumbers } from "../results.js";
import { sensitivityFinding } from "./findings.js";
import { survivalCaution } from "./survival.js";
import { sensitivityRows, sensitivityTables } from "./tables.js";

export default defineAnalysis({
  title: "Sensitivity to the prompt",
  needsScores: true,
  tables: sensitivityTables,
  figures: () => import("./figures.js"),
  findings: [sensitivityFinding],
  cautions: (results) => [survivalCaution(results)],
  methods: (results) =>
    withNumbers(sensitivityRows(results, "pss"), "pss").length > 0 &&
    "The prompt sensitivity score (PSS) is the variance of a score over the baseline prompt and its variants of one kind, divided by the squared range of the scale.",
});
