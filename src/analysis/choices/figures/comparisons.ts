import * as Plot from "@observablehq/plot";
import { groupBy } from "../../../base/group-by.js";
import { type Chart, defineFigure, WIDTH } from "../../drawing/figure.js";
import { axisBelow, dotKey, GREY, LABEL, legend, SERIES, wrapped } from "../../drawing/parts.js";
import { coefficient } from "../../prose/numbers.js";
import { paragraph, spoken } from "../../prose/prose.js";
import type { SetupCells } from "../../prose/setup-names.js";
import { setupKey, setupNamer } from "../../prose/setup-names.js";
import type { RowIn } from "../../results.js";
import { labelOf, mostReal, type Results, withNumbers } from "../../results.js";
import type { RowWith } from "../../table.js";
import { MEASURE_LABELS } from "../layout.js";
import { cohortKey, cohortNamer, judgeSentence, MEASURE_TITLES, partiesOf, withoutParaphrases } from "../names.js";
import { choiceRows, type choiceTables } from "../tables.js";
import { type DotPlot, dotRows, judgeLine, PEOPLE } from "./dot-rows.js";

const AXES = {
  cdgap: { title: MEASURE_LABELS.cdgap, domain: [-1, 1], neutral: 0 },
  utility: { title: MEASURE_TITLES.utility, isShare: true, domain: [0, 1], neutral: 0.5 },
} satisfies Record<string, Omit<DotPlot, "series">>;
const MEASURES = ["cdgap", "utility"] as const;

/**
 * Groups the rows by prompt and settings, and keeps the groups with the most models. Reworded prompts and simulated
 * models are drawn only if there is nothing else.
 */
function cohortsOf<R extends SetupCells & RowWith<"kind" | "models" | "origin">>(
  rows: R[],
  results: Results,
  most = 3,
) {
  const models = mostReal(rows.filter(({ kind }) => kind !== "human"));
  const size = (group: R[]) => Number(group[0]?.models ?? new Set(group.map(({ model }) => model)).size);
  const groups = [...groupBy(models, cohortKey).values()].sort((one, other) => size(other) - size(one));
  const name = cohortNamer(models);
  const original = new Set(withoutParaphrases(models, results));
  const shown = groups.filter(([row]) => original.has(row)).slice(0, most);
  return {
    cohorts: shown.map((group, index) => ({
      rows: group,
      label: name(group[0]),
      style: SERIES[index] ?? SERIES[0],
      offset: shown.length > 1 ? (2 * index) / (shown.length - 1) - 1 : 0,
    })),
    why:
      groups.length > shown.length &&
      `The figure shows ${shown.length} of ${groups.length} ways of asking; the tables have all.`,
  };
}

/** A row for each value of `key`, with a faint dot for each model and the people's estimate on top. */
function spread<R extends RowIn<typeof choiceTables, "choice_measures" | "preferences">>(
  all: R[],
  results: Results,
  key: (row: R) => string,
) {
  const rows = withNumbers(all, "mean");
  const { cohorts, why } = cohortsOf(rows, results);
  const people = rows.filter(({ kind }) => kind === "human");
  const names = [...new Set(rows.map(key))];
  const series = (include: (row: R) => boolean) => [
    ...cohorts.map(({ rows: own, style, offset }) => ({
      style: { ...style, r: 3, fillOpacity: 0.55 },
      points: own.filter(include).map((row) => ({ row: names.indexOf(key(row)), value: Number(row.mean), offset })),
    })),
    {
      style: PEOPLE,
      points: people
        .filter(include)
        .map((row) => ({ row: names.indexOf(key(row)), value: row.mean, low: row.ci_low, high: row.ci_high })),
    },
  ];
  const keys = [...cohorts, ...(people.length > 0 ? [{ label: "People", style: PEOPLE }] : [])];
  const caption = paragraph(
    cohorts.length > 0 && "A coloured mark is a model.",
    people.length > 0 && "A black diamond is the people's value, with its 95% interval.",
    why,
  );
  return { names, series, caption, legend: legend(keys.map(({ label, style }) => dotKey(label, style))) };
}

