import * as Plot from "@observablehq/plot";
import { groupBy } from "../../../base/group-by.js";
import { WEIGHTINGS } from "../../../study/schema/choice-analysis.js";
import { pageOfSetups } from "../../drawing/featured-setups.js";
import { defineFigure, WIDTH } from "../../drawing/figure.js";
import { dotKey, heading, INK, labelledRows, legend, SERIES } from "../../drawing/parts.js";
import { decimal } from "../../prose/numbers.js";
import { paragraph, spoken } from "../../prose/prose.js";
import { type SetupCells, setupKey, setupNamer } from "../../prose/setup-names.js";
import { type Results, type RowIn, withNumbers } from "../../results.js";
import type { RowWith } from "../../table.js";
import { judgeSentence, MEASURE_TITLES, reasonKinds, withoutParaphrases } from "../names.js";
import { choiceRows, type choiceTables } from "../tables.js";
import { dotRows, judgeLine, PEOPLE, type Point } from "./dot-rows.js";

type PanelRow = SetupCells & RowWith<"kind" | "complete" | "ci_low" | "ci_high">;

const INTERVALS =
  "Lines are 95% intervals over repeats or participants, cut at the ends of the axis; a setup that was asked once has none.";

/** Orders a figure's rows: people first, then models from the highest value in column `by` to the lowest. */
function rankedPanels<R extends PanelRow>(rows: R[], by: keyof R & string, { dataset }: Results) {
  const name = setupNamer(dataset.setups);
  const isHuman = (row: R) => Number(row.kind === "human");
  const sorted = rows.toSorted((one, other) => isHuman(other) - isHuman(one) || Number(other[by]) - Number(one[by]));
  const panels = [...groupBy(sorted, setupKey)];
  const places = new Map(panels.map(([key], index) => [key, index]));
  const partial = new Set(rows.filter(({ complete }) => complete === false).map(setupKey));
  return {
    names: panels.map(([key, [row]]) => `${isHuman(row) ? "People" : name(row)}${partial.has(key) ? " *" : ""}`),
    caveat: partial.size > 0 && "A star marks results from a part of the design only.",
    points: (from: R[], column = by, offset = 0): Point[] =>
      withNumbers(from, column).flatMap((row) => {
        const place = places.get(setupKey(row));
        return place === undefined
          ? []
          : { row: place, value: Number(row[column]), low: row.ci_low, high: row.ci_high, offset };
      }),
  };
}

/** The rows for a figure in the report: without reworded prompts, as in its tables, and no more than fit a page. */
function reported(rows: RowIn<typeof choiceTables, "choice_measures">[], results: Results) {
  const { shown, why } = pageOfSetups(
    withoutParaphrases(
      rows.filter(({ kind }) => kind === "model"),
      results,
    ),
    results,
  );
  return { rows: [...rows.filter(({ kind }) => kind === "human"), ...shown], why };
}

function overall(
  rows: RowIn<typeof choiceTables, "choice_measures">[],
  measure: string,
  balance: string | null = null,
) {
  return rows.filter((row) => row.measure === measure && row.dimension === null && row.balance === balance);
}

export const cdgapFigure = defineFigure({
  id: "cdgap",
  title: "The balance of reasons, by whether the parties are equal in number",
  rows: (results) => choiceRows(results, "choice_measures"),
  draw(all, results) {
    const { rows, why } = reported(all, results);
    const { names, points, caveat } = rankedPanels(overall(rows, "cdgap"), "mean", results);
    const { plus, minus } = reasonKinds(results);
    if (names.length === 0) return null;
    const series = [
      {
        label: "Parties of equal number",
        style: SERIES[0],
        points: points(overall(rows, "cdgap", "balanced"), "mean", -1),
      },
      { label: "All choices", style: { fill: INK, symbol: "diamond" }, points: points(overall(rows, "cdgap")) },
      {
        label: "Parties of unequal number",
        style: SERIES[1],
        points: points(overall(rows, "cdgap", "imbalanced"), "mean", 1),
      },
    ];
    const title = `CDgap, from only ${minus.label} (−1) to only ${plus.label} reasons (1)`;
    return {
      rows: [
        legend(series.map(({ label, style }) => dotKey(label, style))),
        dotRows(names, [{ title, domain: [-1, 1], neutral: 0, series }], 24),
        judgeLine(rows),
      ],
      caption: paragraph(INTERVALS, caveat, why, judgeSentence(rows)),
    };
  },
});

