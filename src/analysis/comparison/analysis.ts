import { defineAnalysis, ofScores } from "../analysis.js";
import { comparisonTables } from "./tables.js";

export default defineAnalysis({
  title: "People beside models",
  tables: ofScores(comparisonTables),
  figures: () => import("./figures.js"),
});
