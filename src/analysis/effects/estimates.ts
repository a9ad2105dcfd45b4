import { contrastOf, type Quantity } from "../compare/cell-means.js";
import type { Filter } from "../frame/frame.js";
import { type Measure, outcomeMeasure } from "../frame/measures.js";
import type { Grouping } from "../groups.js";
import type { DesignCell, PlannedContrast } from "./contrasts.js";
import type { PlannedOutcome } from "./plan.js";

/** The group of respondents in which to estimate an effect. The effect in group `minus` is subtracted, if given. */
export interface Scope {
  grouping: Grouping;
  group: string;
  minus?: string;
}

function drawFilters({ draw }: DesignCell): Filter[] {
  return draw
    ? [{ key: `draw ${draw.id} ${draw.value}`, holds: ({ draws }) => draws?.get(draw.id) === draw.value }]
    : [];
}

/** Gives a function that turns one of the outcome's contrasts into a quantity. They share the cells' means. */
export function effectsOn({ levels }: PlannedOutcome): (planned: PlannedContrast, scope?: Scope) => Quantity {
  const measures = levels.map((outcomes) => outcomeMeasure(...outcomes));
  const termsOf = ({ terms }: PlannedContrast, sign: number, ...group: Filter[]) =>
    terms.map(({ cell, weight }) => ({
      measure: measures[cell.level] as Measure,
      condition: cell.condition,
      filters: [...drawFilters(cell), ...group],
      weight: sign * weight,
    }));
  return (planned, scope) => {
    if (!scope) return contrastOf(termsOf(planned, 1));
    const { grouping, group, minus } = scope;
    const subtracted = minus === undefined ? [] : termsOf(planned, -1, grouping.filter(minus));
    return contrastOf([...termsOf(planned, 1, grouping.filter(group)), ...subtracted]);
  };
}
