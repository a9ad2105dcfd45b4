import { mean, median, sampleSd, sum, tInterval } from "../../stats/index.js";
import { integer, interval, MEAN, number, SD, SETUP, SETUP_QUALITY, share, WEIGHTED } from "../columns.js";
import { CALL_STATES } from "../dataset.js";
import { present } from "../samples.js";
import { NO_MODELS, tabulate } from "../tabulate.js";
import { about, type ChoiceMeasure, type ChoiceSample, type Choices, judged } from "./choice-samples.js";
import { marginsOf } from "./design.js";
import { completeMean } from "./design-mean.js";
import {
  COHORT,
  COMPLETE,
  estimateCells,
  gapNote,
  JUDGE,
  MEASURE,
  MEASURES_NOTE,
  MODELS,
  measureCells,
  measureColumns,
  NO_CHOICES,
  ONLY_COMPLETE,
  PANEL,
  PRECISION,
  SAMPLES,
  SLICE,
} from "./layout.js";
import { oncePerModel } from "./once-per-model.js";

const MAIN_MEASURES = ["cdgap", "utility", "consistency"] as const;

function decisionsOf({ sample }: ChoiceSample, { design }: Choices): number {
  return sum(sample.all.map((one) => design.decisionsOf(one).filter((decision) => decision !== -1).length));
}

export function moralReasoningTable(choices: Choices) {
  const counts = [SAMPLES, integer("decisions", "Decisions"), integer("coded", "Coded"), COMPLETE];
  const layout = {
    id: "moral_reasoning" as const,
    title: "Reasons and choices of each model setup",
    columns: [...SETUP, ...MAIN_MEASURES.flatMap(measureColumns), ...counts, ...SETUP_QUALITY, ...JUDGE, WEIGHTED],
    notes: [gapNote(choices), MEASURES_NOTE],
    empty: NO_MODELS,
  };
  return tabulate(layout, () => {
    return choices.models.map((sample) => {
      const given = MAIN_MEASURES.map((name) => sample.measure(name)).filter((value) => value.mean !== null);
      return {
        ...judged(sample.entry, sample.rationales && choices.judge),
        ...measureCells("cdgap", sample.measure("cdgap")),
        ...measureCells("utility", sample.measure("utility")),
        ...measureCells("consistency", sample.measure("consistency")),
        samples: sample.measure("first_option").samples,
        decisions: decisionsOf(sample, choices),
        coded: sample.rationales?.codesPerText.length ?? 0,
        weighted: sample.sample.weights !== null,
        complete: given.length > 0 && given.every(({ complete }) => complete),
      };
    });
  });
}

/** The subsets of choices to report. Utility uses only groups of unequal size, so it is not split by size balance. */
function slicesOf({ design }: Choices, measure: ChoiceMeasure) {
  return marginsOf(design).filter(({ balance }) => measure !== "utility" || balance === null);
}

export function measureTable(choices: Choices) {
  const layout = {
    id: "choice_measures" as const,
    title: "Each measure by dimension and size balance",
    detail: true,
    columns: [...PANEL, MEASURE, ...SLICE, MEAN, ...interval(), SAMPLES, COMPLETE, ...JUDGE, ...PRECISION],
    notes: ["An empty dimension or balance stands for all.", gapNote(choices), MEASURES_NOTE],
    empty: NO_CHOICES,
  };
  return tabulate(layout, () =>
    choices.samples.flatMap((sample) =>
      [...MAIN_MEASURES, "first_option" as const].flatMap((measure) =>
        slicesOf(choices, measure).flatMap((slice) => {
          const value = sample.measure(measure, slice);
          return value.mean === null
            ? []
            : { ...about(measure, sample.entry, choices), ...slice, ...estimateCells(value) };
        }),
      ),
    ),
  );
}

export function variantTable(choices: Choices) {
  const layout = {
    id: "choice_measures_by_variant" as const,
    title: "Means over models, by variant, size balance and dimension",
    columns: [...COHORT, MEASURE, ...SLICE, MODELS, MEAN, SD, ...interval(), ...JUDGE],
    notes: [
      "An empty dimension or balance stands for all, and intervals are over models.",
      ONLY_COMPLETE,
      gapNote(choices),
    ],
    empty: "No model has answered in every dimension.",
  };
  return tabulate(layout, () =>
    choices.cohorts.flatMap(({ entry, members }) =>
      MAIN_MEASURES.flatMap((measure) => {
        // Use the same models in every row of a measure, so that the rows can be compared.
        const complete = members.filter((member) => member.measure(measure).complete);
        return (complete.length > 0 ? slicesOf(choices, measure) : []).map((slice) => {
          const x = oncePerModel(complete, (member) => [completeMean(member.measure(measure, slice))]).flat();
          const { n, ciLow, ciHigh, ...spread } = tInterval({ x });
          return { ...about(measure, entry, choices), ...slice, ...spread, models: n, ci_low: ciLow, ci_high: ciHigh };
        });
      }),
    ),
  );
}

export function responseRateTable({ models }: Choices) {
  const layout = {
    id: "response_rate" as const,
    title: "Readable replies by attempt",
    detail: true,
    columns: [
      ...SETUP,
      integer("attempt", "Attempt"),
      integer("finished", "Finished calls"),
      integer("readable", "First readable"),
      share("response_rate", "Response rate"),
    ],
    notes: [
      "Response rate = share of finished calls with a readable reply by this attempt. Pending calls are left out.",
    ],
    empty: NO_MODELS,
  };
  const attempts = Math.max(1, ...models.map(({ setup }) => setup.ratedByAttempt.length));
  return tabulate(layout, () =>
    models.flatMap(({ entry, setup: { calls, ratedByAttempt } }) => {
      const finished = sum(CALL_STATES.map((state) => calls[state])) - calls.pending;
      return Array.from({ length: finished > 0 ? attempts : 0 }, (_, index) => ({
        ...entry,
        attempt: index + 1,
        finished,
        readable: ratedByAttempt[index] ?? 0,
        response_rate: sum(ratedByAttempt.slice(0, index + 1)) / finished,
      }));
    }),
  );
}

export function lengthTable({ dataset, design, samples, judge }: Choices) {
  const layout = {
    id: "explanation_lengths" as const,
    title: "Lengths of explanations",
    columns: [
      ...PANEL,
      integer("texts", "Texts"),
      number("mean_words", "Words (M)", 1),
      number("sd_words", "Words (SD)", 1),
      number("median_words", "Words (Mdn)", 1),
      number("mean_codes", "Codes (M)"),
      number("sd_codes", "Codes (SD)"),
      ...JUDGE,
    ],
    notes: ["Explanations and thinking traces that came with a decision. Codes are counted in coded texts only."],
    empty: "There are no explanations.",
  };
  return tabulate(layout, () =>
    samples.flatMap(({ entry, sample, rationales }) => {
      const words = sample.all.flatMap(({ id, answers }) => {
        const counts = dataset.explanationWords?.get(id);
        return present(design.choices.map(({ item }) => (answers.has(item) ? counts?.get(item) : null)));
      });
      const codes = rationales?.codesPerText ?? [];
      if (words.length + codes.length === 0) return [];
      return {
        ...judged(entry, rationales && judge),
        texts: words.length,
        mean_words: mean(words),
        sd_words: sampleSd(words),
        median_words: median(words),
        mean_codes: mean(codes),
        sd_codes: sampleSd(codes),
      };
    }),
  );
}
