import { defineAnalysis } from "../analysis.js";
import { directionFinding } from "./findings.js";
import { directionTables } from "./tables.js";

export default defineAnalysis({
  title: "Direction of the differences between conditions",
  needsScores: true,
  tables: directionTables,
  findings: [directionFinding],
});
