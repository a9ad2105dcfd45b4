import * as Plot from "@observablehq/plot";
import { groupBy } from "../../base/group-by.js";
import { type Chart, defineFigure, WIDTH } from "../drawing/figure.js";
import {
  axisBelow,
  boxKey,
  dotKey,
  GREY,
  INK,
  LABEL,
  labelledRows,
  legend,
  SERIES,
  wrapped,
} from "../drawing/parts.js";
import { coefficient } from "../prose/numbers.js";
import { paragraph, spoken } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { labelOf, mostReal, withNumbers } from "../results.js";
import { baselineNamer } from "./survival.js";
import { sensitivityRows } from "./tables.js";

/** One hue from light to dark, legible to colour-blind readers and in grey print. */
const CLASSES = [
  { id: "highly_robust", fill: "#eaf2fa", ink: INK },
  { id: "moderately_robust", fill: "#8fbfe0", ink: INK },
  { id: "sensitive", fill: "#0b4a82", ink: "white" },
];
const NARROWEST_CELL = 32;

export const heatMapFigure = defineFigure({
  id: "pss",
  title: "Prompt sensitivity by model, kind of change and score",
  rows: (results) => sensitivityRows(results, "pss"),
  draw(all, results) {
    const { dataset } = results;
    const rows = withNumbers(all, "pss");
    if (rows.length === 0) return null;
    const lines = [...groupBy(rows, (row) => `${setupKey(row)}\n${row.category}`).values()];
    const name = baselineNamer(results);
    const labels = labelledRows(
      lines.map(([row]) => `${name(row)}: ${spoken(row.category)}`),
      { widest: 270, least: 20 },
    );
    const cells = lines.flatMap((line, index) =>
      line.map((row) => ({
        ...labels.y[index],
        ...CLASSES.find(({ id }) => id === row.robustness),
        score: row.score,
        pss: row.pss,
      })),
    );
    const room = WIDTH - labels.width - 50;
    const scores = [...new Set(rows.map(({ score }) => String(score)))];
    const across = Math.ceil(scores.length / Math.ceil(scores.length / Math.floor(room / NARROWEST_CELL)));
    const cellWidth = Math.min(70, room / across);

    const blocks = Array.from({ length: Math.ceil(scores.length / across) }, (_, block): Chart[] => {
      const domain = scores.slice(block * across, (block + 1) * across);
      const titles = domain.map((score) => ({ score, ...wrapped(labelOf(dataset.study.scores, score), 150) }));
      const bottom = Math.max(...titles.map(({ width, height }) => (width + height) * 0.71)) + 12;
      const shown = cells.filter(({ score }) => domain.includes(String(score)));
      const plot: Chart = {
        ...labels.frame(2, bottom),
        width: domain.length * cellWidth,
        x: { type: "band", domain, padding: 0, axis: null },
        color: { type: "identity" },
        marks: [
          Plot.barY(shown, { x: "score", y1: "top", y2: "bottom", fill: "fill", inset: 0.5 }),
          Plot.text(shown, {
            x: "score",
            y: "middle",
            text: ({ pss }) => coefficient(pss, 3),
            fill: "ink",
            fontSize: 10,
          }),
          Plot.text(titles, {
            ...LABEL,
            x: "score",
            text: "text",
            frameAnchor: "bottom",
            dy: 8,
            rotate: -45,
            textAnchor: "end",
            lineAnchor: "middle",
          }),
        ],
      };
      return [{ ...labels.panel(2), width: labels.width + 45 }, plot];
    });
    return {
      rows: [legend(CLASSES.map(({ id, fill }) => boxKey(spoken(id), fill))), ...blocks],
      caption:
        "A cell is the prompt sensitivity score (PSS): the variance of a score over the baseline prompt and its variants of one kind, as a share of the scale's squared range.",
    };
  },
});

export const prosaFigure = defineFigure({
  id: "pss_prosa",
  title: "Two measures of prompt sensitivity",
  rows: (results) => sensitivityRows(results, "pss"),
  draw(all, results) {
    const rows = mostReal(withNumbers(all, "pss", "pss_prosa"));
    if (rows.length === 0) return null;
    const categories = [...groupBy(rows, ({ category }) => spoken(category))];
    const style = (index: number) => ({ ...(SERIES[index] ?? { fill: GREY }), stroke: "white", strokeWidth: 0.5 });
    const from0 = (id: "pss" | "pss_prosa") => [0, rows.reduce((most, row) => Math.max(most, row[id]), 0) || 1];
    const [correlation] = withNumbers(mostReal(sensitivityRows(results, "pss_correlation")), "rho", "n");
    const rho = correlation && `Spearman's ρ = ${coefficient(correlation.rho)}, n = ${correlation.n}`;
    const plot: Chart = {
      width: WIDTH,
      height: 400,
      marginTop: 10,
      marginRight: 20,
      marginBottom: 40,
      marginLeft: 64,
      x: { domain: from0("pss_prosa"), nice: true, inset: 8 },
      y: { domain: from0("pss"), nice: true, inset: 8 },
      marks: [
        axisBelow({ label: "PSS-ProSA (mean absolute difference between prompts)", tickSpacing: 80 }),
        Plot.gridY({ stroke: INK, strokeOpacity: 0.12 }),
        Plot.frame({ anchor: "left", stroke: GREY }),
        Plot.axisY({
          label: "PSS (scaled variance over prompts)",
          labelAnchor: "center",
          labelArrow: "none",
          tickSize: 3,
        }),
        categories.map(([, group], index) =>
          Plot.dot(group, { x: "pss_prosa", y: "pss", r: 3.8, fillOpacity: 0.8, ...style(index) }),
        ),
        rho ? Plot.text([rho], { frameAnchor: "top-left", dx: 14, dy: 14 }) : null,
      ],
    };
    return {
      rows: [legend(categories.map(([label], index) => dotKey(label, style(index)))), [plot]],
      caption: paragraph("A point is one score of one model under one kind of change to the prompt.", rho && `${rho}.`),
    };
  },
});
