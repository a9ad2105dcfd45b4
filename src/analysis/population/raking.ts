// Weights the analysed people to the study's population. docs/weights.md gives the rules.
import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { entryOf } from "../../base/record.js";
import { sumOf } from "../../base/sum-of.js";
import { type Raked, rake } from "../../stats/raking.js";
import {
  categoryOf,
  groupOf,
  type Member,
  type Population,
  type PopulationGroup,
  populationOf,
} from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { type Dataset, includedParticipants, type Participant } from "../dataset.js";
import { sampleWeights } from "../frame/weights.js";

/** The people, as places in `Raking.people`, of one category or group. */
export interface Tally {
  id: string;
  label: string;
  /** In the population, and above 0. */
  share: number;
  rows: number[];
}

/** How the sample divides over a margin's categories, or over the groups. */
export interface Division {
  /** Null unless this is a margin of one of several groups. */
  group: PopulationGroup | null;
  /** A demographic item's id, or `language`. */
  variable: string;
  tallies: Tally[];
  /** Those who gave no answer, or one that has no share. Together they keep the part that they have in the sample. */
  unplaced: number[];
}

export interface Raking {
  population: Population;
  /** The analysed people, except any whose imported weight is 0. */
  people: Participant[];
  divisions: Division[];
  /** `empty`: a category has nobody in it. */
  outcome: Raked["outcome"] | "empty";
  /** One for each of `people`. Use them only if `isRaked`. */
  weights: Float64Array;
}

export const isRaked = ({ outcome }: Raking) => outcome === "met" || outcome === "capped";

/** The variables with answers to a demographic item: its own, and those of its earlier wordings. */
export function wordingsOf({ definition, demographicVariables }: Study, item: string): string[] {
  const isEarlier = (id: string) =>
    id.startsWith(`${item}_wording_`) && !definition.demographics.some((current) => current.id === id);
  return [item, ...demographicVariables.map(({ id }) => id).filter(isEarlier)];
}

/** Mending a typo in a question must not take those who answered it before out of their categories. */
function membersOf(study: Study, people: Participant[]): Member[] {
  const reworded = study.definition.demographics.map(({ id }) => wordingsOf(study, id)).filter((ids) => ids.length > 1);
  if (reworded.length === 0) return people;
  return people.map(({ demographics, language }) => {
    const answers = reworded.flatMap((ids) => ids.map((id) => [ids[0], entryOf(demographics, id)]));
    const given = Object.fromEntries(answers.filter(([, value]) => value !== undefined));
    return { demographics: { ...demographics, ...given }, language };
  });
}

function divide<Part extends { id: string | null; label: string; share: number }>(
  rows: number[],
  parts: Part[],
  partOf: (row: number) => Part | undefined,
): Pick<Division, "tallies" | "unplaced"> {
  const placed = groupBy(rows, (row) => {
    const part = partOf(row);
    return part?.share ? part : undefined;
  });
  const tallies = parts.flatMap((part) =>
    part.share > 0 ? { id: part.id ?? "", label: part.label, share: part.share, rows: placed.get(part) ?? [] } : [],
  );
  return { tallies, unplaced: placed.get(undefined) ?? [] };
}

/** Null if the study names no population, or nobody is analysed. */
export const rakingOf = memoized((dataset: Pick<Dataset, "study" | "participants">): Raking | null => {
  const population = populationOf(dataset.study);
  const people = population ? includedParticipants(dataset).filter(({ startingWeight }) => startingWeight !== 0) : [];
  if (!population || people.length === 0) return null;
  const { by, groups, maxWeight } = population;
  const members = membersOf(dataset.study, people);
  const start = sampleWeights(people.map((one) => one.startingWeight)) ?? new Float64Array(people.length).fill(1);

  /** The shares of all weight that a division's parts get, if it has `whole` of it. */
  function targetsOf({ tallies, unplaced }: Pick<Division, "tallies" | "unplaced">, whole: number) {
    const total = (rows: number[]) => sumOf(rows, (row) => start[row] as number);
    const kept = total(unplaced) / (total(unplaced) + sumOf(tallies, ({ rows }) => total(rows)));
    const placed = tallies.map(({ rows, share }) => ({ rows, share: whole * (1 - kept) * share }));
    return unplaced.length > 0 ? [...placed, { rows: unplaced, share: whole * kept }] : placed;
  }

  const grouped = divide([...people.keys()], groups, (row) => groupOf(population, members[row] as Member));
  const divisions: Division[] = by ? [{ group: null, variable: by === "language" ? by : by.id, ...grouped }] : [];
  const targets = targetsOf(grouped, 1);
  for (const [place, group] of groups.entries()) {
    const { rows = [], share = 0 } = targets[place] ?? {};
    for (const margin of group.margins) {
      const parts = divide(rows, margin.categories, (row) => categoryOf(margin, (members[row] as Member).demographics));
      divisions.push({ group: by && group, variable: margin.variable.id, ...parts });
      targets.push(...targetsOf(parts, share));
    }
  }
  const found = { population, people, divisions };
  if (targets.some(({ rows }) => rows.length === 0)) return { ...found, outcome: "empty", weights: start };
  return { ...found, ...rake({ start, targets, maxWeight }) };
});

/** Gives each participant their weight afresh, from their starting weight. That stands if raking is impossible. */
export function withRakedWeights<Data extends Pick<Dataset, "study" | "participants">>(dataset: Data): Data {
  if (!populationOf(dataset.study)) return dataset;
  const raking = rakingOf(dataset);
  const raked = raking && isRaked(raking) && new Map(raking.people.map((one, row) => [one, raking.weights[row]]));
  const participants = dataset.participants.map((one): Participant => {
    const { weight: _, ...rest } = one;
    const weight = raked && one.startingWeight !== 0 ? raked.get(one) : one.startingWeight;
    return weight === undefined ? rest : { ...rest, weight };
  });
  return { ...dataset, participants };
}

/** The same for participants as they are stored, whose imported weights become their starting weights. */
export function weightedToPopulation<Data extends Pick<Dataset, "study" | "participants">>(stored: Data): Data {
  if (!populationOf(stored.study)) return stored;
  const participants = stored.participants.map((one) =>
    one.weight === undefined ? one : { ...one, startingWeight: one.weight },
  );
  return withRakedWeights({ ...stored, participants });
}
