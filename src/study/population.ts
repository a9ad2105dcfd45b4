// A study's `population`, resolved against its demographic items. Weights, quotas and personas all read it from here.
import { memoized } from "../base/memoized.js";
import { entryOf } from "../base/record.js";
import { sumOf } from "../base/sum-of.js";
import { categoriesOf, isNumeric, type Value, type Variable } from "../instrument/variable.js";
import type { WrittenMargins } from "./schema/population.js";
import type { Instrument } from "./study.js";

/** Both ends belong to it, and an open end is infinite. */
export interface Range {
  min: number;
  max: number;
}

export interface Category {
  /** As the study file has it: an option's id, or a range such as `18-34`. */
  id: string;
  label: string;
  /** Of its group. The shares of a margin add up to 1, and some may be 0. */
  share: number;
  /** Only in a margin of a number or a rating. */
  range?: Range;
}

export interface Margin {
  variable: Variable;
  /** In the order of the item's options, or from the lowest range. */
  categories: Category[];
}

export interface PopulationGroup {
  /** An option of the item `by`, or a language. Null for the only group of a population without `by`. */
  id: string | null;
  label: string;
  /** Of the whole population. The shares of the groups add up to 1. */
  share: number;
  /** In the order of the demographic items. */
  margins: Margin[];
}

export interface Population {
  source: string;
  /** What tells the groups apart: a demographic choice item, or the language in which someone is asked. */
  by: Variable | "language" | null;
  groups: PopulationGroup[];
  maxWeight: number | null;
  quotas: boolean;
}

/** What places someone in a population. */
export interface Member {
  demographics: Readonly<Record<string, Value>>;
  /** Absent in a study with one language. */
  language?: string;
}

const NUMBER = String.raw`(-?\d+(?:\.\d+)?)`;
const RANGE = new RegExp(`^${NUMBER}(?:\\s*(\\+)|\\s*[-–]\\s*${NUMBER})?$`);

/** Reads `18-34`, `65+` or a single number. Null for anything else. */
export function parseRange(written: string): Range | null {
  const [, min, open, max = min] = RANGE.exec(written.trim()) ?? [];
  return min === undefined ? null : { min: Number(min), max: open ? Infinity : Number(max) };
}

/** A margin's categories, with the amounts as written in place of shares. */
export function writtenCategories(variable: Variable, amounts: Record<string, number>): Category[] {
  if (!isNumeric(variable)) {
    const labels = new Map(categoriesOf(variable).map(({ value, label }) => [String(value), label]));
    // An option can be newer than the wording that people answered. It must then show up as empty.
    return [...new Set([...labels.keys(), ...Object.keys(amounts)])].flatMap((id) => {
      const share = entryOf(amounts, id);
      return share === undefined ? [] : { id, label: labels.get(id) || id, share };
    });
  }
  return Object.entries(amounts)
    .flatMap(([id, share]) => {
      const range = parseRange(id);
      return range ? { id, label: id.replace(/(?<=\d)\s*-\s*/, "–"), share, range } : [];
    })
    .sort((one, other) => one.range.min - other.range.min);
}

function normalised<Part extends { share: number }>(parts: Part[]): Part[] {
  const total = sumOf(parts, ({ share }) => share);
  return parts.map((part) => ({ ...part, share: part.share / total }));
}

/** What `population.by` names. Null if it names nothing. */
export function groupedBy({ definition, demographicVariables }: Instrument): Population["by"] {
  const by = definition.population?.by;
  return demographicVariables.find(({ id }) => id === by) ?? (by === "language" ? by : null);
}

/** Null if the study names no population. */
export const populationOf = memoized((study: Instrument): Population | null => {
  const written = study.definition.population;
  if (!written) return null;
  const marginsOf = (margins: WrittenMargins = {}) =>
    study.demographicVariables.flatMap((variable) => {
      const amounts = entryOf(margins, variable.id);
      return amounts ? { variable, categories: normalised(writtenCategories(variable, amounts)) } : [];
    });
  const by = groupedBy(study);
  const options = by && by !== "language" ? categoriesOf(by) : [];
  const groups: PopulationGroup[] = by
    ? Object.entries(written.groups ?? {}).map(([id, { share = 1, margins }]) => {
        const label = options.find(({ value }) => value === id)?.label || id;
        return { id, label, share, margins: marginsOf(margins) };
      })
    : [{ id: null, label: "", share: 1, margins: marginsOf(written.margins) }];
  const { source, maxWeight = null, quotas = false } = written;
  return { source, by, groups: normalised(groups), maxWeight, quotas };
});

/** Undefined for someone who did not answer the item `by`, or chose an option that has no group. */
export function groupOf({ by, groups }: Population, { demographics, language }: Member): PopulationGroup | undefined {
  const own = by === "language" ? language : by && entryOf(demographics, by.id);
  return groups.find(({ id }) => id === own);
}

/** Undefined for someone who did not answer the margin's item, or whose answer is in none of its categories. */
export function categoryOf(
  { variable, categories }: Margin,
  demographics: Member["demographics"],
): Category | undefined {
  const answer = entryOf(demographics, variable.id);
  if (!isNumeric(variable)) return categories.find(({ id }) => id === answer);
  const value = answer === undefined || answer === "" ? Number.NaN : Number(answer);
  // A range lasts until the next begins, so someone aged 34.5 is in 18-34.
  if (value > (categories.at(-1)?.range?.max ?? value)) return undefined;
  return categories.findLast(({ range }) => range && range.min <= value);
}
