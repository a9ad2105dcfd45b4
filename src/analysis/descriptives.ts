import { describe, type MeanInterval, mean, median, sampleSd } from "../stats/index.js";
import { publishedCells, usesPublished, whyPublished } from "./closeness/reference.js";
import { CONDITION, interval, KIND, MEAN, N, number, SCORE, SD, SETUP, SETUP_QUALITY } from "./columns.js";
import { cellsOf, present, type Samples } from "./samples.js";
import type { Row, Table } from "./table.js";
import { type Block, type Entry, NO_PEOPLE, tabulate } from "./tabulate.js";

const SUMMARY = [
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

export const MODEL_N = "For a model, n counts repeats of one system and not people, so no interval is given.";

export function meanCells({ n, mean, sd, ciLow, ciHigh }: MeanInterval): Row {
  return { n, mean, sd, ci_low: ciLow, ci_high: ciHigh };
}

export function repeatCells(values: (number | null)[]): Row {
  return { n: present(values).length, mean: mean(values), sd: sampleSd(values) };
}

function peopleEntries({ study, people, dataset }: Samples): Entry[] {
  if (people.all.length === 0) return [];
  return cellsOf(study).map(({ score, condition }) => {
    const { median, q1, q3, ...moments } = describe({ x: people.scores(score, condition) });
    return { kind: "human", score: score.id, condition, ...meanCells(moments), median, q1, q3, origin: dataset.origin };
  });
}

function publishedEntries({ study }: Samples): Entry[] {
  return publishedCells(study).map(({ score, ...cell }) => ({
    kind: "published",
    score: score.id,
    ...cell,
    origin: "real",
  }));
}

export function descriptiveTables(samples: Samples): Table[] {
  const layout = {
    id: "descriptives",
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

export function comparisonTables(samples: Samples): Table[] {
  const { study, models } = samples;
  const { published } = study.definition.analysis;
  const source = `Published means are from ${published?.source}, and cover only the scores shown.`;
  const comparison = tabulate(
    {
      id: "comparison",
      title: "People beside models, by score and condition",
      detail: true,
      columns: [KIND, ...SETUP, ...SUMMARY, ...SETUP_QUALITY],
      notes: ["CI = t interval of the participants' mean.", MODEL_N],
      empty: "Neither people nor models have answered.",
    },
    (note) => {
      const standIn = usesPublished(samples) && models.length > 0 ? publishedEntries(samples) : [];
      if (standIn.length > 0) note(`${whyPublished(samples)} ${source}`);
      const ofModels = models.map(
        (model): Block => [
          model.alone,
          cellsOf(study).map(({ score, condition }) => {
            const values = model.scores(score, condition);
            return {
              kind: "model",
              score: score.id,
              condition,
              ...repeatCells(values),
              median: median(values),
            };
          }),
        ],
      );
      return [...peopleEntries(samples), ...standIn, ...ofModels];
    },
  );
  if (!published) return [comparison];
  const layout = {
    id: "published_reference",
    title: "Published means of an earlier sample",
    columns: [SCORE, CONDITION, MEAN, SD],
    notes: [source],
    empty: "The study file lists no published mean.",
  };
  return [comparison, tabulate(layout, () => publishedEntries(samples))];
}
