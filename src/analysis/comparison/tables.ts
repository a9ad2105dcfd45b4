import { CONDITION, KIND, MEAN, SCORE, SD, SETUP, SETUP_QUALITY, WEIGHTING } from "../columns.js";
import { medianOf } from "../compare/cell-means.js";
import { MODEL_N, meanCells, peopleEntries, SUMMARY } from "../descriptives/tables.js";
import { scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import { publishedCells, usesPublished, whyPublished } from "../sae/reference.js";
import { cellsOf, type Samples } from "../samples.js";
import { block, tabulate } from "../tabulate.js";

function publishedEntries({ study }: Samples) {
  return publishedCells(study).map(({ score, ...cell }) => ({
    score: score.id,
    ...cell,
    origin: "real" as const,
  }));
}

export function comparisonTables(samples: Samples) {
  const { study, models } = samples;
  const { published } = study.definition.analysis;
  const source = `Published means are from ${published?.source}, and cover only the scores shown.`;
  const comparison = tabulate(
    {
      id: "comparison",
      title: "People beside models, by score and condition",
      detail: true,
      narrowed: true,
      columns: [KIND, ...SETUP, ...SUMMARY, ...SETUP_QUALITY, ...WEIGHTING],
      notes: ["CI = t interval of the participants' mean.", MODEL_N],
      empty: "Neither people nor models have answered.",
    },
    (note) => {
      const standIn =
        usesPublished(samples) && models.length > 0
          ? publishedEntries(samples).map((entry) => ({ ...entry, kind: "published" }))
          : [];
      if (standIn.length > 0) note(`${whyPublished(samples)} ${source}`);
      const ofModels = models.map((model) =>
        block(
          model.alone,
          cellsOf(study).map(({ score, condition }) => {
            const cell = { measure: scoreMeasure(score), condition };
            return {
              kind: "model",
              score: score.id,
              condition,
              ...meanCells(model, cell),
              median: medianOf(model, { score, condition }),
            };
          }),
        ),
      );
      return [...peopleEntries(samples).map((entry) => ({ ...entry, kind: "human" })), ...standIn, ...ofModels];
    },
  );
  if (!published) return [comparison];
  const layout = {
    id: "published_reference" as const,
    title: "Published means of an earlier sample",
    columns: [SCORE, CONDITION, MEAN, SD],
    notes: [source],
    empty: "The study file lists no published mean.",
  };
  return [comparison, tabulate(layout, () => publishedEntries(samples))];
}

export const comparisonRows = rowsFrom<typeof comparisonTables>();
