import { pooledSdOf } from "../../stats/estimate/contrast.js";
import { difference, type Estimate } from "../../stats/estimate/estimate.js";
import { type Inference, infer } from "../../stats/estimate/inference.js";
import { meanOf } from "../../stats/estimate/means.js";
import { completeCases } from "../../stats/estimate/observations.js";
import type { ModelSample, Samples } from "../samples.js";
import type { Estimated, Quantity } from "./cell-means.js";
import { type Verdict, verdictOf } from "./verdict.js";

/** One sample's estimate and, for a model, how it stands to the people's. */
export interface Compared extends Inference {
  /** Null for the people. */
  model: ModelSample | null;
  /** The estimate over the pooled SD of its cells. */
  d: number | null;
  /** The model's estimate minus the people's. */
  gap: Inference | null;
  verdict: Verdict | null;
}

/** Twins are compared with their people over complete pairs. */
function gapOf(model: ModelSample, own: Estimated, people: Estimated): Estimate | null {
  if (model.kind !== "twins") return difference(own.estimate, people.estimate);
  const cells = [
    ...(own.cells ?? []),
    ...(people.cells ?? []).map(([cell, weight, kind]) => [cell, -weight, kind] as const),
  ];
  const paired = completeCases(cells.map(([cell]) => cell));
  if (paired.some(({ values }) => values.length === 0)) return null;
  return new Map(cells.map(([, weight, kind], place) => [meanOf(paired.slice(place, place + 1), kind), weight]));
}

/** Estimates a quantity among the people and then in each model, leaving out the samples that lack a cell. */
export function compare({ people, models }: Samples, quantity: Quantity, margin: number | null): Compared[] {
  const inferred = ({ estimate, means }: Estimated) => {
    const found = infer(estimate);
    const sd = found.se === null ? null : pooledSdOf(means);
    return { ...found, d: sd && found.estimate / sd, model: null, gap: null, verdict: null };
  };
  const ofPeople = quantity(people);
  const first = ofPeople && inferred(ofPeople);
  const ofModels = models.flatMap((model) => {
    const own = quantity(model);
    if (!own) return [];
    const [found, between] = [inferred(own), ofPeople && gapOf(model, own, ofPeople)];
    const gap = between && infer(between);
    return { ...found, model, gap, verdict: first && gap && verdictOf(first, found, gap, margin) };
  });
  return first ? [first, ...ofModels] : ofModels;
}
