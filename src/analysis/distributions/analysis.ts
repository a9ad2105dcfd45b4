import { defineAnalysis } from "../analysis.js";
import { distanceTables } from "./tables.js";

export default defineAnalysis({
  title: "Distributions of the answers",
  tables: distanceTables,
  figures: () => import("./figures.js"),
});
