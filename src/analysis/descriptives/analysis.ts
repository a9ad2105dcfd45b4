import { defineAnalysis } from "../analysis.js";
import { descriptiveTables } from "./tables.js";

export default defineAnalysis({
  title: "People's scores",
  needsScores: true,
  tables: descriptiveTables,
});
