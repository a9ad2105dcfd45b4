import { describe, type MeanInterval, mean, sampleSd } from "../../stats/index.js";
import { CONDITION, interval, MEAN, N, number, SCORE, SD } from "../columns.js";
import { rowsFrom } from "../results.js";
import { cellsOf, present, type Samples } from "../samples.js";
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

export function meanCells({ n, mean, sd, ciLow, ciHigh }: MeanInterval) {
  return { n, mean, sd, ci_low: ciLow, ci_high: ciHigh };
}

export function repeatCells(values: (number | null)[]) {
  return { n: present(values).length, mean: mean(values), sd: sampleSd(values) };
}

export function peopleEntries({ study, people, dataset }: Samples) {
  if (people.all.length === 0) return [];
  return cellsOf(study).map(({ score, condition }) => {
    const { median, q1, q3, ...moments } = describe({ x: people.scores(score, condition) });
    return { score: score.id, condition, ...meanCells(moments), median, q1, q3, origin: dataset.origin };
  });
}

export function descriptiveTables(samples: Samples) {
  const layout = {
    id: "descriptives" as const,
    title: "Participants' scores by condition",
    columns: SUMMARY,
    notes: [
      "A score is the mean of its items after reverse scoring, and is missing where too few were answered.",
      "CI = t interval of the mean; Q1 and Q3 = quartiles.",
    ],
    empty: NO_PEOPLE,
  };
  return [tabulate(layout, () => peopleEntries(samples))];
}

export const descriptiveRows = rowsFrom<typeof descriptiveTables>();
