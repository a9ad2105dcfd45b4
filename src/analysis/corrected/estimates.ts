import { corrected } from "../../stats/estimate/corrected.js";
import type { Estimate } from "../../stats/estimate/estimate.js";
import { combine, difference, estimateOf, pointEstimate, rangeOf } from "../../stats/estimate/estimate.js";
import type { Inference } from "../../stats/estimate/inference.js";
import { infer, unitCount } from "../../stats/estimate/inference.js";
import { at } from "../../stats/input.js";
import type { Term } from "../compare/cell-means.js";
import { cellMeans, contrastOf } from "../compare/cell-means.js";
import type { Obstacle } from "../compare/quantity.js";
import { isEstimated } from "../compare/quantity.js";
import type { ModelRespondent, Respondent } from "../dataset.js";
import { modelOf } from "../dataset.js";
import type { Filter } from "../frame/frame.js";
import { setupKey } from "../prose/setup-names.js";
import type { ModelSample, Samples } from "../samples.js";

/** A model's twins, and its further personas: other rows of the same sample, or a sample of personas asked alike. */
export interface Predictions {
  twins: ModelSample;
  further: ModelSample;
}

const isTwin = (respondent: Respondent) => (respondent as ModelRespondent).persona?.twinOf !== undefined;
const TWINS: Filter = { key: "twins", holds: isTwin };
const FURTHER: Filter = { key: "further", holds: (respondent) => !isTwin(respondent) };

/** Twins and further personas that differ at this level are taken not to come from one population. */
const IMPLAUSIBLE = 0.0001;

export function predictionsOf({ models }: Samples): Predictions[] {
  const askedAs = ({ setup, all }: ModelSample) => {
    // Further personas stand for the twins' population only if they were asked in the same languages.
    const language = [...new Set(all.map((one) => one.language))].sort().join();
    return `${modelOf(setup)} ${setupKey({ ...setup, model: "", role: "", language })} ${setup.origin}`;
  };
  return models.flatMap((twins) => {
    if (twins.kind !== "twins") return [];
    const further = twins.all.every(isTwin)
      ? models.find((other) => other.kind === "personas" && askedAs(other) === askedAs(twins))
      : twins;
    return further ? { twins, further } : [];
  });
}

export interface CorrectedContrast {
  corrected: Inference;
  people: Inference;
  /** The further personas' sample alone, uncorrected. */
  model: number | null;
  /** One for each cell. */
  lambdas: number[];
  further: number;
}

/** A contrast of the people's cell means, each corrected with its own λ. Null if the people lack a cell. */
export function correctedContrast(
  { people }: Samples,
  { twins, further }: Predictions,
  terms: Term[],
): CorrectedContrast | Obstacle | null {
  const among = (filter: Filter) => terms.map((term) => ({ ...term, filters: [...(term.filters ?? []), filter] }));
  const [measured, predicted, predictedFurther] = [
    cellMeans(people, terms),
    cellMeans(twins, among(TWINS)),
    cellMeans(further, among(FURTHER)),
  ];
  if (!measured) return null;
  if (!predicted || !predictedFurther) return { reason: "a cell has no twin or no further persona" };
  const shifts = predicted.map((mean, place) => difference(estimateOf(at(predictedFurther, place)), estimateOf(mean)));
  if (shifts.some((shift) => (infer(shift).p ?? 1) < IMPLAUSIBLE))
    return { reason: "twins and further personas answer too differently to be draws from one population" };

  const cells = measured.map((mean, place) => corrected(mean, at(predicted, place), at(predictedFurther, place)));
  const weighed = (estimates: Estimate[]) => combine(estimates.map((one, place) => [one, at(terms, place).weight]));
  const alone = contrastOf(terms)(further);
  const ofPeople = weighed(measured.map(estimateOf));
  return {
    corrected: infer(weighed(cells.map(({ estimate }) => estimate)), 0.95, rangeOf(ofPeople)),
    people: infer(ofPeople),
    model: isEstimated(alone) ? pointEstimate(alone.estimate) : null,
    lambdas: cells.map(({ lambda }) => lambda),
    further: unitCount(weighed(predictedFurther.map(estimateOf))),
  };
}
