import * as Plot from "@observablehq/plot";
import { percent } from "../../../base/words/percent.js";
import { type Chart, WIDTH } from "../../drawing/figure.js";
import { axisBelow, BAND, caption, GREY, heading, INK, labelledRows } from "../../drawing/parts.js";
import { decimal } from "../../prose/numbers.js";
import type { RowWith } from "../../table.js";
import { judgeSentence } from "../names.js";

export interface Point {
  /** The index of its row's label. */
  row: number;
  value: number;
  low?: unknown;
  high?: unknown;
  /** Vertical position in the row, from -1 (top) to 1, so that intervals do not overlap. */
  offset?: number;
}

export interface DotPlot {
  title: string;
  domain: [number, number];
  /** The value that means no tendency either way. */
  neutral?: number;
  /** Whether the axis is in percent. */
  isShare?: boolean;
  /** Intervals to draw as bands behind all rows, where a line would be shorter than its symbol is wide. */
  bands?: Point[];
  series: { style: Plot.DotOptions & { fill: string }; points: Point[] }[];
}

export const PEOPLE = { fill: INK, symbol: "diamond" } as const;

/** A line that names the model that coded the texts, since a figure may be copied without its caption. */
export function judgeLine(rows: RowWith<"judge" | "origin">[]): Chart[] {
  const sentence = judgeSentence(rows);
  return sentence ? caption(sentence, { frameAnchor: "right", dx: -4 }) : [];
}

/** Plots side by side that share labelled rows. Plots without a point are left out. */
export function dotRows(names: string[], given: DotPlot[], rowHeight = 17): Chart[] {
  const plots = given.filter(({ series }) => series.some(({ points }) => points.length > 0));
  const labels = labelledRows(names, { widest: 270, least: names.length < 8 ? rowHeight + 8 : rowHeight });
  const width = Math.floor((WIDTH - labels.width) / plots.length);
  const top = Math.max(...plots.map(({ title }) => heading(title, width - 20).height));
  const y = ({ row, offset = 0 }: Point) => (labels.y[row]?.middle ?? 0) + offset * (rowHeight / 2 - 4);

  const panels = plots.map(({ title, domain, neutral, isShare, bands = [], series }): Chart => {
    // A t interval can reach past the values that a measure can take.
    const within = (end: unknown) => Math.min(domain[1], Math.max(domain[0], Number(end)));
    const steps = width > 300 ? 4 : 2;
    const ticks = Array.from({ length: steps + 1 }, (_, at) => domain[0] + (at * (domain[1] - domain[0])) / steps);
    return {
      ...labels.frame(top, 22),
      width,
      marginLeft: 12,
      marginRight: 16,
      x: { domain, inset: 5 },
      marks: [
        labels.stripes(),
        axisBelow({
          ticks,
          tickFormat: (tick) => (isShare ? percent(tick) : decimal(tick).replace(/\.?0+$/, "") || "0"),
        }),
        Plot.rect(
          bands.filter(({ low }) => typeof low === "number"),
          { x1: ({ low }) => within(low), x2: ({ high }) => within(high), fill: BAND },
        ),
        Plot.ruleX(neutral === undefined ? [] : [neutral], { stroke: GREY }),
        series.map(({ style, points }) => [
          Plot.ruleY(
            points.filter(({ low }) => typeof low === "number"),
            { y, x1: ({ low }) => within(low), x2: ({ high }) => within(high), stroke: style.fill, strokeWidth: 1.5 },
          ),
          Plot.dot(points, { x: "value", y, r: 3.5, ...style }),
        ]),
        heading(title, width - 20).mark,
      ],
    };
  });
  return [labels.panel(top), ...panels];
}