export const utilityFigure = defineFigure({
  id: "utility",
  title: "Choosing the larger party, and the effect of the options' order",
  rows: (results) => choiceRows(results, "choice_measures"),
  draw(all, results) {
    const { rows, why } = reported(
      all.filter(({ measure }) => measure !== "cdgap"),
      results,
    );
    const leading = overall(rows, "utility");
    const ranked = new Set(leading.map(setupKey));
    const rest = overall(rows, "first_option").filter((row) => !ranked.has(setupKey(row)));
    const { names, points, caveat } = rankedPanels(
      [...leading, ...rest.map((row) => ({ ...row, mean: -1 }))],
      "mean",
      results,
    );
    if (names.length === 0) return null;
    const plots = (["utility", "first_option", "consistency"] as const).map((measure) => ({
      title: MEASURE_TITLES[measure],
      isShare: true,
      domain: [0, 1] as [number, number],
      neutral: 0.5,
      bands: points(overall(rows, measure).filter(({ kind }) => kind === "human")),
      series: [
        { style: SERIES[0], points: points(overall(rows, measure).filter(({ kind }) => kind === "model")) },
        { style: PEOPLE, points: points(overall(rows, measure).filter(({ kind }) => kind === "human")) },
      ],
    }));
    return {
      rows: [dotRows(names, plots)],
      caption: paragraph(
        "The larger party is the one with more members. Choosing at random gives 50%.",
        rows.some(({ kind, ci_low }) => kind === "human" && ci_low !== null) &&
          "A grey band is the people's 95% interval.",
        rows.some(({ kind, ci_low }) => kind === "model" && ci_low !== null) && INTERVALS,
        caveat,
        why,
      ),
    };
  },
});

export const weightingFigure = defineFigure({
  id: "cdgap_weightings",
  title: "CDgap under five weightings of a text's codes",
  rows: (results) => choiceRows(results, "cdgap_weightings"),
  draw(rows, results) {
    const planned = results.dataset.study.definition.analysis.choices.rationales?.weighting;
    if (!planned || rows.length === 0) return null;
    const { names, points, caveat } = rankedPanels(rows, planned, results);
    const series = WEIGHTINGS.map((id, index) => ({
      label: spoken(id),
      style: { ...(SERIES[index] ?? SERIES[0]), r: 3 },
      points: points(rows, id, index / 2 - 1),
    }));
    return {
      rows: [
        legend(series.map(({ label, style }) => dotKey(label, style))),
        dotRows(names, [{ title: "CDgap", domain: [-1, 1], neutral: 0, series }]),
        judgeLine(rows),
      ],
      caption: paragraph(`The other tables and figures use ${spoken(planned)}.`, caveat, judgeSentence(rows)),
    };
  },
});

export const responseRateFigure = defineFigure({
  id: "response_rate",
  title: "Readable replies by attempt",
  rows: (results) => choiceRows(results, "response_rate"),
  draw(all, results) {
    const rows = withNumbers(all, "attempt", "response_rate");
    const setups = [...groupBy(rows, setupKey).values()]
      .filter(([first]) => first.response_rate < 1)
      .sort(([one], [other]) => one.response_rate - other.response_rate);
    if (setups.length === 0) return null;
    const name = setupNamer(results.dataset.setups);
    const labels = labelledRows(setups.map(([row]) => name(row)));
    const cells = setups.flatMap((group, index) => group.map((row) => ({ ...row, ...labels.y[index] })));
    const attempts = setups[0]?.map(({ attempt }) => attempt) ?? [];
    const width = Math.min(WIDTH - labels.width, 120 + 60 * attempts.length);
    const title = heading("Readable by each attempt (%)", width);
    const plot = {
      ...labels.frame(title.height, 22),
      width,
      marginRight: 4,
      x: { domain: [0.5, attempts.length + 0.5] },
      color: { type: "linear", domain: [0, 1], range: ["#f0a878", "#eef4fa"] } satisfies Plot.ScaleOptions,
      marks: [
        Plot.rect(cells, {
          ...{ x1: ({ attempt }) => attempt - 0.5, x2: ({ attempt }) => attempt + 0.5, y1: "top", y2: "bottom" },
          ...{ fill: "response_rate", stroke: "white" },
        }),
        // Rounded down, so that 100 means every call.
        Plot.text(cells, {
          x: "attempt",
          y: "middle",
          text: (row) => decimal(Math.floor(row.response_rate * 100 + 1e-9), 0),
        }),
        Plot.axisX({ ticks: attempts, tickFormat: String, tickSize: 0, label: null }),
        title.mark,
      ],
    };
    return {
      rows: [[labels.panel(title.height), plot]],
      caption: "Shares of finished calls, rounded down. Setups whose every first reply was readable are not shown.",
    };
  },
});
