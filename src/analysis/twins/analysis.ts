import { defineAnalysis, type Summary } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { primaryTwinRows, twinsAnswer } from "./findings.js";
import { type TwinRow, twinRows, twinTables } from "./tables.js";

const MOST_SHOWN_ROWS = 20;

export default defineAnalysis({
  title: "Twins",
  tables: twinTables,
  figures: () => import("./figures.js"),
  findings: [{ topic: "Twins", table: "twins", say: twinsAnswer }],
  methods: (results) =>
    paragraph(
      twinRows(results, "twins").length > 0 &&
        "Twins were scored over complete pairs, pooled across conditions, by their correlation with their people (Fisher interval) and by accuracy, beside a baseline that predicts each person by the median, or for a choice the mode, of the others in their condition. Their worth is the ceiling 1 / (1 − r²) on the gain in sample size under prediction-powered inference, with r taken within conditions.",
      twinRows(results, "twins").some(({ weighted }) => weighted) &&
        "Their accuracies used the survey weights, and their correlations did not.",
    ),
  summary(results): Summary<ReturnType<typeof twinTables>[number], "twinsFigure"> {
    const keyOf = (row: TwinRow) => `${row.outcome} ${setupKey(row)}`;
    const shown = new Set(primaryTwinRows(results).slice(0, MOST_SHOWN_ROWS).map(keyOf));
    const setup = ["model", "variant", "temperature", "images", "asking"] as const;
    const measures = [
      "n",
      "r",
      "ci_low",
      "ci_high",
      "accuracy",
      "baseline_accuracy",
      "sd_ratio",
      "r_within",
      "gain_ceiling",
    ] as const;
    return {
      relevance: "design",
      answer: twinsAnswer(results),
      show: [
        { figure: "twinsFigure" },
        { table: "twins", where: (row) => shown.has(keyOf(row)), columns: ["outcome", ...setup, ...measures] },
      ],
    };
  },
});
