import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { structureAnswer } from "./findings.js";
import { structureRows, structureTables } from "./tables.js";

export default defineAnalysis({
  title: "Structure of the scores",
  tables: structureTables,
  figures: () => import("./figures.js"),
  findings: [{ topic: "Structure", table: "model_reliability", say: structureAnswer }],
  methods: (results) =>
    paragraph(
      structureRows(results, "model_reliability").length > 0 &&
        "Cronbach's alpha was computed for each model's sample.",
      structureRows(results, "structure").length > 0 &&
        "As many principal components as scores were extracted; the people's were rotated by varimax and the model's onto them by orthogonal Procrustes, and compared by Tucker's congruence, with one half of the people against the other as the baseline.",
    ),
  summary: (results) => ({
    relevance: "supporting",
    answer: structureAnswer(results),
    show: [{ figure: "structureFigure" }],
  }),
});
