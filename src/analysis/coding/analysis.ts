import { defineAnalysis } from "../analysis.js";
import { agreementFinding, auditFinding, balanceFinding, codingMethods } from "./findings.js";
import { codingTables } from "./tables.js";

export default defineAnalysis({
  title: "Coding of explanations",
  tables: codingTables,
  figures: () => import("./figures.js"),
  findings: [agreementFinding, balanceFinding, auditFinding],
  procedure: codingMethods,
  summary: (results) => ({
    relevance: "background",
    answer: balanceFinding.say(results) || agreementFinding.say(results),
    show: [{ figure: "codeBalanceFigure" }],
  }),
});
