import * as Plot from "@observablehq/plot";
import { groupBy } from "../../base/group-by.js";
import { paragraph } from "../prose/prose.js";
import { type SetupCells, setupKey } from "../prose/setup-names.js";
import { type Results, withNumbers } from "../results.js";
import type { RowWith } from "../table.js";
import { featuredSetups } from "./featured-setups.js";
import { type Chart, type Drawing, WIDTH } from "./figure.js";
import {
  axisBelow,
  BAND,
  boxKey,
  caption,
  dotKey,
  GREY,
  heading,
  INK,
  labelledRows,
  legend,
  lineKey,
  SERIES,
} from "./parts.js";

const PUBLISHED = { symbol: "times", stroke: INK, strokeWidth: 1.4, r: 4 } as const;
const OTHER = { fill: "#6b727c", r: 1.7 };

const UNITS = {
  repeats: "repeats (passes through the questionnaire)",
  imported: "imported respondents",
  personas: "personas",
  twins: "twins of the participants",
};

type Placed = SetupCells & RowWith<"kind" | "condition" | "mean">;

interface Plan<R> {
  panels: { title: string; rows: R[]; range: { min: number; max: number } | null }[];
  /** The table columns that give a mark's position and the ends of the people's band. */
  columns: Record<"centre" | "low" | "high", keyof R & string>;
  names: { centre: string; band: string; axis: string };
  /** Whether to draw a line at zero. */
  zero?: boolean;
}

/** A panel for each measure and a row for each condition, with people as a band and models as dots. */
export function besidePeople<R extends Placed>(
  { panels: all, columns, names, zero }: Plan<R>,
  results: Results,
): Drawing | null {
  const { conditions } = results.dataset.study;
  const centreOf = (row: R) => row[row.kind === "published" ? "mean" : columns.centre];
  const panels = all
    .map((panel) => ({ ...panel, rows: panel.rows.filter((row) => typeof centreOf(row) === "number") }))
    .filter(({ rows }) => rows.length > 0);
  const kinds = groupBy(
    panels.flatMap(({ rows }) => rows),
    ({ kind }) => kind,
  );
  if (!kinds.has("human") && !kinds.has("model")) return null;

  const { featured, others, why } = featuredSetups(kinds.get("model") ?? [], results, SERIES.length);
  const lanes = featured.length + (others > 0 ? 1 : 0);
  const labels = labelledRows(
    conditions.map(({ label }) => label),
    { widest: 130, least: Math.max(22, 10 + lanes * 5.5) },
  );
  const place = new Map(conditions.map(({ id }, index) => [id, labels.y[index]?.middle ?? 0]));
  const y = (offset: number) => (row: R) => (place.get(String(row.condition)) ?? 0) + offset;
  const lane = (index: number) => y((index - (lanes - 1) / 2) * 5.5);
  const reach = Math.max(7, lanes * 2.75 + 2);
  const across = panels.length === 4 ? 2 : Math.min(3, panels.length);
  const width = Math.floor((WIDTH - labels.width) / across);
  const top = Math.max(...panels.map(({ title }) => heading(title, width - 16).height));
  const values = [...kinds.values()].flat().flatMap((row) => [centreOf(row), row[columns.low], row[columns.high]]);
  const sorted = Float64Array.from([
    ...(zero ? [0] : []),
    ...values.filter((value) => typeof value === "number"),
  ]).sort();

  const plots = panels.map(({ title, rows, range }): Chart => {
    const people = rows.filter(({ kind }) => kind === "human");
    const bySetup = groupBy(
      rows.filter(({ kind }) => kind === "model"),
      setupKey,
    );
    const rest = [...bySetup].flatMap(([key, group]) => (featured.some((setup) => setup.key === key) ? [] : group));
    const distinct = [...groupBy(rest, (row) => `${row.condition} ${centreOf(row)}`).values()].map(([row]) => row);
    const span = { y1: y(-reach), y2: y(reach) };
    const points = range && range.max - range.min <= 10 && Number.isInteger(range.max - range.min);
    return {
      ...labels.frame(top, 22),
      width,
      marginLeft: 6,
      marginRight: 10,
      x: range
        ? { domain: [range.min, range.max], inset: 7 }
        : { ...(zero && { domain: [sorted[0], sorted.at(-1)] }), nice: true, inset: 7 },
      marks: [
        labels.stripes(),
        axisBelow(points ? { ticks: range.max - range.min, tickFormat: "~f" } : {}),
        zero ? Plot.ruleX([0], { stroke: GREY }) : null,
        Plot.rect(withNumbers(people, columns.low, columns.high), {
          ...span,
          x1: columns.low,
          x2: columns.high,
          fill: BAND,
        }),
        Plot.ruleX(people, { ...span, x: centreOf, stroke: INK, strokeWidth: 2 }),
        Plot.dot(
          rows.filter(({ kind }) => kind === "published"),
          { x: centreOf, y: y(0), ...PUBLISHED },
        ),
        Plot.dot(distinct, { x: centreOf, y: lane(lanes - 1), ...OTHER }),
        featured.map(({ key }, index) =>
          Plot.dot(bySetup.get(key) ?? [], {
            x: centreOf,
            y: lane(index),
            r: 3.3,
            stroke: "white",
            strokeWidth: 0.5,
            ...SERIES[index],
          }),
        ),
        heading(title, width - 16).mark,
      ],
    };
  });

  const drawn = new Set(kinds.get("model")?.map(setupKey));
  const units = new Set(
    results.dataset.setups.flatMap((setup) => (drawn.has(setupKey(setup)) ? UNITS[setup.kind] : [])),
  );
  const keys = [
    ...(kinds.has("human")
      ? [lineKey(`People: ${names.centre}`, { stroke: INK, strokeWidth: 2 }), boxKey(`People: ${names.band}`, BAND)]
      : []),
    ...(kinds.has("published") ? [dotKey("Published human mean", PUBLISHED)] : []),
    ...featured.map(({ name }, index) => dotKey(name, { ...SERIES[index] })),
    ...(others > 0 ? [dotKey(`Other setups (${others})`, OTHER)] : []),
  ];
  const grid = Array.from({ length: Math.ceil(plots.length / across) }, (_, row) => [
    labels.panel(top),
    ...plots.slice(row * across, (row + 1) * across),
  ]);
  return {
    rows: [legend(keys), ...grid, caption(names.axis, { dx: labels.width / 2 })],
    caption: paragraph(
      kinds.has("human") && `The black line is the people's ${names.centre} and the grey band their ${names.band}.`,
      kinds.has("model") && `A symbol is a model setup's ${names.centre} over its ${[...units].join(" or ")}.`,
      why,
    ),
  };
}
