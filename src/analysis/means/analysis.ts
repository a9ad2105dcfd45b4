import { defineAnalysis } from "../analysis.js";
import { studyKind } from "../study-kind.js";
import { answersFinding, levelsFinding, meansHeadline } from "./findings.js";
import { meanTables } from "./tables.js";

export default defineAnalysis({
  title: "Means",
  tables: meanTables,
  figures: () => import("./figures.js"),
  findings: [answersFinding, levelsFinding],
  headline: (results) => (["survey", "inventory"].includes(studyKind(results)) ? meansHeadline(results) : []),
});
