import { defineAnalysis } from "../analysis.js";
import { comparisonTables } from "./tables.js";

export default defineAnalysis({
  title: "People beside models",
  needsScores: true,
  tables: comparisonTables,
  figures: () => import("./figures.js"),
});
