import { defineAnalysis } from "../analysis.js";
import { replyFinding } from "./findings.js";
import { callTables } from "./tables.js";

export default defineAnalysis({
  title: "Model runs",
  tables: callTables,
  findings: [replyFinding],
});
