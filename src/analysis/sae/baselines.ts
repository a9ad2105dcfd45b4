import { errorsOfOthersMedian } from "../../stats/comparison/leave-one-out.js";
import { meanOf } from "../../stats/estimate/means.js";
import type { Observations } from "../../stats/estimate/observations.js";
import { quantiles } from "../../stats/estimate/observations.js";
import { mean, sum } from "../../stats/index.js";
import { CELLS, number, text, WEIGHTED } from "../columns.js";
import { observe, observeScore } from "../compare/cell-means.js";
import { scoreMeasure } from "../frame/measures.js";
import { weightNotes } from "../prose/weights.js";
import type { Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { LEAST_PEOPLE, type Reference, whyPublished } from "./reference.js";
import { type Resamples, samplingError } from "./resampling.js";

/** The mean summed distance between two resamples' medians. They are independent, so each is paired with the next. */
function betweenResamples({ medians, count }: Resamples): number {
  const distances = (values: Float64Array) =>
    values.map((value, draw) => Math.abs(value - (values[(draw + 1) % count] ?? 0)));
  return sum([...medians].map(([{ weight }, values]) => weight * (mean(distances(values)) ?? 0)));
}

/** The mean distance of each value from the median of the others. */
function leaveOneOut(observed: Observations): number | null {
  const errors = Float64Array.from(errorsOfOthersMedian(observed.values, observed.weights));
  return errors.length === 0 ? null : meanOf([{ ...observed, values: errors }]).value;
}

export function baselineTable(
  samples: Samples,
  reference: Reference | null,
  resamples: Resamples | null,
  empty: string,
) {
  const { study, people, conditions, dataset } = samples;
  return tabulate(
    {
      id: "yardsticks",
      title: "Yardsticks for the sum of absolute errors",
      columns: [text("yardstick", "Yardstick"), text("label", "Meaning"), number("sae", "SAE"), CELLS, WEIGHTED],
      notes: [
        "Perfect model = mean SAE of a resample of the participants against their observed medians; second sample = mean SAE between two resamples; condition-blind = each score's pooled median given for every condition; one person = mean SAE of one participant for each condition against the others' medians.",
      ],
      empty: reference?.kind === "published" ? whyPublished(samples) : empty,
    },
    (note) => {
      if (reference?.kind !== "people") return [];
      const { cells } = reference;
      if (!resamples) note(`Resampling needs at least ${LEAST_PEOPLE} participants in every cell.`);
      for (const remark of weightNotes("Medians and means", [people])) note(remark);
      if (!reference.complete) note("Cells without participants are left out.");
      const pooled = new Map(
        study.scores.map((score) => [
          score,
          quantiles(observe(people, { measure: scoreMeasure(score), condition: null }), [0.5])[0],
        ]),
      );
      const blind = sum(
        cells.map(({ score, value, weight }) => weight * Math.abs(value - (pooled.get(score) ?? value))),
      );
      const alone = cells.map((cell) => {
        const error = leaveOneOut(observeScore(people, cell));
        return error && cell.weight * error;
      });
      return [
        { yardstick: "perfect_model", label: "A perfect model", sae: resamples && mean(samplingError(resamples)) },
        { yardstick: "second_sample", label: "A second sample", sae: resamples && betweenResamples(resamples) },
        ...(conditions.length > 1 ? [{ yardstick: "condition_blind", label: "Condition-blind", sae: blind }] : []),
        { yardstick: "one_person", label: "One person", sae: alone.includes(null) ? null : sum(alone) },
      ].map((row) => ({ ...row, cells: cells.length, weighted: people.weights !== null, origin: dataset.origin }));
    },
  );
}
