import { memoized } from "../../base/memoized.js";
import { keyed, type Score, scoreFromSum } from "../../instrument/score.js";
import type { Variable } from "../../instrument/variable.js";
import { average } from "../../stats/moments.js";
import { type OutcomeMeasure, outcomeValue } from "../../study/outcomes.js";
import type { Subset } from "./frame.js";

/** Anything that gives each respondent a number: a score, a share or a difference. */
export interface Measure {
  /** One value for each unit of the subset, NaN where it is missing. The caller must not change it. */
  column(subset: Subset): Float64Array;
  /** Its values are 0 or 1, so that its mean is a proportion. */
  isShare?: boolean;
  /** The ids of the variables that it reads. If they are not given, it may read any. */
  variables?: string[];
}

const knownScores = memoized((_: Subset) => new Map<Score, Float64Array>());

const keyedAnswers = (subset: Subset, item: Variable) => subset.answers(item.id, (value) => keyed(item, value));

/** The score in each row of the subset. */
function rowScores(subset: Subset, score: Score): Float64Array {
  const [sums, counts] = [new Float64Array(subset.rows.length), new Int32Array(subset.rows.length)];
  for (const item of score.items) {
    const values = keyedAnswers(subset, item);
    for (let row = 0; row < values.length; row++) {
      if (Number.isNaN(values[row])) continue;
      sums[row] = (sums[row] as number) + (values[row] as number);
      counts[row] = (counts[row] as number) + 1;
    }
  }
  for (let row = 0; row < sums.length; row++)
    sums[row] = scoreFromSum(score, sums[row] as number, counts[row] as number) ?? Number.NaN;
  return sums;
}

export function scoreMeasure(score: Score): Measure {
  return {
    variables: score.items.map(({ id }) => id),
    column(subset) {
      const column = knownScores(subset).get(score) ?? subset.byUnit(rowScores(subset, score));
      // Single items are quick to read again, and keeping them all would copy the whole dataset.
      if (score.items.length > 1) knownScores(subset).set(score, column);
      return column;
    },
  };
}

/** An item's answers after reverse scoring. */
export function itemMeasure(item: Variable): Measure {
  return { variables: [item.id], column: (subset) => subset.byUnit(keyedAnswers(subset, item)) };
}

/** A study's outcome, or the mean of those that a respondent has among several. */
export function outcomeMeasure(...outcomes: OutcomeMeasure[]): Measure {
  const [first, second] = outcomes;
  if (first && !second && first.option === null) return scoreMeasure(first.score);
  return {
    isShare: first?.option !== null,
    variables: outcomes.flatMap(({ score }) => score.items.map(({ id }) => id)),
    column: (subset) =>
      subset.column(({ answers }) => {
        if (first && !second) return outcomeValue(first, answers);
        const values = outcomes.flatMap((outcome) => outcomeValue(outcome, answers) ?? []);
        return values.length === 0 ? null : average(values);
      }),
  };
}

export function constantMeasure(value: number): Measure {
  return { variables: [], column: ({ units }) => new Float64Array(units.length).fill(value) };
}

/** One measure minus another, missing where either is. */
export function differenceMeasure(first: Measure, second: Measure): Measure {
  return {
    variables: first.variables && second.variables && [...first.variables, ...second.variables],
    column(subset) {
      const subtracted = second.column(subset);
      return first.column(subset).map((value, place) => value - (subtracted[place] as number));
    },
  };
}

/** The columns without the units that lack a value in any of them. */
export function completeRows(columns: Float64Array[]): Float64Array[] {
  const isComplete = new Uint8Array(columns[0]?.length ?? 0).fill(1);
  for (const column of columns)
    for (let place = 0; place < column.length; place++) if (Number.isNaN(column[place])) isComplete[place] = 0;
  if (!isComplete.includes(0)) return columns;
  const size = isComplete.reduce((count, flag) => count + flag, 0);
  return columns.map((column) => {
    const kept = new Float64Array(size);
    for (let place = 0, row = 0; row < size; place++) if (isComplete[place]) kept[row++] = column[place] as number;
    return kept;
  });
}

/** The columns one after another. */
export function joined(columns: ArrayLike<number>[]): Float64Array {
  const whole = new Float64Array(columns.reduce((length, column) => length + column.length, 0));
  let filled = 0;
  for (const column of columns) {
    whole.set(column, filled);
    filled += column.length;
  }
  return whole;
}

/** A column in the form that `twinpanel/stats` takes, with null for a missing value. */
export function withNulls(column: Float64Array): (number | null)[] {
  const values = new Array<number | null>(column.length);
  for (let place = 0; place < column.length; place++)
    values[place] = Number.isNaN(column[place]) ? null : (column[place] as number);
  return values;
}
