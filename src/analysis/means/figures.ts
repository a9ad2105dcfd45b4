import { sum } from "../../stats/moments.js";
import { comparedSeries } from "../drawing/compared-series.js";
import { defineFigure } from "../drawing/figure.js";
import { forest } from "../drawing/forest.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { present } from "../samples.js";
import { meansByOutcome } from "./cells.js";
import { meanRows } from "./tables.js";

const MOST = { models: 3, outcomes: 3, marks: 40 };

export const meansFigure = defineFigure({
  id: "means",
  title: "Mean answers",
  rows: (results) => meanRows(results, "means"),
  draw(rows, results) {
    const outcomes = meansByOutcome(results);
    if (outcomes.every(({ length }) => length < 2)) return null;
    const { series, marksOf, why } = comparedSeries(rows, results, MOST.models);
    let room = Math.floor(MOST.marks / series.length);
    const panels = outcomes.slice(0, MOST.outcomes).flatMap((cells, place) => {
      const shown = place === 0 ? cells.slice(0, Math.max(room, 12)) : cells.length <= room ? cells : [];
      const { printed } = cells[0];
      room -= shown.length;
      const marked = shown.map(({ label, people, models }) => ({
        label,
        marks: marksOf(present([people, ...models]), printed.isShare ? 100 : 1),
      }));
      return shown.length > 0 ? { title: outcomeTitle(printed), rows: marked } : [];
    });
    const drawn = rows.filter((row) => marksOf([row], 1).length > 0);
    const isWhole = sum(panels.map((panel) => panel.rows.length)) === outcomes.flat().length;
    return {
      rows: forest(series, panels),
      caption: paragraph(
        `${rows.some(({ weighted }) => weighted) ? "Weighted means" : "Means"} with their 95% confidence intervals${results.dataset.study.definition.analysis.effects?.covariates ? ", not adjusted for the covariates" : ""}.`,
        drawn.some(({ ci_low }) => ci_low === null) && "A single or fixed answer has no interval.",
        drawn.some(({ sd, ci_low }) => sd === 0 && ci_low !== null) &&
          "Where a model gave the same answer every time, its interval rests on an assumed minimum variance.",
        !isWhole && "The supplement has the other means.",
        why,
      ),
    };
  },
});
