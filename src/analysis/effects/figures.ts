import { groupBy } from "../../base/group-by.js";
import { comparedSeries } from "../drawing/compared-series.js";
import { type Drawing, defineFigure } from "../drawing/figure.js";
import { forest } from "../drawing/forest.js";
import { groupingLabel, groupLabel } from "../groups.js";
import { paragraph } from "../prose/prose.js";
import type { Comparison } from "./comparisons.js";
import { comparisonsOf, leadingFirst, primaryComparisons } from "./comparisons.js";
import { effectRows } from "./tables.js";

export { setupsFigure } from "./setups-figure.js";

const MOST_MODELS = 3;
const MOST_OUTCOMES = 4;
/** So that the figure fits half a page. */
const MOST_MARKS = 28;

function drawn(
  lines: (Comparison & { label: string })[],
  style: ReturnType<typeof comparedSeries>,
  rest: string | false,
): Drawing {
  const panels = [...groupBy(lines, ({ outcome }) => outcome)].map(([outcome, own]) => {
    return {
      title: `${own[0].printed.label}${own[0].printed.unit && ` (${own[0].printed.unit.trim()})`}`,
      line: 0,
      rows: own.map(({ label, people, models }) => ({
        label,
        marks: style.marksOf([...(people ? [people] : []), ...models], outcome.isShare ? 100 : 1),
      })),
    };
  });
  const caption = paragraph(
    "Effects with their 95% intervals. One that crosses the line at 0 is not clearly there.",
    lines.some(({ people, models }) => people && models.length > 0) &&
      "The words compare a model's effect with the people's.",
    rest,
    style.why,
  );
  return { rows: forest(style.series, panels), caption };
}

export const effectsFigure = defineFigure({
  id: "effects",
  title: "Effects",
  rows: (results) => effectRows(results, "effects").filter(({ primary }) => primary),
  draw(rows, results) {
    const all = comparisonsOf(rows, results);
    if (all.length === 0) return null;
    const style = comparedSeries(rows, results, MOST_MODELS);
    const ranked = leadingFirst(all, results);
    const outcomes = [...new Set(ranked.map(({ outcome }) => outcome))].slice(0, MOST_OUTCOMES);
    const chosen = ranked
      .filter(({ outcome }) => outcomes.includes(outcome))
      .slice(0, MOST_MARKS / style.series.length);
    const lines = all.filter((one) => chosen.includes(one)).map((one) => ({ ...one, label: one.planned.label }));
    const rest = `The figure shows ${lines.length} of the ${all.length} effects; the table has all.`;
    return drawn(lines, style, lines.length < all.length && rest);
  },
});

export const groupsFigure = defineFigure({
  id: "effects_by_group",
  title: "The leading effect in each group",
  rows: (results) => effectRows(results, "effects_by_group"),
  draw(rows, results) {
    const [lead] = leadingFirst(primaryComparisons(results), results);
    const { study } = results.dataset;
    const own = rows.filter(({ outcome, contrast }) => outcome === lead?.outcome.id && contrast === lead.planned.id);
    const lines = [
      ...groupBy(
        own,
        ({ by, group, minus }) =>
          `${groupingLabel(study, by)} ${groupLabel(study, by, group)}${minus ? ` − ${groupLabel(study, by, minus)}` : ""}`,
      ),
    ].flatMap(([label, found]) => comparisonsOf(found, results).map((one) => ({ ...one, label })));
    return lines.length === 0
      ? null
      : drawn(lines, comparedSeries(own, results, MOST_MODELS), `The contrast is ${lead?.planned.label}.`);
  },
});
