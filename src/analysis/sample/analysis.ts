import { defineAnalysis } from "../analysis.js";
import { attritionFinding, sampleFinding } from "./findings.js";
import { sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: sampleTables,
  findings: [sampleFinding, attritionFinding],
  summary: (results) => ({ relevance: "background", answer: attritionFinding.say(results), show: [] }),
});
