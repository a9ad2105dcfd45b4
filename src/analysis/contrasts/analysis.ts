import { defineAnalysis } from "../analysis.js";
import { pairedContrastFinding } from "./findings.js";
import { pairedContrastTables } from "./tables.js";

export default defineAnalysis({
  title: "Paired contrasts between scores",
  tables: pairedContrastTables,
  findings: [pairedContrastFinding],
});
