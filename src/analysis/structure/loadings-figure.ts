import * as Plot from "@observablehq/plot";
import { featuredSetups } from "../drawing/featured-setups.js";
import type { Chart } from "../drawing/figure.js";
import { defineFigure, WIDTH } from "../drawing/figure.js";
import { caption, heading, INK, labelledRows } from "../drawing/parts.js";
import { coefficient } from "../prose/numbers.js";
import { questionLabel } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { mostReal, withNumbers } from "../results.js";
import { structureRows } from "./tables.js";

const MOST = { models: 2, items: 60, components: 8 };
/** From this size up, a loading is usually read as belonging to its component. */
const SALIENT = 0.3;
/** Cells narrower than this have no room for a number. */
const LEAST_CELL = 25;

export const loadingsFigure = defineFigure({
  id: "loadings",
  title: "How the items group",
  rows: (results) => structureRows(results, "loadings"),
  draw(all, results) {
    const { study } = results.dataset;
    const rows = withNumbers(all, "loading", "component");
    const { featured, why } = featuredSetups(
      mostReal(rows.filter(({ kind }) => kind === "model")),
      results,
      MOST.models,
    );
    const samples = [
      { name: "People", own: rows.filter(({ kind }) => kind === "people") },
      ...featured.map(({ key, name }) => ({
        name,
        own: rows.filter((row) => row.kind === "model" && setupKey(row) === key),
      })),
    ].filter(({ own }) => own.length > 0);
    const items = new Set(rows.map(({ item }) => item));
    if (samples.length === 0 || items.size > MOST.items || study.scores.length > MOST.components) return null;

    const lines = study.scores.flatMap(({ label, items: own }) => [
      { label, item: null as string | null },
      ...own.flatMap(({ id }) => (items.delete(id) ? { label: questionLabel(study, id), item: id } : [])),
    ]);
    const labels = labelledRows(
      lines.map(({ label }) => label),
      { widest: 270, least: 14, gap: 1, headings: lines.map(({ item }) => item === null) },
    );
    const width = Math.min(240, Math.floor((WIDTH - labels.width) / samples.length));
    const top = Math.max(...samples.map(({ name }) => heading(name, width - 12).height));
    const colour = Plot.scale({ color: { type: "linear", scheme: "RdBu", domain: [-1.15, 1.15] } });
    const components = study.scores.length;
    const hasRoom = (width - 12) / components >= LEAST_CELL;
    const panels = samples.map(({ name, own }): Chart => {
      // In the order of the scores, so that a clean structure runs down the diagonal.
      const placeOf = (row: (typeof own)[number]) => study.scores.findIndex(({ id }) => id === row.score);
      const order = [
        ...new Set(own.toSorted((first, second) => placeOf(first) - placeOf(second)).map(({ component }) => component)),
      ];
      const cells = own.map(({ item, component, loading }) => ({
        ...labels.y[lines.findIndex((line) => line.item === item)],
        ...{ loading, x: order.indexOf(component) + 1, fill: colour.apply(loading) },
      }));
      const marked = hasRoom ? cells.filter(({ loading }) => Math.abs(loading) >= SALIENT) : [];
      return {
        ...{ ...labels.frame(top, 20), width, marginLeft: 6, marginRight: 6, color: { type: "identity" } },
        x: { type: "linear", domain: [0.5, components + 0.5], axis: null },
        marks: [
          Plot.rect(cells, {
            x1: ({ x }) => x - 0.5,
            x2: ({ x }) => x + 0.5,
            y1: "top",
            y2: "bottom",
            fill: "fill",
            stroke: "white",
          }),
          Plot.text(marked, {
            x: "x",
            y: "middle",
            text: ({ loading }) => coefficient(loading),
            fill: ({ loading }) => (Math.abs(loading) > 0.65 ? "white" : INK),
          }),
          Plot.axisX(
            order.map((_, place) => place + 1),
            { tickSize: 0, tickFormat: "d", label: null },
          ),
          heading(name, width - 12).mark,
        ],
      };
    });
    return {
      rows: [[labels.panel(top), ...panels], caption("Principal component", { dx: labels.width / 2 })],
      caption: paragraph(
        `Loadings of each item, after reverse scoring: blue is positive and red negative${hasRoom ? `, and those of ${coefficient(SALIENT)} or more in either direction are printed` : ""}.`,
        "Where the items group as their scores intend, each score's items are dark in one column.",
        why,
      ),
    };
  },
});
