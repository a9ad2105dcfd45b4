import { groupBy } from "../../base/group-by.js";
import { besidePeople } from "../drawing/beside-people.js";
import { defineFigure } from "../drawing/figure.js";
import { comparisonRows } from "./tables.js";

export const comparisonFigure = defineFigure({
  id: "comparison",
  title: "Scores by condition",
  rows: (results) => comparisonRows(results, "comparison"),
  draw(rows, results) {
    const byScore = groupBy(rows, ({ score }) => score);
    const panels = results.dataset.study.scores.map(({ id, label, range }) => ({
      title: label,
      range,
      rows: byScore.get(id) ?? [],
    }));
    const names = { centre: "median", band: "interquartile range", axis: "Score (mean of its items)" };
    return besidePeople({ panels, columns: { centre: "median", low: "q1", high: "q3" }, names }, results);
  },
});
