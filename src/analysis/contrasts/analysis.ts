import { defineAnalysis } from "../analysis.js";
import { pairedContrastTables } from "./tables.js";

export default defineAnalysis({
  title: "Paired contrasts between scores",
  tables: pairedContrastTables,
});
