import { defineAnalysis } from "../analysis.js";
import { directionFinding } from "./findings.js";
import { directionRows, directionTables } from "./tables.js";

export default defineAnalysis({
  title: "Direction of the differences between conditions",
  needsScores: true,
  tables: directionTables,
  findings: [directionFinding],
  methods: (results) =>
    directionRows(results, "direction").length > 0 &&
    "For each pair of conditions that Dunn's test separated among participants, a model agreed in direction if its medians were in the same order. A tie did not count as agreement.",
});
