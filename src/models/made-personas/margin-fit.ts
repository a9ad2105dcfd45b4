import type { Value } from "../../instrument/variable.js";
import { memberOf } from "../../study/persona-traits.js";
import { categoryOf, groupOf, type Population } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { countsFor } from "./from-margins.js";

/** How many personas are in one category of a margin, or in one of the population's groups. */
export interface Fit {
  /** The label of the group within which the margin holds, if there are groups. */
  within: string | null;
  trait: string;
  /** Null for the personas that are in none of the categories. */
  category: string | null;
  count: number;
  share: number;
  populationShare: number;
  /** The count that meets the margin, by largest remainders. */
  wanted: number;
}

/** Sets personas' columns beside the margins. */
export function marginFit(study: Study, population: Population, personas: Readonly<Record<string, Value>>[]): Fit[] {
  const { by } = population;
  const members = personas.map((columns) => memberOf(study, columns));
  const wanted = countsFor(population, members.length);

  function tally<Part extends { label: string; share: number }>(
    place: Pick<Fit, "within" | "trait">,
    parts: Part[],
    counts: number[],
    own: (Part | undefined)[],
  ): Fit[] {
    const row = (part: Part | undefined, wanted = 0) => {
      const count = own.filter((one) => one === part).length;
      const shares = { share: count / Math.max(1, own.length), populationShare: part?.share ?? 0 };
      return { ...place, category: part?.label ?? null, count, ...shares, wanted };
    };
    return [
      ...parts.map((part, index) => row(part, counts[index])),
      ...(own.includes(undefined) ? [row(undefined)] : []),
    ];
  }

  const groups = members.map((member) => (by ? groupOf(population, member) : population.groups[0]));
  const sizes = wanted.map(({ size }) => size);
  return [
    ...(by ? tally({ within: null, trait: by === "language" ? by : by.id }, population.groups, sizes, groups) : []),
    ...wanted.flatMap(({ group, counts }) =>
      group.margins.flatMap((margin, index) =>
        tally(
          { within: by && group.label, trait: margin.variable.id },
          margin.categories,
          counts[index] ?? [],
          members.flatMap(({ demographics }, place) =>
            groups[place] === group ? [categoryOf(margin, demographics)] : [],
          ),
        ),
      ),
    ),
  ];
}

export const isExact = (fits: Fit[]) => fits.every(({ count, wanted }) => count === wanted);

export const largestGap = (fits: Fit[]) =>
  Math.max(0, ...fits.map(({ share, populationShare }) => Math.abs(share - populationShare)));
