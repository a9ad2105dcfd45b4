import { groupBy } from "../../base/group-by.js";
import type { Value } from "../../instrument/variable.js";
import { average } from "../../stats/moments.js";
import type { Respondent } from "../dataset.js";

/** A participant's demographics, or a persona's columns. */
export type Background = Record<string, Value>;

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
  /** Each unit's mean over its rows that have a value, or NaN if none has. */
  column(read: (respondent: R, background: Background) => number | null): Float64Array;
}

export interface Frame<R extends Respondent = Respondent> extends Columns<R> {
  subset(selection: Selection): Subset<R>;
}

function subsetOf<R extends Respondent>(frame: Columns<R>, selected: number[]): Subset<R> {
  const { all, units, clusters, weights, backgrounds } = frame;
  const unitOf = (row: number) => units[row] as number;
  const isAscending = selected.every(
    (row, place) => place === 0 || unitOf(selected[place - 1] as number) < unitOf(row),
  );
  const members = isAscending ? null : [...groupBy(selected, unitOf).values()];
  const firsts = Int32Array.from(members?.map(([first]) => first) ?? selected);
  const weightsOf = (rows: ArrayLike<number>) => weights && Float64Array.from(rows, (row) => weights[row] as number);
  return {
    rows: selected.map((row) => all[row] as R),
    rowWeights: weightsOf(selected),
    units: firsts.map(unitOf),
    clusters: firsts.map((row) => clusters[row] as number),
    weights: weightsOf(firsts),
    membersOf: (place) => (members?.[place] ?? [firsts[place] as number]).map((row) => all[row] as R),
    column(read) {
      const valueAt = (row: number) => read(all[row] as R, backgrounds[row] as Background);
      const column = new Float64Array(firsts.length);
      for (let place = 0; place < column.length; place++) {
        const rows = members?.[place];
        if (rows && rows.length > 1) column[place] = average(rows.flatMap((row) => valueAt(row) ?? []));
        else column[place] = valueAt(firsts[place] as number) ?? Number.NaN;
      }
      return column;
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
