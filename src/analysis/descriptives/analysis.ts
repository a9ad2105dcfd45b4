import { outcomesOf } from "../../study/outcomes.js";
import { defineAnalysis } from "../analysis.js";
import { descriptiveTables } from "./tables.js";

export default defineAnalysis({
  title: "People's scores",
  needsScores: true,
  tables: descriptiveTables,
  summary({ dataset }) {
    const primary = new Set(outcomesOf(dataset.study).flatMap(({ id, primary }) => (primary ? id : [])));
    return {
      relevance: "background",
      show: [{ table: "descriptives", where: ({ score }) => primary.has(score ?? "") }],
    };
  },
});
