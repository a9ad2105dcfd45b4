import { defineAnalysis } from "../analysis.js";
import { gapFinding } from "./findings.js";
import { gapRows, gapTables } from "./tables.js";

export default defineAnalysis({
  title: "Gaps between scores",
  tables: gapTables,
  figures: () => import("./figures.js"),
  findings: [gapFinding],
  methods: (results) =>
    gapRows(results, "gap").length > 0 &&
    "A gap is a respondent's mean on one set of items minus their mean on another. Its amplification is a model's mean gap minus the participants', with a t interval.",
});
