import { memoized } from "../../base/memoized.js";
import { at } from "../../stats/input.js";
import type { Study } from "../../study/study.js";
import type { MeanCell } from "../compare/cell-means.js";
import { adjustedContrasts, covariatesFor } from "../compare/covariates.js";
import type { Quantity } from "../compare/quantity.js";
import type { Filter } from "../frame/frame.js";
import { selectionKey } from "../frame/frame.js";
import { outcomeMeasure } from "../frame/measures.js";
import type { AddNote } from "../tabulate.js";
import type { DesignCell, PlannedContrast } from "./contrasts.js";
import type { PlannedOutcome } from "./plan.js";

/** Gives a function that finds the respondents and the measure of one of an outcome's cells. */
export function cellFinder({ levels }: PlannedOutcome): (cell: DesignCell, filters?: Filter[]) => MeanCell {
  const measures = levels.map((outcomes) => outcomeMeasure(...outcomes));
  return ({ level, condition, draw }, filters = []) => {
    const drawn: Filter[] = draw
      ? [{ key: `draw ${draw.id} ${draw.value}`, holds: ({ draws }) => draws?.get(draw.id) === draw.value }]
      : [];
    return { measure: at(measures, level), condition, filters: [...drawn, ...filters] };
  };
}

/** Gives a function that turns one of the outcome's contrasts into a quantity. They share means and fits. */
export function effectsOn(study: Study, outcome: PlannedOutcome, note: AddNote) {
  const cellOf = cellFinder(outcome);
  const covariates = covariatesFor(study, outcome.levels.flat());
  const designs = memoized((_: DesignCell[]) => new Map<string, (planned: PlannedContrast) => Quantity>());

  function designOf(cells: DesignCell[], filters: Filter[]) {
    const found = new Map(cells.map((cell) => [cell, cellOf(cell, filters)]));
    const contrast = adjustedContrasts([...found.values()], covariates, note);
    return ({ terms }: PlannedContrast) =>
      contrast(terms.map(({ cell, weight }) => ({ cell: found.get(cell) as MeanCell, weight })));
  }

  return (planned: PlannedContrast, filters: Filter[] = []): Quantity => {
    const [known, key] = [designs(planned.cells), selectionKey({ condition: null, filters })];
    const design = known.get(key) ?? designOf(planned.cells, filters);
    known.set(key, design);
    return design(planned);
  };
}
