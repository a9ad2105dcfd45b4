import * as Plot from "@observablehq/plot";
import type { ComparedRow } from "../compare/rows.js";
import { modelOf } from "../dataset.js";
import type { Chart } from "../drawing/figure.js";
import { defineFigure, WIDTH } from "../drawing/figure.js";
import { boxKey, caption, dotKey, GREY, INK, labelledRows, legend, SERIES } from "../drawing/parts.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import type { SetupCells } from "../prose/setup-names.js";
import { setupKey, variedSettings } from "../prose/setup-names.js";
import { withNumbers } from "../results.js";
import { present } from "../samples.js";
import { leadingFirst, primaryComparisons } from "./comparisons.js";
import { effectRows } from "./tables.js";

const LEAST_SETUPS = 3;
/** With more models than this, their names would not fit a page as rows. */
const MOST_MODELS = 24;
const HEIGHT = 190;

/** A specification curve (Simonsohn, Simmons & Nelson, 2020) of the leading effect. */
export const setupsFigure = defineFigure({
  id: "effect_by_setup",
  title: "One effect across all setups",
  rows: (results) => effectRows(results, "effects").filter(({ primary }) => primary),
  draw(_, results) {
    const [lead] = leadingFirst(primaryComparisons(results), results);
    if (!lead || lead.models.length < LEAST_SETUPS) return null;
    const { printed, people } = lead;
    const scaled = (row: ComparedRow) => {
      const [value = null, low = null, high = null] = [row.estimate, row.ci_low, row.ci_high].map(
        (one) => one && one * (printed.isShare ? 100 : 1),
      );
      return { value, low, high };
    };
    const sorted = lead.models.toSorted((first, second) => (first.estimate ?? 0) - (second.estimate ?? 0));
    const labels = new Map(results.dataset.setups.map((setup) => [setupKey(setup), modelOf(setup)]));
    const modelIn = (row: SetupCells) => labels.get(setupKey(row)) ?? null;
    const models = [...new Set(sorted.map(modelIn))];
    const choices = [
      ...(models.length > 1 && models.length <= MOST_MODELS ? [{ values: present(models), wordsFor: modelIn }] : []),
      ...variedSettings(sorted),
    ];
    const lines = choices.flatMap(({ values, wordsFor }, group) => values.map((words) => ({ words, wordsFor, group })));
    const rows = labelledRows(
      lines.map(({ words }) => words),
      { widest: 200, least: 15, gap: 2 },
    );
    const left = Math.max(rows.width, 60);
    const x = { type: "linear", domain: [-0.5, sorted.length - 0.5], axis: null } satisfies Plot.ScaleOptions;
    const radius = Math.min(3.5, Math.max(1.2, (WIDTH - left) / sorted.length / 2.6));
    const points = sorted.map((row, place) => ({ ...scaled(row), place }));
    const band = people ? [scaled(people)] : [];
    const { fill } = SERIES[0];
    const curve: Chart = {
      ...{ width: WIDTH, height: HEIGHT, marginLeft: left, marginRight: 10, marginTop: 8, marginBottom: 10, x },
      y: { type: "linear", nice: true, axis: null },
      marks: [
        Plot.gridY({ stroke: INK, strokeOpacity: 0.1 }),
        Plot.axisY({ label: null, tickSize: 3 }),
        Plot.rect(withNumbers(band, "low", "high"), { y1: "low", y2: "high", fill: "#d9dde3" }),
        Plot.ruleY(band, { y: "value", stroke: INK, strokeWidth: 1.5 }),
        Plot.ruleY([0], { stroke: GREY, strokeDasharray: "4 3" }),
        Plot.ruleX(withNumbers(points, "low", "high"), { x: "place", y1: "low", y2: "high", stroke: fill }),
        Plot.dot(points, { x: "place", y: "value", r: radius, fill }),
      ],
    };
    const made = lines.flatMap(({ words, wordsFor, group }, line) =>
      sorted.flatMap((row, place) =>
        wordsFor(row) === words ? { place, y: rows.y[line]?.middle, fill: group % 2 === 0 ? INK : GREY } : [],
      ),
    );
    const grid: Chart = {
      ...{ ...rows.frame(0, 6), width: WIDTH - left, marginRight: 10, x, color: { type: "identity" } },
      marks: [rows.stripes(), Plot.dot(made, { x: "place", y: "y", r: radius, fill: "fill" })],
    };
    const keys = [dotKey("A setup", { fill }), ...(people ? [boxKey("People", "#d9dde3")] : [])];
    return {
      rows: [
        caption(`${lead.planned.label}, on ${outcomeTitle(printed, "percentage points")}`, { fontWeight: "bold" }),
        legend(keys),
        [curve],
        ...(lines.length > 0 ? [[{ ...rows.panel(0), width: left }, grid]] : []),
      ],
      caption: paragraph(
        "Each column is a setup, in the order of their effects. Lines are 95% intervals. A dot without a line is a fixed value, or rests on too few answers for an interval. The dots below a column give the setup's model and settings.",
        people && "The black line and grey band are the people's effect and its interval.",
      ),
    };
  },
});
