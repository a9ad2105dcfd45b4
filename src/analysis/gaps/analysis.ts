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
    "A gap is a respondent's mean on one set of items minus their mean on another. A model's mean gap was compared with the participants' by the t interval of their difference, which the supplement calls amplification.",
});
