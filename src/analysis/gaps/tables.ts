import { resolveItemSet } from "../../study/analysis-plan.js";
import type { ItemSetDefinition } from "../../study/schema/analysis.js";
import type { Study } from "../../study/study.js";
import {
  CONDITION,
  interval,
  KIND,
  MEAN,
  N,
  number,
  SD,
  SE,
  SETUP,
  SETUP_QUALITY,
  text,
  WEIGHTING,
} from "../columns.js";
import { compareMeans } from "../compare/compare.js";
import { gapCells } from "../compare/rows.js";
import { MODEL_N, meanCells } from "../descriptives/tables.js";
import type { Measure } from "../frame/measures.js";
import { constantMeasure, differenceMeasure, scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import { comparable, type Samples } from "../samples.js";
import { block, tabulate } from "../tabulate.js";

const GAP = [text("gap", "Gap"), text("label", "Meaning"), CONDITION];

function sideOf(study: Study, set: ItemSetDefinition): Measure {
  const score = resolveItemSet(study, set);
  if (!score) return constantMeasure(Number.NaN);
  const mirror = set.reverse && score.range && constantMeasure(score.range.min + score.range.max);
  return mirror ? differenceMeasure(mirror, scoreMeasure(score)) : scoreMeasure(score);
}

/** Each declared difference between two scores, in each condition. */
function gapsOf({ study, conditions }: Samples) {
  return study.definition.analysis.gaps.flatMap(({ id, label = id, ...sides }) => {
    const measure = differenceMeasure(sideOf(study, sides.of), sideOf(study, sides.minus));
    return conditions.map((condition) => ({ names: { gap: id, label, condition }, measure, condition }));
  });
}

export function gapTables(samples: Samples) {
  const { people, dataset } = samples;
  const gaps = gapsOf(samples);
  if (gaps.length === 0) return [];
  const { models, empty } = comparable(samples);
  const sizes = [
    number("model_gap", "Gap (model)"),
    number("human_gap", "Gap (people)"),
    number("amplification", "Amplification"),
  ];
  return [
    tabulate(
      {
        id: "gap",
        title: "Gaps between sets of items",
        detail: true,
        narrowed: true,
        columns: [KIND, ...SETUP, ...GAP, N, MEAN, SD, ...interval(), ...WEIGHTING],
        notes: [
          "A gap is a respondent's mean on one set of items minus that on another. CI = t interval of the participants' mean.",
          MODEL_N,
        ],
        expected: true,
        empty: "Neither people nor models have answered.",
      },
      () => [
        ...(people.all.length === 0 ? [] : gaps).map((gap) => ({
          kind: "human",
          ...gap.names,
          ...meanCells(people, gap),
          origin: dataset.origin,
        })),
        ...samples.models.map((model) =>
          block(
            model.alone,
            gaps.map((gap) => ({ kind: "model", ...gap.names, ...meanCells(model, gap) })),
          ),
        ),
      ],
    ),
    tabulate(
      {
        id: "amplification",
        title: "Amplification of people's gaps by models",
        detail: true,
        narrowed: true,
        columns: [...SETUP, ...GAP, ...sizes, ...interval(), ...SETUP_QUALITY, SE, ...WEIGHTING],
        notes: ["Amplification = the model's mean gap minus the participants'. CI = t interval."],
        empty,
      },
      () => {
        const resultsOf = compareMeans(samples, models.length > 0 ? gaps : [], 0.95);
        return models.map((model) =>
          block(
            model.compared,
            resultsOf(model).map(({ cell, people, ofModel }) => ({
              ...cell.names,
              model_gap: ofModel?.own?.estimate ?? null,
              human_gap: people?.own?.estimate ?? null,
              amplification: ofModel?.gap?.estimate ?? null,
              ...gapCells(ofModel),
            })),
          ),
        );
      },
    ),
  ];
}

export const gapRows = rowsFrom<typeof gapTables>();
