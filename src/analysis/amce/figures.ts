import { comparedSeries } from "../drawing/compared-series.js";
import { defineFigure } from "../drawing/figure.js";
import { forest } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { present } from "../samples.js";
import { amceRows } from "./tables.js";
import type { ValueEffect } from "./values.js";
import { attributeLabel, valuesByOutcome } from "./values.js";

const MOST_MODELS = 3;

export const amceFigure = defineFigure({
  id: "amce",
  title: "Effects of the attributes",
  rows: (results) => amceRows(results, "amce"),
  draw(_, results) {
    const [lead] = valuesByOutcome(results);
    if (!lead) return null;
    const { printed, values } = lead;
    const rowsOf = ({ people, models }: ValueEffect) => present([people, ...models]);
    const { series, marksOf, why } = comparedSeries(values.flatMap(rowsOf), results, MOST_MODELS);
    const rows = values.map((value) => ({
      label: value.isReference ? `${attributeLabel(value.attribute)} (against ${value.label})` : value.label,
      isHeading: value.isReference,
      marks: value.isReference ? [] : marksOf(rowsOf(value), printed.isShare ? 100 : 1),
    }));
    return {
      rows: forest(series, [
        { title: `Change in ${printed.phrase}${printed.unit && ` (${printed.unit.trim()})`}`, line: 0, rows },
      ]),
      caption: paragraph(
        "Each value's effect against its attribute's first value, with its 95% interval.",
        values.some(({ models }) => models.some(({ verdict }) => verdict)) &&
          "The words compare a model's effect with the people's.",
        why,
      ),
    };
  },
});
