import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { twinsFinding, twinsHeadline } from "./findings.js";
import { twinRows, twinTables } from "./tables.js";

export default defineAnalysis({
  title: "Twins",
  tables: twinTables,
  figures: () => import("./figures.js"),
  findings: [twinsFinding],
  headline: twinsHeadline,
  methods: (results) =>
    paragraph(
      twinRows(results, "twins").length > 0 &&
        "Twins were scored over complete pairs by the correlation between twins' and participants' answers within conditions, and by their accuracy over all conditions, beside a baseline that predicts each person by the median, or for a choice the mode, of the others in their condition. The factor by which very many model answers would multiply the effective sample size, under prediction-powered inference, was approximated as 1 / (1 − r²), with the correlation r pooled within conditions.",
      twinRows(results, "twins").some(({ weighted }) => weighted) &&
        "Their accuracies used the survey weights, and their correlations did not.",
    ),
});
