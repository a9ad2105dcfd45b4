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
    `Ratings and numbers were described by their means, and choices by the percentage who chose each option, with 95% intervals${meanRows(results, "means").some(({ weighted }) => weighted) ? ", using the survey weights of the samples that have them" : ""}.`,
});
