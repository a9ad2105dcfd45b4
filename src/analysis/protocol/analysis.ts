import { defineAnalysis } from "../analysis.js";
import { protocolFinding, protocolMethods } from "./findings.js";
import { protocolTables } from "./tables.js";

export default defineAnalysis({
  title: "The model protocol",
  tables: ({ dataset }) => protocolTables(dataset),
  findings: [protocolFinding],
  procedure: { heading: "Choice of models and settings", say: (results) => [protocolMethods(results)] },
});
