import { estimateOf } from "../../stats/estimate/estimate.js";
import { infer } from "../../stats/estimate/inference.js";
import { CONDITION, interval, MEAN, N, number, SCORE, SD, WEIGHTING, weightingCells } from "../columns.js";
import type { MeanCell } from "../compare/cell-means.js";
import { cellMeans, quantilesOf } from "../compare/cell-means.js";
import { OUTWEIGHED } from "../compare/quantity.js";
import { scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import type { Sample } from "../samples.js";
import { cellsOf, type Samples } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";

export const SUMMARY = [
  SCORE,
  CONDITION,
  N,
  MEAN,
  SD,
  ...interval(),
  number("median", "Mdn"),
  number("q1", "Q1"),
  number("q3", "Q3"),
];

export const MODEL_N =
  "For a model, n counts repeats or personas of one system and not people, so no interval is given.";

/** A cell's size, mean and SD, and for people the mean's interval. */
export function meanCells(sample: Sample, cell: MeanCell) {
  const [mean] = cellMeans(sample, [cell]) ?? [];
  const { ciLow = null, ciHigh = null } = mean && sample.kind === "people" ? infer(estimateOf(mean)) : {};
  return {
    n: mean?.units.length ?? 0,
    mean: mean?.value ?? null,
    sd: mean?.sd ?? null,
    ci_low: ciLow,
    ci_high: ciHigh,
    ...weightingCells((sample.unweighted && cellMeans(sample.unweighted, [cell])?.[0]?.value) ?? null),
  };
}

export function peopleEntries({ study, people, dataset }: Samples) {
  if (people.all.length === 0) return [];
  return cellsOf(study).map(({ score, condition }) => {
    const [q1 = null, median = null, q3 = null] = quantilesOf(people, { score, condition }, [0.25, 0.5, 0.75]);
    return {
      score: score.id,
      condition,
      ...meanCells(people, { measure: scoreMeasure(score), condition }),
      median,
      q1,
      q3,
      origin: dataset.origin,
    };
  });
}

export function descriptiveTables(samples: Samples) {
  const layout = {
    id: "descriptives" as const,
    title: "Participants' scores by condition",
    columns: [...SUMMARY, ...WEIGHTING],
    notes: [
      "A score is the mean of its items after reverse scoring, and is missing where too few were answered.",
      "CI = t interval of the mean; Q1 and Q3 = quartiles.",
    ],
    empty: NO_PEOPLE,
  };
  const table = tabulate(layout, () => peopleEntries(samples));
  if (table.rows.some(({ weighted, sd, ci_low }) => weighted && sd && ci_low === null))
    table.notes.push(`A CI is missing where ${OUTWEIGHED.reason}.`);
  return [table];
}

export const descriptiveRows = rowsFrom<typeof descriptiveTables>();
