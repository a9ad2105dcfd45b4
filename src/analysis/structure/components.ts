import type { Score } from "../../instrument/score.js";
import type { Variable } from "../../instrument/variable.js";
import {
  congruence,
  correlationDifference,
  correlationMatrix,
  mean,
  principalComponents,
  procrustes,
  varimax,
} from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { completeRows, itemMeasure } from "../frame/measures.js";
import type { Sample, Samples } from "../samples.js";

/** Correlations from fewer respondents are mostly noise. */
export const LEAST_RESPONDENTS = 20;

/** Each item's answers after reverse scoring, from those who answered all items. Repeats are averaged. */
export function completeAnswers({ conditions }: Samples, sample: Sample, items: Variable[]): number[][] {
  const parts = conditions.map((condition) =>
    completeRows(items.map((item) => itemMeasure(item).column(sample.subset({ condition })))),
  );
  return items.map((_, index) => ([] as number[]).concat(...parts.map((part) => Array.from(at(part, index)))));
}

export function structureOf(answers: number[][], count: number) {
  const n = answers[0]?.length ?? 0;
  const correlations = n >= LEAST_RESPONDENTS ? correlationMatrix({ items: answers }) : null;
  return {
    n,
    constantItems: answers.filter((item) => item.every((value) => value === item[0])).length,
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

/** The people's components after varimax, each named by the score whose items load on it most. */
export function peopleStructure(samples: Samples, items: Variable[]) {
  const { scores } = samples.study;
  const answers = completeAnswers(samples, samples.people, items);
  const whole = structureOf(answers, scores.length);
  const target = whole.components && varimax({ components: whole.components });
  const loading = (component: number[], score: Score) =>
    mean(score.items.map((item) => Math.abs(at(component, items.indexOf(item))))) ?? 0;
  const names = (target ?? []).map(
    (component) => scores.toSorted((first, second) => loading(component, second) - loading(component, first))[0]?.id,
  );
  const half = (parity: number) =>
    structureOf(
      answers.map((item) => item.filter((_, row) => row % 2 === parity)),
      scores.length,
    );
  const first = half(0);
  // Rotate the half's components onto the whole sample's, so that they correspond.
  const aligned = target && first.components && procrustes({ target, components: first.components });
  return { whole, target, names, baseline: likeness(first, aligned, half(1)) };
}
