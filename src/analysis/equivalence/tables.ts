import {
  CELLS,
  CONDITION,
  DIFFERENCE,
  integer,
  interval,
  number,
  SCORE,
  SE,
  SETUP,
  SETUP_QUALITY,
  text,
  WEIGHTING,
} from "../columns.js";
import { compareMeans } from "../compare/compare.js";
import { describeMargins, marginOf } from "../compare/margins.js";
import { gapCells } from "../compare/rows.js";
import { equivalenceOf } from "../compare/verdict.js";
import type { Measure } from "../frame/measures.js";
import { scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import { cellsOf, comparable, type Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";

/** A 90% interval inside the margins is two one-sided tests at the 5% level (Schuirmann, 1987). */
const LEVEL = 0.9;

export function equivalenceTables(samples: Samples) {
  const { study } = samples;
  const { models, empty } = comparable(samples);
  let known: ReturnType<typeof judge> | undefined;
  const judged = () => (known ??= judge());
  const judge = () => {
    const margins = new Map(study.scores.map((score) => [score, marginOf(samples, score)]));
    const measures = new Map(study.scores.map((score) => [score, scoreMeasure(score)]));
    const cells = cellsOf(study).map((cell) => ({ ...cell, measure: measures.get(cell.score) as Measure }));
    const resultsOf = compareMeans(samples, models.length > 0 ? cells : [], LEVEL);
    return models.map((model) => {
      const rows = resultsOf(model).map(({ cell: { score, condition }, ofModel }) => {
        const [margin, gap] = [margins.get(score)?.size ?? null, ofModel?.gap ?? null];
        const verdict = gap && equivalenceOf(gap, margin);
        return { score: score.id, condition, difference: gap?.estimate ?? null, ...gapCells(ofModel), margin, verdict };
      });
      return { model, rows };
    });
  };
  const notes = [
    `A score in a condition is equivalent if the unadjusted 90% CI of the model's mean minus the participants' lies within the margin, and different if it lies wholly beyond. The margin is ${describeMargins(study)}.`,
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
          SE,
          ...WEIGHTING,
        ],
        notes,
        empty,
      },
      () => judged().map(({ model, rows }) => [model.compared, rows]),
    ),
  ];
}

export const equivalenceRows = rowsFrom<typeof equivalenceTables>();
