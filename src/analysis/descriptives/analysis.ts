import { defineAnalysis, ofScores } from "../analysis.js";
import { descriptiveTables } from "./tables.js";

export default defineAnalysis({
  title: "People's scores",
  tables: ofScores(descriptiveTables),
});
