import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import type { Value } from "../../instrument/variable.js";
import { average } from "../../stats/moments.js";
import type { Respondent } from "../dataset.js";
import { columnReader } from "./coded-columns.js";

/** A participant's demographics, or a persona's columns, with the language if the study has several. */
export type Background = Record<string, Value>;

export function backgroundOf({ language }: Pick<Respondent, "language">, given: Background): Background {
  return language === undefined ? given : { ...given, language };
}

/** One sample as columns, with an entry for each respondent in `all`. */
export interface Columns<R extends Respondent = Respondent> {
  all: R[];
  /**
   * Numbers the independent units of all samples: each person, persona or repeat. A twin has its person's number,
   * which is all that pairs them. A persona has one number in all its rows.
   */
  units: Int32Array;
  /**
   * The units for an estimate that pools conditions. They differ only for repeats, which keep one number in all
   * conditions: conditions with the same prompt share its reply, and that must not count twice.
   */
  clusters: Int32Array;
  /** Null in a sample without weights. */
  weights: Float64Array | null;
  backgrounds: Background[];
}

export interface Filter {
  /** Filters with the same key select the same respondents. */
  key: string;
  holds(respondent: Respondent, background: Background): boolean;
}

/** The respondents in a condition (null for all) who pass the filters. */
export interface Selection {
  condition: string | null;
  filters?: readonly Filter[];
}

/** The selected rows of a frame. Its columns have one entry for each unit, so a persona's repeats count once. */
export interface Subset<R extends Respondent = Respondent> extends Pick<Columns, "units" | "clusters" | "weights"> {
  /** Every selected respondent, and its weight. */
  rows: R[];
  rowWeights: Float64Array | null;
  /** The respondents of the unit at this place in the columns. */
  membersOf(place: number): R[];
  /** For each of `rows`, its answer to a variable as a number. NaN where it has none, or `toNumber` gives null. */
  answers(variable: string, toNumber: (value: Value) => number | null): Float64Array;
  /** Given a value for each of `rows`: each unit's mean over its rows that have one, or NaN if none has. */
  byUnit(values: Float64Array): Float64Array;
  /** `byUnit` of what is read from each respondent. To read answers, `answers` is much quicker. */
  column(read: (respondent: R, background: Background) => number | null): Float64Array;
}

export interface Frame<R extends Respondent = Respondent> extends Columns<R> {
  subset(selection: Selection): Subset<R>;
}

const answersOf = memoized((all: Respondent[]) => columnReader(all.map(({ answers }) => answers)));

function subsetOf<R extends Respondent>(frame: Columns<R>, chosen: number[]): Subset<R> {
  const { all, units, clusters, weights, backgrounds } = frame;
  const [rows, selected] = [chosen.map((row) => all[row] as R), new Int32Array(chosen)];
  const rowUnits = selected.map((row) => units[row] as number);
  const isAscending = rowUnits.every((unit, place) => place === 0 || (rowUnits[place - 1] as number) < unit);
  const grouped = isAscending ? [] : [...groupBy(rowUnits.keys(), (place) => rowUnits[place]).values()];
  /** Each unit's places among `rows`. Null where each has one. */
  const members = isAscending || grouped.length === rows.length ? null : grouped;
  const firsts = members ? Int32Array.from(members, ([first]) => selected[first] as number) : selected;
  const weightsOf = (some: Int32Array) => weights && Float64Array.from(some, (row) => weights[row] as number);
  const meanAt = (places: number[], values: Float64Array) =>
    average(places.map((place) => values[place] as number).filter((value) => !Number.isNaN(value)));
  const byUnit = (values: Float64Array) =>
    members ? new Float64Array(members.map((places) => meanAt(places, values))) : values;
  return {
    rows,
    rowWeights: weightsOf(selected),
    units: members ? firsts.map((row) => units[row] as number) : rowUnits,
    clusters: firsts.map((row) => clusters[row] as number),
    weights: weightsOf(firsts),
    membersOf: (unit) => (members?.[unit] ?? [unit]).map((place) => rows[place] as R),
    answers: (variable, toNumber) => answersOf(all)(variable, selected, toNumber),
    byUnit,
    column(read) {
      const values = new Float64Array(rows.length);
      selected.forEach((row, place) => {
        values[place] = read(all[row] as R, backgrounds[row] as Background) ?? Number.NaN;
      });
      return byUnit(values);
    },
  };
}

export function selectionKey({ condition, filters = [] }: Selection): string {
  return filters.reduce((key, filter) => `${key}\n${filter.key}`, condition ?? "");
}

export function frameOf<R extends Respondent>(columns: Columns<R>): Frame<R> {
  const { all, backgrounds } = columns;
  const byCondition = groupBy(all.keys(), (row) => all[row]?.condition);
  const known = new Map<string, Subset<R>>();
  function select({ condition, filters = [] }: Selection) {
    const rows = condition === null ? [...all.keys()] : (byCondition.get(condition) ?? []);
    return filters.reduce(
      (kept, { holds }) => kept.filter((row) => holds(all[row] as R, backgrounds[row] ?? {})),
      rows,
    );
  }
  return {
    ...columns,
    subset(selection) {
      const key = selectionKey(selection);
      const subset = known.get(key) ?? subsetOf(columns, select(selection));
      known.set(key, subset);
      return subset;
    },
  };
}
