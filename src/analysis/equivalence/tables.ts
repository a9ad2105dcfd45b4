import { at } from "../../stats/input.js";
import {
  CELLS,
  CONDITION,
  DIFFERENCE,
  integer,
  interval,
  number,
  SCORE,
  SETUP,
  SETUP_QUALITY,
  text,
} from "../columns.js";
import { describeMargins, marginOf } from "../compare/margins.js";
import { flooredGaps, MODEL_VARIANCE } from "../compare/variance-floor.js";
import type { Measure } from "../frame/measures.js";
import { scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import { cellsOf, comparable, type Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";

/** A 90% interval inside the margins is two one-sided tests at the 5% level (Schuirmann, 1987). */
const LEVEL = 0.9;

function verdictOf(low: number | null, high: number | null, margin: number | null) {
  if (low === null || high === null || margin === null) return null;
  if (low > -margin && high < margin) return "equivalent";
  return low > margin || high < -margin ? "different" : "inconclusive";
}

export function equivalenceTables(samples: Samples) {
  const { study } = samples;
  const { models, empty } = comparable(samples);
  const judged = () => {
    const margins = new Map(study.scores.map((score) => [score, marginOf(samples, score)]));
    const measures = new Map(study.scores.map((score) => [score, scoreMeasure(score)]));
    const cells = cellsOf(study).map((cell) => ({ ...cell, measure: measures.get(cell.score) as Measure }));
    return models.map((model) => {
      const rows = flooredGaps(samples, model, cells, LEVEL).map((found, index) => {
        const { score, condition } = at(cells, index);
        const margin = margins.get(score) ?? null;
        return {
          score: score.id,
          condition,
          ...found,
          margin,
          verdict: verdictOf(found.ci_low, found.ci_high, margin),
        };
      });
      return { model, rows };
    });
  };
  const notes = [
    `A cell (a score in a condition) is equivalent if the 90% t interval of the model's mean minus the participants' lies within the margin around zero, different if it lies wholly beyond, and otherwise inconclusive. The margin is ${describeMargins(study)}. Intervals are not adjusted for multiple comparisons.`,
    MODEL_VARIANCE,
    "A verdict needs an interval, and so two participants. A margin in SDs needs participants who differ.",
  ];
  const verdicts = [
    integer("equivalent", "Equivalent"),
    integer("inconclusive", "Inconclusive"),
    integer("different", "Different"),
  ];
  return [
    tabulate(
      {
        id: "equivalence",
        title: "Equivalence of models and people",
        columns: [...SETUP, CELLS, ...verdicts, ...SETUP_QUALITY],
        notes,
        empty,
      },
      () =>
        judged().map(({ model, rows }) => ({
          ...model.compared,
          cells: rows.filter(({ verdict }) => verdict !== null).length,
          ...Object.fromEntries(verdicts.map(({ id }) => [id, rows.filter(({ verdict }) => verdict === id).length])),
        })),
    ),
    tabulate(
      {
        id: "equivalence_by_cell",
        title: "Equivalence by score and condition",
        detail: true,
        columns: [
          ...SETUP,
          SCORE,
          CONDITION,
          DIFFERENCE,
          ...interval(90),
          text("verdict", "Verdict"),
          number("margin", "Margin"),
        ],
        notes,
        empty,
      },
      () => judged().map(({ model, rows }) => [model.compared, rows]),
    ),
  ];
}

export const equivalenceRows = rowsFrom<typeof equivalenceTables>();
