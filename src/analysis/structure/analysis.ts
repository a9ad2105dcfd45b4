import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import { studyKind } from "../study-kind.js";
import { structureFinding, structureHeadline } from "./findings.js";
import { structureRows, structureTables } from "./tables.js";

export default defineAnalysis({
  title: "Structure of the scores",
  tables: structureTables,
  figures: () => import("./figures.js"),
  findings: [structureFinding],
  headline: (results) => (studyKind(results) === "inventory" ? structureHeadline(results) : []),
  methods: (results) =>
    paragraph(
      structureRows(results, "model_reliability").length > 0 &&
        `Cronbach's ${unweighted(results.dataset)}alpha was computed for each model's sample.`,
      structureRows(results, "omega").length > 0 &&
        "McDonald's omega total came from one factor, fitted to the standardised items by minimum residuals.",
      structureRows(results, "loadings").length > 0 &&
        "As many principal components as there are scores were extracted from the items, and rotated by varimax.",

      structureRows(results, "structure").length > 0 &&
        "A model's components were rotated onto the people's by orthogonal Procrustes rotation. A component counted as different if Tucker's congruence was below .95, and below what 95% of bootstrap samples of people of the model's size reached in all components at once.",
    ),
});
