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
  methods(results) {
    const isSingle = new Set(structureRows(results, "loadings").map(({ component }) => component)).size === 1;
    return paragraph(
      structureRows(results, "model_reliability").length > 0 &&
        `Cronbach's ${unweighted(results.dataset)}alpha was computed for each model's sample.`,
      structureRows(results, "omega").length > 0 &&
        "McDonald's omega total came from one factor, fitted to the standardised items by minimum residuals.",
      structureRows(results, "loadings").length > 0 &&
        (isSingle
          ? "One principal component was extracted from the items."
          : "As many principal components as there are scores were extracted from the items, and rotated by varimax."),
      structureRows(results, "structure").length > 0 &&
        `${isSingle ? "A model's loadings were compared with the people's" : "A model's components were rotated onto the people's by orthogonal Procrustes rotation"}. For comparison, bootstrap samples of participants were drawn, each as large as the model's sample, and the lowest congruence of any component was noted in each. A model's component counted as different if Tucker's congruence was below both .95 and the 5th percentile of those values.`,
    );
  },
});
