import { defineAnalysis } from "../analysis.js";
import { studyKind } from "../study-kind.js";
import { answersFinding, levelsFinding, meansHeadline } from "./findings.js";
import { meanRows, meanTables } from "./tables.js";

export default defineAnalysis({
  title: "Means",
  tables: meanTables,
  figures: () => import("./figures.js"),
  findings: [answersFinding, levelsFinding],
  headline: (results) => (["survey", "inventory"].includes(studyKind(results)) ? meansHeadline(results) : []),
  methods: (results) =>
    meanRows(results, "means").length > 0 &&
    `Each outcome was described by its mean, or by the share who gave an answer, with a 95% interval${meanRows(results, "means").some(({ weighted }) => weighted) ? ", using the survey weights of the samples that have them" : ""}.`,
});
