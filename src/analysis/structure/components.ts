import { memoized } from "../../base/memoized.js";
import type { Score } from "../../instrument/score.js";
import type { Variable } from "../../instrument/variable.js";
import { centred } from "../../stats/comparison/columns.js";
import { correlationsOf } from "../../stats/comparison/components.js";
import {
  congruence,
  correlationDifference,
  mean,
  principalComponents,
  procrustes,
  sum,
  varimax,
} from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { completeAnswers } from "../reliability/consistency.js";
import type { Sample, Samples } from "../samples.js";

/** Correlations from fewer respondents are mostly noise. */
export const LEAST_RESPONDENTS = 20;

export const POOLED = "Over all conditions, after reverse scoring. A persona's repeats are averaged first.";

export function scoredItems(scores: Score[]): Variable[] {
  return [...new Set(scores.flatMap(({ items }) => items))];
}

/** How many independent respondents stand behind `n` rows: a persona that answered in several conditions is one. */
export function independentCount({ within, units }: Sample, n: number): number {
  return within ? Math.min(n, new Set(units).size) : n;
}

function structureOf(answers: Float64Array[], count: number) {
  const [n, items] = [answers[0]?.length ?? 0, answers.map((item) => centred(item))];
  const correlations = n >= LEAST_RESPONDENTS ? correlationsOf(items) : null;
  return {
    n,
    constantItems: items.filter(({ squares }) => squares === 0).length,
    correlations,
    components: correlations && principalComponents({ correlations, count }),
  };
}

export type Structure = ReturnType<typeof structureOf>;

/** Compares two samples' correlations and principal components. `target` holds `first`'s components, rotated. */
export function likeness(first: Structure, target: number[][] | null, second: Structure) {
  const [x, y, { components }] = [first.correlations, second.correlations, second];
  return {
    difference: x && y && correlationDifference({ x, y }),
    congruence: target && components && congruence({ target, components }),
  };
}

/** The components after varimax. A component's sign is arbitrary, so its loadings are made to add up to over 0. */
export function rotated(components: number[][]): number[][] {
  return varimax({ components }).map((one) => (sum(one) < 0 ? one.map((loading) => -loading) : one));
}

/** Names each component by the score whose items load on it most. */
export function componentNames(scores: Score[], components: number[][]): (string | null)[] {
  const places = new Map(scoredItems(scores).map((item, place) => [item, place]));
  return components.map((component) => {
    const loading = ({ items }: Score) =>
      mean(items.map((item) => Math.abs(at(component, places.get(item) ?? -1)))) ?? 0;
    return scores.toSorted((first, second) => loading(second) - loading(first))[0]?.id ?? null;
  });
}

/** Every second person's structure against that of the rest. */
export function likenessOfHalves(answers: Float64Array[], target: number[][] | null, count: number) {
  const half = (parity: number) =>
    structureOf(
      answers.map((item) => {
        const own = new Float64Array((item.length + 1 - parity) >> 1);
        for (let row = 0; row < own.length; row++) own[row] = item[2 * row + parity] as number;
        return own;
      }),
      count,
    );
  const first = half(0);
  // Rotate the half's components onto the whole sample's, so that they correspond.
  const aligned = target && first.components && procrustes({ target, components: first.components });
  return likeness(first, aligned, half(1));
}

/** The samples' principal components, as many as there are scores. Each is computed once, when first asked for. */
export function structuresOf(samples: Samples) {
  const { scores } = samples.study;
  const answersOf = (sample: Sample) => completeAnswers(samples, sample, scoredItems(scores));
  const ofPeople = memoized((people: Sample) => {
    const answers = answersOf(people);
    const structure = structureOf(answers, scores.length);
    return { answers, structure, target: structure.components && rotated(structure.components) };
  });
  return {
    people: () => ofPeople(samples.people),
    ofModel: memoized((model: Sample) => structureOf(answersOf(model), scores.length)),
  };
}

export type Structures = ReturnType<typeof structuresOf>;
