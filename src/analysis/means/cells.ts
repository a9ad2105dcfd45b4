import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import type { Study } from "../../study/study.js";
import { byOutcome } from "../effects/comparisons.js";
import { effectsPlan } from "../effects/plan.js";
import type { OutcomeName } from "../prose/outcome-names.js";
import { outcomeName } from "../prose/outcome-names.js";
import type { Results } from "../results.js";
import { labelOf, mostReal } from "../results.js";
import type { MeanRow } from "./tables.js";
import { meanRows } from "./tables.js";

/** One mean in the people and in each model. */
export interface MeanComparison {
  printed: OutcomeName;
  /** The cell of the design, in words. Empty in a study with only one. */
  label: string;
  /** Whether someone answered in every condition of the study. */
  isWhole: boolean;
  people: MeanRow | undefined;
  models: MeanRow[];
}

export function cellLabel(study: Study, { outcome, condition, level }: MeanRow): string {
  const planned = effectsPlan(study).outcomes.find(({ id }) => id === outcome);
  const factors = planned?.contrasts.flatMap((contrast) => contrast.factors) ?? [];
  const levels = [...new Set(factors)].flatMap((factor) =>
    factor.levels.map(({ id, label }) => ({ id: `${factor.id}: ${id}`, label })),
  );
  const between = condition !== null && study.conditions.length > 1 ? [labelOf(study.conditions, condition)] : [];
  return [...between, ...(level === null ? [] : [labelOf(levels, level)])].join(", ");
}

/** The cells of each outcome. In an experiment, the outcome that opens the report comes first. */
export const meansByOutcome = memoized((results: Results): [MeanComparison, ...MeanComparison[]][] => {
  const { study } = results.dataset;
  const lead = byOutcome(results)[0]?.[0].outcome.id;
  const outcomes = [...groupBy(meanRows(results, "means"), ({ outcome }) => outcome)];
  outcomes.sort(([first], [second]) => Number(second === lead) - Number(first === lead));
  return outcomes.map(([outcome, rows]) => {
    const isWhole = study.conditions.every(({ id }) => rows.some(({ condition }) => condition === id));
    const cells = [...groupBy(rows, ({ condition, level }) => `${condition}\n${level}`).values()].map((own) => ({
      ...{ printed: outcomeName(study, outcome), label: cellLabel(study, own[0]) },
      isWhole,
      people: own.find(({ kind }) => kind === "people"),
      models: mostReal(own.filter(({ kind }) => kind === "model")),
    }));
    return cells as [MeanComparison, ...MeanComparison[]];
  });
});
