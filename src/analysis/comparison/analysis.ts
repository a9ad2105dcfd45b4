import { defineAnalysis } from "../analysis.js";
import { studyKind } from "../study-kind.js";
import { ownAnswersFinding, ownAnswersHeadline } from "./findings.js";
import { comparisonTables } from "./tables.js";

export default defineAnalysis({
  title: "People beside models",
  needsScores: true,
  tables: comparisonTables,
  findings: [ownAnswersFinding],
  headline: (results) => (studyKind(results) === "closeness" ? ownAnswersHeadline(results) : []),
  figures: () => import("./figures.js"),
});
