import { defineAnalysis } from "../analysis.js";
import { sampleCautions, sampleFinding } from "./findings.js";
import { modelRespondentTables } from "./models.js";
import { sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: (samples) => [...sampleTables(samples), ...modelRespondentTables(samples)],
  findings: [sampleFinding],
  cautions: sampleCautions,
});
