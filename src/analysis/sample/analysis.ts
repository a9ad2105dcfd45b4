import { defineAnalysis } from "../analysis.js";
import { sampleCautions, sampleFinding } from "./findings.js";
import { sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: sampleTables,
  findings: [sampleFinding],
  cautions: sampleCautions,
});
