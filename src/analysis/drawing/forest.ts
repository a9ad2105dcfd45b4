import * as Plot from "@observablehq/plot";
import { type Chart, WIDTH } from "./figure.js";
import { axisBelow, dotKey, GREY, heading, INK, labelledRows, legend, SERIES } from "./parts.js";

interface Mark {
  series: number;
  value: number | null;
  low?: number | null;
  high?: number | null;
  /** Printed in the right margin. */
  remark?: string | null;
}

export interface ForestPanel {
  title: string;
  /** A heading is a row without marks, whose label is bold. */
  rows: { label: string; marks: Mark[]; isHeading?: boolean }[];
  /** A value that the axis must reach, where a line is drawn. */
  line?: number;
  /** A second value that the axis must include, without a line. */
  from?: number;
}

export interface Series {
  label: string;
  style: Plot.DotOptions & { fill: string };
}

export const peopleSeries = (label = "People"): Series => ({ label, style: { fill: INK, symbol: "diamond" } });
export const baselineSeries = (label: string, symbol: "square" | "triangle" | "diamond" = "square"): Series => ({
  label,
  style: { fill: "white", stroke: INK, symbol },
});
export const modelSeries = (models: { name: string }[]): Series[] =>
  models.map(({ name }, index) => ({ label: name, style: SERIES[index] ?? SERIES[0] }));

const STEP = 12;

/** Stacked forest plots, each with its own axis. Within a row, each series is at its own height. */
export function forest(series: Series[], panels: ForestPanel[]): Chart[][] {
  const layout = (rows: ForestPanel["rows"]) =>
    labelledRows(
      rows.map(({ label }) => label),
      {
        widest: 250,
        least: Math.max(...rows.map(({ marks }) => marks.length)) * STEP + 8,
        headings: rows.map(({ isHeading = false }) => isHeading),
      },
    );
  const shown = panels.filter(({ rows }) => rows.length > 0);
  const labelWidth = Math.max(...shown.map(({ rows }) => layout(rows).width));
  const hasRemarks = shown.some(({ rows }) => rows.some(({ marks }) => marks.some(({ remark }) => remark)));
  const charts = shown.map(({ title, rows, line, from }): Chart[] => {
    const labels = layout(rows);
    const width = WIDTH - labelWidth;
    const marginRight = hasRemarks ? 136 : 16;
    const head = heading(title, width - marginRight);
    const points = rows.flatMap(({ marks }, row) =>
      marks
        .map((mark, place) => ({ ...mark, y: (labels.y[row]?.middle ?? 0) + (place - (marks.length - 1) / 2) * STEP }))
        .filter(({ value }) => value !== null),
    );
    const marks = series.map(({ style }, index) => {
      const own = points.filter((point) => point.series === index);
      const spans = own.filter(({ low }) => typeof low === "number");
      return [
        Plot.ruleY(spans, { y: "y", x1: "low", x2: "high", stroke: style.stroke ?? style.fill, strokeWidth: 1.5 }),
        Plot.dot(own, { x: "value", y: "y", r: 3.8, ...style }),
      ];
    });
    const remarks = points.filter(({ remark }) => remark);
    return [
      { ...labels.panel(head.height), width: labelWidth },
      {
        ...labels.frame(head.height, 26),
        width,
        marginLeft: 12,
        marginRight,
        x: { type: "linear", inset: 8, nice: true },
        marks: [
          labels.stripes(),
          axisBelow(),
          Plot.ruleX(line === undefined ? [] : [line], { stroke: GREY, strokeWidth: 1.5 }),
          Plot.ruleX(from === undefined ? [] : [from], { stroke: "none" }),
          marks,
          Plot.text(remarks, { y: "y", text: "remark", frameAnchor: "right", textAnchor: "start", dx: 8 }),
          head.mark,
        ],
      },
    ];
  });
  return [legend(series.map(({ label, style }) => dotKey(label, style))), ...charts];
}
