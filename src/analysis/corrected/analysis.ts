import { defineAnalysis } from "../analysis.js";
import { withNumbers } from "../results.js";
import { correctedFinding, correctedHeadline } from "./findings.js";
import { correctedRows, correctedTables } from "./tables.js";

export default defineAnalysis({
  title: "Corrected estimates",
  tables: correctedTables,
  findings: [correctedFinding],
  headline: correctedHeadline,
  methods: (results) =>
    withNumbers(correctedRows(results, "corrected"), "estimate").length > 0 &&
    `People's means were combined with those of a model, which answered both the people's cases (as their twins) and further ones, by prediction-powered inference (Angelopoulos, Duchi & Zrnic, 2023). This assumes that the cases which people answered, and the further cases which only the model answered, are random draws from one population. That population was declared as: “${results.dataset.study.definition.analysis.corrected?.population}”`,
});
