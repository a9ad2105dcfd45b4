import { estimateOf, SHARE_RANGE } from "../../stats/estimate/estimate.js";
import { meanOf } from "../../stats/estimate/means.js";
import { observationsOf } from "../../stats/estimate/observations.js";
import { isFixed } from "../compare/cell-means.js";
import type { Estimated } from "../compare/quantity.js";
import type { Respondent } from "../dataset.js";
import type { Sample } from "../samples.js";

export interface DesignMean extends Estimated {
  mean: number;
  /** Whether every cell of the design had data. If not, the mean covers only some cells. */
  complete: boolean;
}

/** A measure of choices. It gives null for a sample without data. */
export type ChoiceQuantity = (sample: Sample) => DesignMean | null;

/** One respondent's value in a cell, and the number of decisions or texts that it rests on. */
export interface CellValue {
  value: number;
  answers: number;
}

/** The mean over conditions and design cells, which count equally. Each is averaged over the respondents who have it. */
export function designMean<Cell>(
  conditions: string[],
  cells: readonly Cell[],
  valueIn: (respondent: Respondent, cell: Cell) => CellValue | null,
  range = SHARE_RANGE,
): ChoiceQuantity {
  return (sample) => {
    let answers = 0;
    const all = conditions.flatMap((condition) => {
      const { column, clusters, weights } = sample.subset({ condition });
      return cells.map((cell) => {
        const values = column((respondent) => {
          const found = valueIn(respondent, cell);
          answers += found?.answers ?? 0;
          return found?.value ?? null;
        });
        return observationsOf({ values, units: clusters, weights });
      });
    });
    const filled = all.filter(({ values }) => values.length > 0);
    if (filled.length === 0) return null;
    const statistic = { ...meanOf(filled, filled.every((cell) => isFixed(sample, cell)) ? "fixed" : "sampled"), range };
    return {
      estimate: estimateOf(statistic),
      means: [statistic],
      answersEach: answers / statistic.units.length,
      poolsOutcomes: true,
      mean: statistic.value,
      complete: filled.length === all.length,
    };
  };
}

/** The mean, or null if a cell of the design had no data, since it could not then be compared. */
export function completeMean(found: { mean: number | null; complete: boolean } | null): number | null {
  return found?.complete ? found.mean : null;
}
