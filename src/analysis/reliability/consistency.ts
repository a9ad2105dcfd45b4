import { memoized } from "../../base/memoized.js";
import type { Score } from "../../instrument/score.js";
import type { Variable } from "../../instrument/variable.js";
import { centred } from "../../stats/comparison/columns.js";
import { correlationsOf } from "../../stats/comparison/components.js";
import { cronbachOfItems } from "../../stats/reliability.js";
import type { Filter } from "../frame/frame.js";
import { completeRows, itemMeasure, joined, type Measure } from "../frame/measures.js";
import type { Sample, Samples } from "../samples.js";

/** The time for items' correlations grows with the square of their number, and for components with the cube. */
export const MOST_ITEMS = 300;

/** A measure's values in all conditions, one condition after another. A persona's repeats are averaged. */
export function pooledColumn(
  { conditions }: Samples,
  sample: Sample,
  measure: Measure,
  filters?: Filter[],
): Float64Array {
  return joined(conditions.map((condition) => measure.column(sample.subset({ condition, filters }))));
}

/** Each item's answers after reverse scoring, from those who answered all items. */
export function completeAnswers(
  samples: Samples,
  sample: Sample,
  items: Variable[],
  filters?: Filter[],
): Float64Array[] {
  return completeRows(items.map((item) => pooledColumn(samples, sample, itemMeasure(item), filters)));
}

function consistency(samples: Samples, sample: Sample, score: Score) {
  const items = completeAnswers(samples, sample, score.items).map((column) => centred(column));
  const found = cronbachOfItems(items);
  const { n } = found;
  return {
    ...found,
    moments: items.map(({ mean, squares }) => ({
      mean: n > 0 ? mean : null,
      sd: n > 1 ? Math.sqrt(squares / (n - 1)) : null,
    })),
    varies: items.some(({ squares }) => squares > 0),
    correlations: items.length > MOST_ITEMS ? null : correlationsOf(items),
  };
}

export type Consistency = ReturnType<typeof consistency>;

const known = memoized((_: Sample) => new Map<Score, Consistency>());

/** How a score's items agree in a sample, unweighted. Several tables share it. */
export function consistencyOf(samples: Samples, sample: Sample, score: Score): Consistency {
  const found = known(sample).get(score) ?? consistency(samples, sample, score);
  known(sample).set(score, found);
  return found;
}
