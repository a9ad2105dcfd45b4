import { sum } from "../../stats/index.js";
import { medianOf } from "../compare/cell-means.js";
import type { Dataset, Setup } from "../dataset.js";
import type { Samples } from "../samples.js";
import { type ModelSample, samplesOf, TIE } from "../samples.js";
import { type Reference, type ReferenceCell, referenceOf } from "./reference.js";

/** A model with its median over repeats for each score and condition. */
export interface Candidate {
  model: ModelSample;
  medians: Map<ReferenceCell, number>;
}

export function candidateOf(model: ModelSample, reference: Reference): Candidate {
  const medians = new Map<ReferenceCell, number>();
  for (const cell of reference.cells) {
    const value = medianOf(model, cell);
    if (value !== null) medians.set(cell, value);
  }
  return { model, medians };
}

/** The sum of absolute errors over `cells`. Null if any is missing, since a partial sum would flatter the model. */
export function saeOver({ medians }: Candidate, cells: ReferenceCell[]): number | null {
  const errors = cells.flatMap((cell) => {
    const value = medians.get(cell);
    return value === undefined ? [] : [cell.weight * Math.abs(value - cell.value)];
  });
  return errors.length > 0 && errors.length === cells.length ? sum(errors) : null;
}

export function totalSae(candidate: Candidate, reference: Reference): number | null {
  return reference.complete ? saeOver(candidate, reference.cells) : null;
}

/** Gives a function that tells whether a model's total rests on survey weights, and what it is without any. */
export function unweightedSae(samples: Samples, reference: Reference | null) {
  const people = reference?.kind === "people" ? samples.people.unweighted : null;
  const plain = people ? referenceOf({ ...samples, people }) : reference;
  return (model: ModelSample) => {
    const weighted = Boolean(people ?? model.weights);
    const candidate = weighted && plain && candidateOf({ ...model, ...model.unweighted }, plain);
    return { weighted, unweighted_estimate: candidate ? totalSae(candidate, plain) : null };
  };
}

export interface Standing extends Candidate {
  /** From 1; tied setups share the better rank. */
  rank: number;
  sharedSae: number;
}

/**
 * Ranks models on the cells (a score in a condition) that all of them have. So that a broken run cannot empty the
 * comparison, a model is left out if it would cut these to under half as many as the most complete model has.
 */
export function rankCandidates(candidates: Candidate[]) {
  const byCoverage = candidates.toSorted((first, second) => second.medians.size - first.medians.size);
  let shared = [...(byCoverage[0]?.medians.keys() ?? [])];
  const least = Math.max(1, shared.length / 2);
  const admitted: Candidate[] = [];
  const leftOut: Candidate[] = [];
  for (const candidate of byCoverage) {
    const narrowed = shared.filter((cell) => candidate.medians.has(cell));
    if (narrowed.length >= least) shared = narrowed;
    (narrowed.length >= least ? admitted : leftOut).push(candidate);
  }
  const sorted = admitted
    .map((candidate) => ({ ...candidate, sharedSae: saeOver(candidate, shared) ?? Infinity }))
    .sort((first, second) => first.sharedSae - second.sharedSae);
  const ranked: Standing[] = [];
  for (const candidate of sorted) {
    const previous = ranked.at(-1);
    const tied = previous && candidate.sharedSae - previous.sharedSae < TIE;
    ranked.push({ ...candidate, rank: tied ? previous.rank : ranked.length + 1 });
  }
  return { shared, ranked, leftOut };
}

export interface SaeRanking {
  reference: Reference["kind"];
  /** The number of cells, each a score in a condition, on which the ranks rest. */
  sharedCells: number;
  /** The closest to people first. `sae` sums absolute errors over all scores and conditions; null if one is missing. */
  ranked: { setup: Setup; rank: number; sharedSae: number; sae: number | null }[];
  /** Those with too few readable answers to be ranked. */
  leftOut: Setup[];
}

/** Ranks `setups` by their distance from people. Null if there are neither people nor published means. */
export function rankBySae(dataset: Dataset, setups = dataset.setups): SaeRanking | null {
  const samples = samplesOf({ ...dataset, setups });
  const reference = referenceOf(samples);
  if (!reference) return null;
  const { shared, ranked, leftOut } = rankCandidates(samples.models.map((model) => candidateOf(model, reference)));
  return {
    reference: reference.kind,
    sharedCells: shared.length,
    ranked: ranked.map((one) => ({
      setup: one.model.setup,
      rank: one.rank,
      sharedSae: one.sharedSae,
      sae: totalSae(one, reference),
    })),
    leftOut: leftOut.map(({ model }) => model.setup),
  };
}
