import { defineAnalysis } from "../analysis.js";
import { gapFinding } from "./findings.js";
import { gapTables } from "./tables.js";

export default defineAnalysis({
  title: "Gaps between scores",
  tables: gapTables,
  figures: () => import("./figures.js"),
  findings: [gapFinding],
});
