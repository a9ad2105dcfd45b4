import { groupBy } from "../../base/group-by.js";
import { comparedSeries } from "../drawing/compared-series.js";
import { defineFigure } from "../drawing/figure.js";
import { forest } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { leadingOutcome } from "./findings.js";
import { amceRows } from "./tables.js";

const MOST_MODELS = 3;

export const amceFigure = defineFigure({
  id: "amce",
  title: "Effects of the attributes",
  rows: (results) => amceRows(results, "amce"),
  draw(_, results) {
    const leading = leadingOutcome(results);
    if (!leading) return null;
    const { design, outcome, people, models } = leading;
    const { series, marksOf, why } = comparedSeries([...people, ...models], results, MOST_MODELS);
    const byValue = groupBy([...people, ...models], ({ attribute, level }) => `${attribute}\n${level}`);
    const isChoice = outcome.kind === "choice";
    const rows = design.attributes.flatMap(({ id, label, values: [first, ...rest] }) =>
      rest.map((value) => ({
        label: `${label}: ${value.label} − ${first?.label}`,
        marks: marksOf(byValue.get(`${id}\n${value.id}`) ?? [], isChoice ? 100 : 1),
      })),
    );
    return {
      rows: forest(series, [
        { title: `${outcome.label} (${isChoice ? "percentage points" : "points"})`, line: 0, rows },
      ]),
      caption: paragraph(
        "Each value's effect against its attribute's first value, with its 95% interval.",
        people.length > 0 && models.length > 0 && "The words compare a model's effect with the people's.",
        why,
      ),
    };
  },
});
