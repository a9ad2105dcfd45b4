import { groupBy } from "../../base/group-by.js";
import { comparedSeries } from "../drawing/compared-series.js";
import { defineFigure } from "../drawing/figure.js";
import { forest } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { differencesIn } from "./differences.js";
import { languageRows } from "./tables.js";

const MOST_MODELS = 3;
const MOST_OUTCOMES = 4;
/** So that the figure fits half a page. */
const MOST_MARKS = 28;

export const languagesFigure = defineFigure({
  id: "language_differences",
  title: "Differences between languages",
  rows: (results) => languageRows(results, "language_differences"),
  draw(rows, results) {
    const all = differencesIn(rows, results);
    if (all.length === 0) return null;
    const style = comparedSeries(rows, results, MOST_MODELS);
    const fitting = all.slice(0, MOST_MARKS / style.series.length);
    const byOutcome = [...groupBy(fitting, ({ printed }) => printed)].slice(0, MOST_OUTCOMES);
    const panels = byOutcome.map(([{ label, unit, isShare }, own]) => ({
      title: `${label}${unit && ` (${unit.trim()})`}`,
      line: 0,
      rows: own.map(({ name, people, models }) => ({
        label: name,
        marks: style.marksOf([...(people ? [people] : []), ...models], isShare ? 100 : 1),
      })),
    }));
    const shown = panels.flatMap((panel) => panel.rows).length;
    const caption = paragraph(
      "Differences with their 95% intervals. One that crosses the line at 0 is not clearly there.",
      rows.some(({ verdict }) => verdict) && "The words compare a model's difference with the people's.",
      shown < all.length && `The figure shows ${shown} of the ${all.length} differences.`,
      style.why,
    );
    return { rows: forest(style.series, panels), caption };
  },
});
