// Infers how a conjoint's profiles were drawn from those that came up: which values are favoured, and which never meet.
import { groupBy } from "../base/group-by.js";
import { sumOf } from "../base/sum-of.js";
import { counted } from "../base/words/counted.js";
import { shortList } from "../base/words/short-list.js";
import { connectedSets, MAX_COMBINATIONS } from "../instrument/ties.js";
import type { SeenProfiles } from "./conjoint-attributes.js";

/** Attributes and values are given by their places. No profile has one of `values[0]` with one of `values[1]`. */
interface NeverRule {
  attributes: [number, number];
  values: [number[], number[]];
}

export interface Chances {
  never: NeverRule[];
  /** The weight of each value, for the attributes whose values are not equally likely. */
  weights: Map<number, number[]>;
  notes: string[];
}

/** The chance of inferring any rule from a design that has none. */
const FALSE_RULE = 0.01;
/** A departure counts as clear at p < .0001, since a design gives dozens of tests. */
const CLEAR_Z = 3.72;
const FITTING_ROUNDS = 50;

export function inferChances({ attributes, tasks }: SeenProfiles): Chances {
  const profiles = tasks.flat();
  const total = profiles.length;
  const sizeOf = (attribute: number) => attributes[attribute]?.values.length ?? 0;
  const nameOf = (attribute: number) => `“${attributes[attribute]?.text}”`;
  const valuesOf = (attribute: number, places: number[]) =>
    places.map((place) => `“${attributes[attribute]?.values[place]?.text}”`).join(" or ");
  const counts = attributes.map(({ values }, attribute) =>
    tally(values.length, profiles, (profile) => profile[attribute]),
  );
  const pairs = [...attributes.keys()].flatMap((first) =>
    [...attributes.keys()].slice(first + 1).map((second) => {
      const width = sizeOf(second);
      const cellOf = (profile: number[]) => (profile[first] ?? 0) * width + (profile[second] ?? 0);
      const expected = (counts[first] ?? []).flatMap((one) =>
        (counts[second] ?? []).map((other) => (one * other) / total),
      );
      return { first, second, width, expected, observed: tally(expected.length, profiles, cellOf) };
    }),
  );

  // A pair that chance gives E times is missing with the probability exp(-E). Bonferroni's bound covers all pairs.
  const often = Math.log(sumOf(pairs, ({ expected }) => expected.length) / FALSE_RULE);
  const rulesWhere = (matters: (expected: number) => boolean) =>
    pairs.flatMap(({ first, second, width, expected, observed }) => {
      const missing = [...observed.keys()].filter((cell) => observed[cell] === 0 && matters(expected[cell] ?? 0));
      const byValue = [...groupBy(missing, (cell) => Math.floor(cell / width))].map(([value, cells]) => ({
        value,
        others: cells.map((cell) => cell % width),
      }));
      return [...groupBy(byValue, ({ others }) => others.join()).values()].map(
        (alike): NeverRule => ({
          attributes: [first, second],
          values: [alike.map(({ value }) => value), alike[0].others],
        }),
      );
    });
  const describe = ({ attributes: [first, second], values }: NeverRule) =>
    `${nameOf(first)} ${valuesOf(first, values[0])} with ${nameOf(second)} ${valuesOf(second, values[1])}`;

  const chances: Chances = { never: [], weights: new Map(), notes: [] };
  const rules = rulesWhere((expected) => expected >= often);
  const links = [...[...attributes.keys()].map((one) => [one]), ...rules.map((rule) => rule.attributes)];
  const sets = connectedSets(links.map((link) => link.map(String))).map((set) => [...set].map(Number));
  for (const tied of sets) {
    const own = rules.filter((rule) => tied.includes(rule.attributes[0]));
    if (tied.reduce((product, attribute) => product * sizeOf(attribute), 1) > MAX_COMBINATIONS) {
      chances.notes.push(
        `No profile has ${shortList(own.map(describe))}. Those are too many combinations to rule out here, so the effects of ${tied.map(nameOf).join(", ")} will be wrong.`,
      );
      continue;
    }
    chances.never.push(...own);
    for (const rule of own)
      chances.notes.push(
        `No profile has ${describe(rule)}, though chance would have given it often, so that combination is ruled out here. Check it against your design.`,
      );
    const allowed = allowedCombinations(tied, sizeOf, own);
    for (const [attribute, weights] of fittedWeights(tied, allowed, counts)) {
      chances.weights.set(attribute, weights);
      chances.notes.push(
        `The values of ${nameOf(attribute)} are not equally frequent, so they have weights, estimated from your responses. Put in those of your design.`,
      );
    }
  }

  const doubtful = rulesWhere((expected) => expected < often);
  if (doubtful.length > 0)
    chances.notes.push(
      `${counted(total, "profile")} are too few to tell whether these are missing by design: ${shortList(doubtful.map(describe))}. Rule out each combination that is, or its effects will be wrong.`,
    );
  for (const { first, second, width, observed, expected } of pairs) {
    const areTied = sets.some((set) => set.includes(first) && set.includes(second));
    if (!areTied && departs(observed, expected, (sizeOf(first) - 1) * (width - 1)))
      chances.notes.push(
        `${nameOf(first)} and ${nameOf(second)} were not drawn independently, but here they are. If your design rules out combinations of three attributes, rule them out here too.`,
      );
  }
  for (const attribute of (tasks[0]?.length ?? 0) > 1 ? attributes.keys() : []) {
    const same = tally(2, tasks, ([one, other]) => Number(one?.[attribute] === other?.[attribute]));
    const share = sumOf(counts[attribute] ?? [], (count) => (count / total) ** 2);
    if (departs(same, [tasks.length * (1 - share), tasks.length * share], 1))
      chances.notes.push(
        `The profiles of a task shared their ${nameOf(attribute)} ${(same[1] ?? 0) < tasks.length * share ? "less" : "more"} often than by chance. Here each profile is drawn on its own. Check that against your design.`,
      );
  }
  return chances;
}

