import { defineAnalysis } from "../analysis.js";
import { balanceFinding, frequencyFinding } from "./code-findings.js";
import { agreementFinding, auditFinding, codingMethods } from "./findings.js";
import { codingTables } from "./tables.js";

export default defineAnalysis({
  title: "Coding of explanations",
  tables: codingTables,
  figures: () => import("./figures.js"),
  findings: [frequencyFinding, agreementFinding, balanceFinding, auditFinding],
  procedure: { heading: "Coding of explanations", say: codingMethods },
});
