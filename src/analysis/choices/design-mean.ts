import { estimateOf } from "../../stats/estimate/estimate.js";
import { infer } from "../../stats/estimate/inference.js";
import { type Mean, meanOf } from "../../stats/estimate/means.js";
import { observationsOf } from "../../stats/estimate/observations.js";
import type { Respondent } from "../dataset.js";
import type { Sample } from "../samples.js";

/** A sample, with the study's conditions, which its measures weigh equally. */
export interface Sampled {
  sample: Sample;
  conditions: string[];
}

export interface DesignMean {
  /** Null without data. */
  statistic: Mean | null;
  mean: number | null;
  low: number | null;
  high: number | null;
  /** How many participants, personas or repeats have any data. */
  samples: number;
  /** Whether every cell of the design had data. If not, the mean covers only some cells. */
  complete: boolean;
}

export const NO_MEAN: DesignMean = { statistic: null, mean: null, low: null, high: null, samples: 0, complete: false };

/** The mean over design cells, weighed equally. Each cell is averaged over the respondents who have it. */
export function designMean<Cell>(
  { sample, conditions }: Sampled,
  cells: readonly Cell[],
  valueIn: (respondent: Respondent, cell: Cell) => number | null,
): DesignMean {
  const all = conditions.flatMap((condition) => {
    const { column, clusters } = sample.subset({ condition });
    return cells.map((cell) =>
      observationsOf({ values: column((respondent) => valueIn(respondent, cell)), units: clusters, weights: null }),
    );
  });
  const filled = all.filter(({ values }) => values.length > 0);
  if (filled.length === 0) return NO_MEAN;
  const statistic = meanOf(filled);
  const { n, ciLow, ciHigh } = infer(estimateOf(statistic));
  return {
    statistic,
    mean: statistic.value,
    low: ciLow,
    high: ciHigh,
    samples: n,
    complete: filled.length === all.length,
  };
}

/** The mean, or null if a cell of the design had no data, since it could not then be compared. */
export function completeMean({ mean, complete }: DesignMean): number | null {
  return complete ? mean : null;
}
