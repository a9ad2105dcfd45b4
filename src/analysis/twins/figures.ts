import { groupBy } from "../../base/group-by.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { defineFigure } from "../drawing/figure.js";
import { baselineSeries, forest, modelSeries } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { accuracyLabel, oncePerAccuracy, primaryTwinRows } from "./findings.js";

const MOST_MODELS = 3;
const MOST_OUTCOMES = 8;

export const twinsFigure = defineFigure({
  id: "twins",
  title: "Twins beside their baseline",
  rows: primaryTwinRows,
  draw(rows, results) {
    const { featured, why } = featuredSetups(rows, results, MOST_MODELS);
    const outcomes = [...groupBy(oncePerAccuracy(results.dataset.study, rows), ({ outcome }) => outcome)];
    if (outcomes.length === 0) return null;
    const lines = outcomes.slice(0, MOST_OUTCOMES).map(([id, own]) => ({
      label: accuracyLabel(results.dataset.study, id),
      found: featured.flatMap(({ key }, series) =>
        own.filter((row) => setupKey(row) === key).map((row) => ({ series, row })),
      ),
    }));
    const accuracy = lines.map(({ label, found }) => ({
      label,
      marks: found.flatMap(({ series, row }) => [
        { series, value: 100 * row.accuracy },
        { series: featured.length, value: 100 * row.baseline_accuracy },
      ]),
    }));
    const spread = lines.map(({ label, found }) => ({
      label,
      marks: found.map(({ series, row }) => ({ series, value: row.sd_ratio })),
    }));
    return {
      rows: forest(
        [...modelSeries(featured), baselineSeries("Baseline: the typical answer of the others")],
        [
          { title: "Accuracy for a person (%)", rows: accuracy, line: 100 },
          { title: "The twins' SD over the people's", rows: spread, line: 1, from: 0 },
        ],
      ),
      caption: paragraph(
        "Twins add something only where they lie to the right of the baseline below them. An SD ratio under 1 means that they vary less than people.",
        rows.some(({ weighted }) => weighted) && "Accuracies are weighted, and SDs are not.",
        outcomes.length > lines.length && `The figure shows the first ${lines.length} of ${outcomes.length} outcomes.`,
        why,
      ),
    };
  },
});
