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
    "Agreement between repeats treats each item in each condition as a unit and the repeats as raters.",
});
