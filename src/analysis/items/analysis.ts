import { defineAnalysis } from "../analysis.js";
import { itemDistributionTables } from "./tables.js";

export default defineAnalysis({
  title: "Answers to each item",
  tables: itemDistributionTables,
});