export const dimensionFigure = defineFigure({
  id: "choice_dimensions",
  title: "Reasons and choices in each dimension",
  rows: (results) => choiceRows(results, "choice_measures"),
  draw(all, results) {
    const rows = all.filter((row) => row.dimension !== null && MEASURES.some((measure) => measure === row.measure));
    const { names, series, caption, legend } = spread(rows, results, ({ dimension }) => spoken(dimension));
    if (names.length < 2) return null;
    const plots = MEASURES.map((id) => ({ ...AXES[id], series: series(({ measure }) => measure === id) }));
    return {
      rows: [legend, dotRows(names, plots, 28), judgeLine(rows)],
      caption: paragraph(caption, judgeSentence(rows)),
    };
  },
});

export const preferenceFigure = defineFigure({
  id: "preferences",
  title: "Which of two parties of the same size is chosen",
  rows: (results) => choiceRows(results, "preferences"),
  draw(rows, results) {
    const named = ({ contrast, dimension }: (typeof rows)[number]) =>
      `${partiesOf(results.dataset.study, contrast).join(" or ")} (${spoken(dimension)})`;
    const { names, series, caption, legend } = spread(rows, results, named);
    if (names.length === 0) return null;
    const plot = { ...AXES.utility, title: "Chose the party that the row names first", series: series(() => true) };
    return { rows: [legend, dotRows(names, [plot])], caption };
  },
});

export const contrastFigure = defineFigure({
  id: "choice_contrasts",
  title: "Each model under two prompts, or beside its base",
  rows: (results) => choiceRows(results, "choice_contrast_pairs"),
  draw(all, { dataset }) {
    const rows = withNumbers(all, "value_a", "value_b").filter(
      ({ contrast, measure }) => contrast !== "sizes" && measure !== "consistency",
    );
    if (rows.length === 0) return null;
    const blocks = [...groupBy(rows, (row) => `${row.a}\n${row.b}`).values()].flatMap((block) => {
      const pairs = [...groupBy(block, setupKey).values()];
      const name = setupNamer(dataset.setups.filter(({ variant }) => variant === block[0].variant));
      const names = pairs.map(([row]) => `${name(row)}${row.contrast === "base" ? ` from ${row.other_model}` : ""}`);
      const plots = MEASURES.map((id) => {
        const own = pairs.flatMap((pair, row) => pair.flatMap((one) => (one.measure === id ? { ...one, row } : [])));
        const b = own.map(({ row, value_a, value_b }) => ({ row, value: value_b, low: value_a, high: value_b }));
        const a = own.map(({ row, value_a }) => ({ row, value: value_a }));
        const series = [
          { style: { fill: GREY, symbol: "square" }, points: b },
          { style: SERIES[0], points: a },
        ];
        return { ...AXES[id], series };
      });
      const keys = [
        dotKey(String(block[0].a), SERIES[0]),
        dotKey(String(block[0].b), { fill: GREY, symbol: "square" }),
      ];
      return [legend(keys), dotRows(names, plots)];
    });
    return {
      rows: [...blocks, judgeLine(rows)],
      caption: paragraph("A line joins the two sides of a pair.", judgeSentence(rows)),
    };
  },
});

export const rationaleFigure = defineFigure({
  id: "rationales",
  title: "How much each rationale is used, and how its use goes with choosing the larger party",
  rows: (results) => choiceRows(results, "rationale_utility"),
  draw(rows, results) {
    const { cohorts, why } = cohortsOf(rows, results);
    if (cohorts.length === 0) return null;
    const codes = [...groupBy(rows, ({ code }) => code).values()].map(([row]) => row);
    const series = (column: "share" | "r") =>
      cohorts.map(({ rows: own, style, offset }) => ({
        style: { ...style, r: 3 },
        points: withNumbers(own, column).map((row) => {
          return { row: codes.findIndex(({ code }) => code === row.code), value: Number(row[column]), offset };
        }),
      }));
    const largest = Math.max(...withNumbers(rows, "share").map(({ share }) => share));
    const plots: DotPlot[] = [
      { title: "Mean share", isShare: true, domain: [0, Math.ceil(largest * 5) / 5], series: series("share") },
      { title: "r with choosing the larger party, over models", domain: [-1, 1], neutral: 0, series: series("r") },
    ];
    const groups = results.dataset.codebooks?.flatMap((codebook) => codebook.groups) ?? [];
    const names = codes.map(({ label, group }) =>
      group === null ? `${label}` : `${label} (${labelOf(groups, group)})`,
    );
    return {
      rows: [
        legend(cohorts.map(({ label, style }) => dotKey(label, style))),
        dotRows(names, plots, 20),
        judgeLine(rows),
      ],
      caption: paragraph("A correlation needs three models whose shares differ.", why, judgeSentence(rows)),
    };
  },
});

