import * as Plot from "@observablehq/plot";
import { groupBy } from "../../base/group-by.js";
import { outcomesOf } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";
import { type Chart, defineFigure, WIDTH } from "../drawing/figure.js";
import { modelSeries } from "../drawing/forest.js";
import { axisBelow, boxKey, caption, dotKey, heading, labelledRows, legend } from "../drawing/parts.js";
import { type ClosedItem, closedItems } from "../items/tables.js";
import { questionLabel } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf } from "../results.js";
import { closestFirst } from "./findings.js";
import { distanceRows } from "./tables.js";

const MOST = { models: 3, panels: 6, answers: 12, letters: 34 };
const PEOPLE_FILL = "#c3c8cf";

/** The items of the primary outcomes come first, each with all its conditions. */
function inOrder(study: Study): ClosedItem[] {
  const ids = [...new Set(outcomesOf(study).flatMap(({ score }) => score.items.map(({ id }) => id)))];
  const byItem = groupBy(closedItems(study), ({ item }) => item.id);
  return ids.flatMap((id) => byItem.get(id) ?? []).filter(({ options }) => options.length <= MOST.answers);
}

function answerLabel({ item }: ClosedItem, { value, label }: ClosedItem["options"][number]): string {
  const words = label.length > MOST.letters ? "" : label;
  return item.measure === "rating" ? `${words} ${value}`.trim() : words || String(value);
}

export const sharesFigure = defineFigure({
  id: "shares",
  title: "Shares of each answer",
  rows: (results) => distanceRows(results, "answer_shares"),
  draw(rows, results) {
    const { study, setups } = results.dataset;
    const name = setupNamer(setups);
    const ranked = [...groupBy(closestFirst(results), setupKey)];
    const models = ranked.slice(0, MOST.models).map(([key, [row]]) => ({ key, name: name(row) }));
    const series = modelSeries(models);
    const byUnit = groupBy(rows, ({ condition, item }) => `${condition} ${item}`);
    const all = inOrder(study).filter(({ condition, item }) => byUnit.has(`${condition} ${item.id}`));
    const shown = all.slice(0, MOST.panels).map((closed) => {
      return { closed, own: byUnit.get(`${closed.condition} ${closed.item.id}`) ?? [] };
    });
    if (shown.length === 0) return null;
    const drawn = shown.flatMap(({ own }) => own);
    const across = shown.length > 4 ? 3 : Math.min(2, shown.length);
    const most = Math.max(...drawn.map(({ share }) => 100 * (share ?? 0)));
    const titleOf = ({ item, condition }: ClosedItem) => {
      const label = questionLabel(study, item.id);
      return study.conditions.length > 1 ? `${label} (${labelOf(study.conditions, condition)})` : label;
    };
    const rowsOf = (closed: ClosedItem) =>
      labelledRows(
        closed.options.map((option) => answerLabel(closed, option)),
        { widest: 240 / across, least: 15, gap: 2 },
      );
    const labelWidth = Math.max(...shown.map(({ closed }) => rowsOf(closed).width));
    const width = Math.floor(WIDTH / across) - labelWidth;
    const top = Math.max(...shown.map(({ closed }) => heading(titleOf(closed), width - 10).height));

    const panels = shown.map(({ closed, own }): Chart[] => {
      const labels = rowsOf(closed);
      const points = own.map((row) => ({
        key: row.model === null ? null : setupKey(row),
        x: 100 * (row.share ?? 0),
        y: labels.y[closed.options.findIndex(({ value }) => String(value) === row.value)]?.middle ?? 0,
      }));
      const of = (key: string | null) => points.filter((point) => point.key === key);
      const marks = [
        axisBelow({ tickSpacing: 40 }),
        Plot.rect(of(null), { x1: 0, x2: "x", y1: ({ y }) => y - 6, y2: ({ y }) => y + 6, fill: PEOPLE_FILL }),
        models.map(({ key }, index) => Plot.dot(of(key), { x: "x", y: "y", r: 3.3, ...series[index]?.style })),
        heading(titleOf(closed), width - 10).mark,
      ];
      return [
        { ...labels.panel(top), width: labelWidth },
        {
          ...labels.frame(top, 24),
          width,
          marginLeft: 6,
          marginRight: 14,
          x: { domain: [0, most], nice: true },
          marks,
        },
      ];
    });
    const withWeights = drawn.filter(({ weighted }) => weighted).length;
    const weighting =
      withWeights === 0
        ? "not weighted"
        : withWeights === drawn.length
          ? "weighted"
          : "weighted only in the samples that have weights";
    const people = drawn.some(({ basis }) => basis === "published") ? "People (published shares)" : "People";
    return {
      rows: [
        legend([boxKey(people, PEOPLE_FILL), ...series.map(({ label, style }) => dotKey(label, style))]),
        ...[...groupBy([...panels.entries()], ([index]) => Math.floor(index / across)).values()].map((line) =>
          line.flatMap(([, charts]) => charts),
        ),
        caption("Share of answers (%)"),
      ],
      caption: paragraph(
        `The shares are ${weighting}.`,
        models.length > 0 && "A model that answers like people has its marks at the ends of the bars.",
        shown.length < all.length &&
          `The figure shows the first ${shown.length} of ${all.length} items and conditions.`,
        models.length < ranked.length && `Of ${ranked.length} setups, it names the closest.`,
      ),
    };
  },
});
