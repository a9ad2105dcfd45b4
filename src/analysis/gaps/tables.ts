import { at } from "../../stats/input.js";
import { resolveItemSet } from "../../study/analysis-plan.js";
import type { ItemSetDefinition } from "../../study/schema/analysis.js";
import type { Study } from "../../study/study.js";
import { CONDITION, interval, KIND, MEAN, N, number, SD, SETUP, SETUP_QUALITY, text } from "../columns.js";
import { flooredGaps, MODEL_VARIANCE } from "../compare/variance-floor.js";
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
        columns: [KIND, ...SETUP, ...GAP, N, MEAN, SD, ...interval()],
        notes: [
          "A gap is a respondent's mean on one set of items minus that on another. CI = t interval of the participants' mean.",
          MODEL_N,
        ],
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
        columns: [...SETUP, ...GAP, ...sizes, ...interval(), ...SETUP_QUALITY],
        notes: ["Amplification = the model's mean gap minus the participants'. CI = t interval.", MODEL_VARIANCE],
        empty,
      },
      () =>
        models.map((model) => {
          const rows = flooredGaps(samples, model, gaps, 0.95).map(({ difference, ...range }, index) => ({
            ...at(gaps, index).names,
            model_gap: meanCells(model, at(gaps, index)).mean,
            human_gap: meanCells(people, at(gaps, index)).mean,
            amplification: difference,
            ...range,
          }));
          return [model.compared, rows];
        }),
    ),
  ];
}

export const gapRows = rowsFrom<typeof gapTables>();
