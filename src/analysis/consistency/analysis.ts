import { defineAnalysis } from "../analysis.js";
import { withNumbers } from "../results.js";
import { consistencyFinding } from "./findings.js";
import { consistencyRows, consistencyTables } from "./tables.js";

export default defineAnalysis({
  title: "Consistency over repeats",
  tables: consistencyTables,
  figures: () => import("./figures.js"),
  findings: [consistencyFinding],
  methods: (results) =>
    withNumbers(consistencyRows(results, "consistency"), "consistency_rate").length > 0 &&
    "A model's consistency was the share of items that got the same answer in every repeat. Krippendorff's alpha treated each item in each condition as a unit, and the repeats as raters.",
});
