import * as Plot from "@observablehq/plot";
import { groupBy } from "../../base/group-by.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { type Chart, defineFigure, WIDTH } from "../drawing/figure.js";
import { axisBelow, caption, dotKey, GREY, heading, INK, labelledRows, legend, SERIES } from "../drawing/parts.js";
import { percent } from "../prose/numbers.js";
import { paragraph, spoken } from "../prose/prose.js";
import { type SetupCells, setupKey } from "../prose/setup-names.js";
import { labelOf, type Results } from "../results.js";
import type { Row } from "../table.js";
import { leftOut } from "./code-findings.js";
import { ALL_MODELS } from "./corrected/cells.js";
import { leadingBalances, leadingShares } from "./leading-rows.js";

/** A code is drawn if its share reaches this, as in Mansilla et al. (arXiv:2609.05037, Figures 7 and 8). */
const SHOWN_FROM = 0.2;
const MOST_CONDITIONS_ACROSS = 4;
/** The height that each writer has to itself within a line. */
const LANE = 7;
const PEOPLE_STYLE = { fill: INK, symbol: "wye" } as const;

type Dot = Row & SetupCells & { value: number; condition: string | null };

interface DotChart<R> {
  rows: R[];
  /** Each line of the chart, with the table rows that it shows. */
  lines: { label: string; rows: R[] }[];

  domain: [number, number];
  ticks: number[];
  print(value: number): string;
}

/** A panel for each condition, or one for all. Each line has a dot for the people and for each selected model. */
function dotChart<R extends Dot>({ rows, lines, domain, ticks, print }: DotChart<R>, results: Results) {
  const { featured, why } = featuredSetups(
    rows.filter(({ kind }) => kind === "model"),
    results,
    SERIES.length,
  );
  const series = [
    ...rows
      .filter(({ kind }) => kind === "human")
      .slice(0, 1)
      .map((row) => ({ key: setupKey(row), name: "People", style: PEOPLE_STYLE })),
    ...featured.map((setup, index) => ({ ...setup, style: SERIES[index] ?? PEOPLE_STYLE })),
    ...(featured.length === 0 && rows.some(({ kind }) => kind === ALL_MODELS)
      ? [{ key: ALL_MODELS, name: "All models", style: SERIES[0] ?? PEOPLE_STYLE }]
      : []),
  ];
  const keyOf = (row: R) => (row.kind === ALL_MODELS ? ALL_MODELS : setupKey(row));
  const labels = labelledRows(
    lines.map(({ label }) => label),
    { widest: 220, least: 11 + LANE * series.length },
  );
  const { conditions } = results.dataset.study;
  const shown = [...conditions, { id: null, label: "Conditions pooled" }].filter(({ id }) =>
    rows.some(({ condition }) => condition === id),
  );
  const width = (WIDTH - labels.width) / Math.min(shown.length, MOST_CONDITIONS_ACROSS);
  const titleOf = (label: string) => heading(conditions.length > 1 ? label : "", width - 30);
  const top = conditions.length > 1 ? Math.max(...shown.map(({ label }) => titleOf(label).height)) : 4;

  const panels = shown.map(
    ({ id, label }): Chart => ({
      ...labels.frame(top, 24),
      width,
      marginLeft: 14,
      marginRight: 18,
      x: { domain },
      marks: [
        labels.stripes(),
        axisBelow({ ticks, tickFormat: print }),
        Plot.ruleX([0], { stroke: GREY }),
        titleOf(label).mark,
        series.map(({ key, style }, place) => {
          const points = lines.flatMap((line, index) =>
            line.rows
              .filter((row) => row.condition === id && keyOf(row) === key)
              .map((row) => ({ ...row, y: labels.y[index]?.middle })),
          );
          // Marks with equal values would hide each other.
          const dy = LANE * (place - (series.length - 1) / 2);
          const limited = points.filter(({ ci_low }) => ci_low !== null);
          return [
            Plot.ruleY(limited, { x1: "ci_low", x2: "ci_high", y: "y", stroke: style.fill, dy }),
            Plot.dot(points, { x: "value", y: "y", ...style, r: 3, dy }),
          ];
        }),
      ],
    }),
  );
  const blocks = [...groupBy(panels, (panel) => Math.floor(panels.indexOf(panel) / MOST_CONDITIONS_ACROSS)).values()];
  const keys = legend(series.map(({ name, style }) => dotKey(name, style)));
  return { why, rows: [keys, ...blocks.map((block) => [labels.panel(top), ...block])] };
}

const INTERVALS = "Lines are 95% intervals. A value is left out where the coders read too few texts to correct it.";

export const codeFrequencyFigure = defineFigure({
  id: "code_frequencies",
  title: "The commonest codes in the explanations",
  rows: (results) => [...(leadingShares(results)?.rows ?? [])],
  draw(rows, results) {
    const { corrected, source } = leadingShares(results) ?? {};
    const codes = [...groupBy(rows, ({ code }) => code).values()];
    const order =
      results.dataset.codebooks
        ?.find(({ version }) => version === rows[0]?.codebook_version)
        ?.codes.map(({ id }) => id) ?? [];
    const lines = codes
      .filter((group) => group.some(({ value }) => value >= SHOWN_FROM))
      .sort(([a], [b]) => order.indexOf(String(a.code)) - order.indexOf(String(b.code)))
      .map((group) => ({ label: String(group[0].code_label), rows: group }));
    const [first] = rows;
    if (!first || lines.length === 0) return null;
    const chart = dotChart(
      { rows, lines, domain: [0, 1], ticks: [0, 0.5, 1], print: (share) => percent(share) },
      results,
    );
    const axis = `Share of explanations with the code, ${source}`;
    return {
      rows: [...chart.rows, caption(axis)],
      caption: paragraph(
        `${axis}. A code is shown if it reaches ${percent(SHOWN_FROM)} for people or any setup${results.dataset.study.conditions.length > 1 && first.condition ? " in some condition" : ""}.`,
        corrected && paragraph(INTERVALS, leftOut(results, corrected.all)),
        chart.why,
      ),
    };
  },
});

export const codeBalanceFigure = defineFigure({
  id: "code_balance",
  title: "The balance between two kinds of argument",
  rows: (results) => [...(leadingBalances(results)?.rows ?? [])],
  draw(rows, results) {
    const { corrected, source } = leadingBalances(results) ?? {};
    const [first] = rows;
    if (!first) return null;
    const codebook = results.dataset.codebooks?.find(({ version }) => version === first.codebook_version);
    const [plus, minus] = (results.dataset.study.definition.coding.balance?.groups ?? []).map((id) =>
      labelOf(codebook?.groups ?? [], id).toLowerCase(),
    );
    const lines = [...groupBy(rows, ({ level }) => spoken(level ?? "all items"))].map(([label, group]) => ({
      label,
      rows: group,
    }));
    const print = (balance: number) => String(balance).replace("-", "−");
    const chart = dotChart({ rows, lines, domain: [-1, 1], ticks: [-1, 0, 1], print }, results);
    return {
      rows: [...chart.rows, caption(`From ${minus} at −1 to ${plus} at 1, ${source}`)],
      caption: paragraph(
        `The share of explanations with ${plus} codes, less the share with ${minus} codes, ${source}.`,
        corrected && paragraph(INTERVALS, leftOut(results, corrected.all)),
        codebook?.note,
        chart.why,
      ),
    };
  },
});
