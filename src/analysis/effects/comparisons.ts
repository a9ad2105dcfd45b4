import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { ALPHA } from "../analysis.js";
import type { NamedEffect } from "../compare/named-effects.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import { inSentence } from "../prose/apa.js";
import type { OutcomeName } from "../prose/outcome-names.js";
import { outcomeName, variablePhrase } from "../prose/outcome-names.js";
import { listOf } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import type { PlannedContrast } from "./contrasts.js";
import type { PlannedOutcome } from "./plan.js";
import { effectsPlan } from "./plan.js";
import type { EffectRow } from "./tables.js";
import { effectRows } from "./tables.js";

/** One contrast on one outcome, in every sample that has it. */
export interface Comparison extends NamedEffect {
  outcome: PlannedOutcome;
  planned: PlannedContrast;
  printed: OutcomeName;
}

export const isInteraction = ({ planned }: Pick<Comparison, "planned">) => planned.factors.length > 1;

const hasShortSides = ({ later, first }: { later: string; first: string }) =>
  [later, first].every((side) => /^\p{L}[^\s–-]*$/u.test(side));

/** A contrast's name, to follow "the". */
export function contrastName({ sides, factors, label, part }: PlannedContrast): string {
  if (sides)
    return hasShortSides(sides)
      ? `${sides.later}–${sides.first} difference`
      : `difference between ${sides.later} and ${sides.first}`;
  if (factors.length === 0) return `contrast “${label}”`;
  return `${factors.map((factor) => inSentence(factor.label)).join(" × ")} interaction${part ? ` (${part})` : ""}`;
}

/** The rows with an estimate on primary outcomes, by outcome and contrast, in the plan's order. */
export function comparisonsOf(rows: EffectRow[], { dataset: { study } }: Results): Comparison[] {
  const found = groupBy(withNumbers(rows, "estimate"), (row) => `${row.outcome}\n${row.contrast}`);
  return effectsPlan(study).outcomes.flatMap((outcome) =>
    (outcome.primary ? outcome.contrasts : []).flatMap((planned) => {
      const own = found.get(`${outcome.id}\n${planned.id}`);
      if (!own) return [];
      const [people, models] = [
        own.find(({ kind }) => kind === "people"),
        mostReal(own.filter(({ kind }) => kind === "model")),
      ];
      const { sides } = planned;
      const inList =
        sides && hasShortSides(sides)
          ? { before: "", item: `${sides.later}–${sides.first}`, after: " differences" }
          : undefined;
      return {
        outcome,
        planned,
        inList,
        name: contrastName(planned),
        printed: outcomeName(study, outcome.id),
        people,
        models,
      };
    }),
  );
}

export const primaryComparisons = memoized((results: Results) =>
  comparisonsOf(effectRows(results, "effects"), results),
);

function withOutcome(one: Comparison): Comparison {
  return { ...one, inList: undefined, name: `${one.name} in ${one.printed.phrase}` };
}

/** The same with the outcome in each name, if they cover several. */
export function withOutcomes(all: Comparison[]): Comparison[] {
  return all.every(({ outcome }) => outcome === all[0]?.outcome) ? all : all.map(withOutcome);
}

/** Declared contrasts first, then main effects and interactions by the people's p. A declared primary outcome leads. */
export function leadingFirst(all: Comparison[], { dataset: { study } }: Results): Comparison[] {
  const rank = (one: Comparison) =>
    (study.definition.analysis.primary && one.outcome !== all[0]?.outcome ? 8 : 0) +
    2 * one.planned.factors.length +
    ((one.people ?? one.models[0])?.p ?? 1);
  return all.toSorted((first, second) => rank(first) - rank(second));
}

/** The comparisons of each outcome, the leading outcome first. */
export function byOutcome(results: Results): [Comparison, ...Comparison[]][] {
  const all = primaryComparisons(results);
  const [lead] = leadingFirst(all, results);
  const groups = [...groupBy(all, ({ outcome }) => outcome).values()];
  return groups.sort(
    ([first], [second]) => Number(second.outcome === lead?.outcome) - Number(first.outcome === lead?.outcome),
  );
}

export const survives = (row: ComparedRow | undefined) => (row?.p_holm ?? 1) < ALPHA;

/** What an outcome did in one contrast, to follow its name: was higher for Severe than for Mild. */
export function direction({ sides, label }: PlannedContrast, row: ComparedRow): string {
  const isUp = (row.estimate ?? 0) > 0;
  if (row.se === null)
    return `had too few answers for a test of ${sides ? `${sides.later} against ${sides.first}` : `the contrast “${label}”`}`;
  if (!showsEffect(row))
    return `did not clearly differ ${sides ? `between ${sides.later} and ${sides.first}` : `on the contrast “${label}”`}`;
  if (!sides) return `was ${isUp ? "positive" : "negative"} on the contrast “${label}”`;
  return `was ${isUp ? "higher" : "lower"} for ${sides.later} than for ${sides.first}`;
}

/** Says why some primary effects have no estimate in a sample of this kind. Null if none lacks one. */
export function whyWithheld(results: Results, kind: "people" | "model"): string | null {
  const rows = effectRows(results, "effects").filter(
    (row) => row.primary && row.kind === kind && row.estimate === null,
  );
  const { study } = results.dataset;
  // A reason that is about a covariate starts with its id.
  const named = (word: string) =>
    study.definition.analysis.effects?.covariates?.includes(word) ? variablePhrase(study, word) : word;
  return listOf(new Set(rows.map(({ reason }) => String(reason).replace(/^\S+/, named)))) || null;
}

/** Whether any of these intervals comes from a model's repeats, and so has the variance floor. */
export function restsOnRepeats(rows: ComparedRow[], { dataset: { setups } }: Results): boolean {
  const repeated = new Set(setups.filter(({ kind }) => kind === "repeats").map(setupKey));
  return rows.some((row) => row.se && repeated.has(setupKey(row)));
}