/** Sums `amountOf` over the things that fall into each of `size` places. */
function tally<T>(size: number, things: T[], placeOf: (thing: T) => number | undefined, amountOf = (_: T) => 1) {
  const sums = new Array<number>(size).fill(0);
  for (const thing of things) {
    const place = placeOf(thing) ?? 0;
    sums[place] = (sums[place] ?? 0) + amountOf(thing);
  }
  return sums;
}

const chiSquare = (observed: number[], expected: number[]) =>
  sumOf(expected.entries(), ([cell, mean]) => ((observed[cell] ?? 0) - mean) ** 2 / mean);

/** Pearson's chi-square test, with Wilson and Hilferty's approximation of the critical value. */
function departs(observed: number[], expected: number[], df: number): boolean {
  const variance = 2 / (9 * df);
  return chiSquare(observed, expected) > df * (1 - variance + CLEAR_Z * Math.sqrt(variance)) ** 3;
}

/** Each combination has a value for each of the `tied` attributes, in their order. */
function allowedCombinations(tied: number[], sizeOf: (attribute: number) => number, rules: NeverRule[]) {
  const all = tied.reduce<number[][]>(
    (heads, attribute) =>
      heads.flatMap((head) => Array.from({ length: sizeOf(attribute) }, (_, value) => [...head, value])),
    [[]],
  );
  const breaks = (combination: number[], { attributes, values }: NeverRule) =>
    attributes.every((attribute, side) => values[side]?.includes(combination[tied.indexOf(attribute)] ?? -1));
  return all.filter((combination) => !rules.some((rule) => breaks(combination, rule)));
}

/**
 * Weights under which the allowed combinations give the observed `counts`, by iterative proportional fitting. A rule
 * alone makes its values rarer, so an attribute gets weights only if it departs from what the rest explains.
 */
function fittedWeights(tied: number[], allowed: number[][], counts: number[][]): Map<number, number[]> {
  const weights = new Map<number, number[]>();
  const weightOf = (combination: number[]) =>
    tied.reduce((product, attribute, place) => product * (weights.get(attribute)?.[combination[place] ?? 0] ?? 1), 1);
  const marginOf = (attribute: number) => {
    const observed = counts[attribute] ?? [];
    const sums = tally(observed.length, allowed, (combination) => combination[tied.indexOf(attribute)], weightOf);
    const scale = sumOf(observed, Number) / sumOf(sums, Number);
    const expected = sums.map((sum) => sum * scale);
    return { attribute, observed, expected, misfit: chiSquare(observed, expected) };
  };
  for (const _ of tied) {
    const [worst] = tied
      .filter((attribute) => !weights.has(attribute))
      .map(marginOf)
      .filter(({ observed, expected }) => departs(observed, expected, observed.length - 1))
      .sort((left, right) => right.misfit - left.misfit);
    if (!worst) break;
    weights.set(worst.attribute, []);
    for (let round = 0; round < FITTING_ROUNDS; round++)
      for (const [attribute, before] of weights) {
        const { observed, expected } = marginOf(attribute);
        const after = observed.map((count, value) => ((before[value] ?? 1) * count) / (expected[value] ?? count));
        weights.set(attribute, after);
      }
  }
  const rounded = (list: number[]) => list.map((weight) => Number((weight / Math.min(...list)).toPrecision(2)));
  return new Map([...weights].map(([attribute, list]) => [attribute, rounded(list)]));
}
