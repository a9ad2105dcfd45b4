import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { attritionFinding, exclusionFinding, sampleFinding } from "./findings.js";
import { sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: sampleTables,
  findings: [sampleFinding, attritionFinding, exclusionFinding],
  summary: (results) => ({
    relevance: "background",
    answer: paragraph(attritionFinding.say(results), exclusionFinding.say(results)),
    show: [],
  }),
});