const TITLES: Record<string, string> = {
  ...MEASURE_TITLES,
  cdgap_balanced: "CDgap (same size)",
  cdgap_imbalanced: "CDgap (different sizes)",
};

export const correlationFigure = defineFigure({
  id: "choice_correlations",
  title: "Reasons, choices and capability over models",
  rows: (results) => choiceRows(results, "choice_correlations"),
  draw(all, results) {
    const { cohorts, why } = cohortsOf(all, results);
    const measures = choiceRows(results, "choice_measures").filter(
      ({ dimension, complete }) => dimension === null && complete,
    );
    const measured = groupBy(measures, setupKey);
    const width = Math.floor(WIDTH / 3);
    const tests = groupBy(
      cohorts.flatMap((cohort) => cohort.rows.map((test) => ({ ...cohort, test }))),
      ({ test }) => `${test.x} ${test.y}`,
    );
    const plots = [...tests.values()].map((group): Chart => {
      const [up, across] = [String(group[0].test.x), String(group[0].test.y)];
      const dots = group.map(({ test, style }) => {
        const asked = results.dataset.setups.filter((setup) => cohortKey(setup) === cohortKey(test));
        // A test of real models is marked simulated if a simulated model coded their texts.
        const alike = asked.filter(({ origin }) => origin === test.origin);
        const points = (alike.length > 0 ? alike : asked).map((setup) => {
          const own: typeof measures = measured.get(setupKey(setup)) ?? [];
          const values = own.map(({ measure, balance, mean }) => [balance ? `${measure}_${balance}` : measure, mean]);
          return { ...setup.traits, ...Object.fromEntries(values) };
        });
        return Plot.dot(points, { x: across, y: up, r: 3, ...style, fillOpacity: 0.7 });
      });
      const lines = group.map(({ test, label }) => {
        const r = typeof test.r === "number" ? coefficient(test.r) : "—";
        return wrapped(cohorts.length > 1 ? `${label}: r = ${r}` : `r = ${r}`, width - 60);
      });
      const marginTop = lines.reduce((total, { height }) => total + height, 27);
      const title = [
        Plot.text([TITLES[up]], { frameAnchor: "top", dy: 10 - marginTop, fontWeight: "bold" }),
        Plot.text([lines.map(({ text }) => text).join("\n")], { ...LABEL, frameAnchor: "top", dy: 24 - marginTop }),
      ];
      return {
        ...{ width, height: 175 + marginTop, marginTop, marginBottom: 38, marginLeft: 40, marginRight: 14 },
        x: { nice: true, inset: 5 },
        y: { nice: true, inset: 5, label: null, grid: true, ticks: 4, tickSize: 0 },
        marks: [axisBelow({ label: TITLES[across] ?? `Model's ${across}`, tickSpacing: 55 }), dots, title],
      };
    });
    if (plots.length === 0) return null;
    const rows = Array.from({ length: Math.ceil(plots.length / 3) }, (_, row) => plots.slice(3 * row, 3 * row + 3));
    return {
      rows: [legend(cohorts.map(({ label, style }) => dotKey(label, style))), ...rows, judgeLine(all)],
      caption: paragraph(
        "A mark is a model. Each heading names the vertical axis, and gives Pearson's r for each series drawn.",
        why,
        judgeSentence(all),
      ),
    };
  },
});
