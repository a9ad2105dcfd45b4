import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Factor } from "../../instrument/factors.js";
import type { ContrastDefinition } from "../../study/schema/effects.js";
import { capitalised, inSentence } from "../prose/apa.js";
import { listOf, spoken } from "../prose/prose.js";

/** One cell of the design, whose mean is a term of a contrast. */
export interface DesignCell {
  /** Null pools all conditions, as when a random placeholder's values are compared. */
  condition: string | null;
  /** The index of the level of a within-subjects factor; 0 if there is none. */
  level: number;
  draw?: { id: string; value: string };
  /** Level ids by factor id. */
  levels: Record<string, string>;
  /** Encodes which of the outcome's items are shown here; null for none. Only cells with equal values are compared. */
  shows: string | null;
}

export interface PlannedContrast {
  id: string;
  label: string;
  /** The two levels as a sentence names them, if the contrast compares just two. */
  sides?: { later: string; first: string };
  /** The factor of a main effect, or the two of an interaction. None for a declared contrast. */
  factors: Factor[];
  /** For an interaction, the levels that it compares of any factor with more than two, in words. */
  part?: string;
  /** For a simple effect, the level of another factor at which it is taken. */
  at?: { id: string; label: string; factor: Factor };
  terms: { cell: DesignCell; weight: number }[];
  /** All the cells of its design, which are fitted together if there are covariates. */
  cells: DesignCell[];
}

/** With more interactions than this, only declared ones are reported. A 10 by 20 design has 171. */
export const MOST_INTERACTIONS = 100;

type Weights = [factor: string, byLevel: Map<string, number>][];

/**
 * Each cell's weight in a contrast, averaged over the other factors' levels. Levels whose cells show different items
 * are skipped.
 */
function termsOf(cells: DesignCell[], weights: Weights): PlannedContrast["terms"] {
  const weightOf = ({ levels }: DesignCell) =>
    weights.reduce((product, [factor, byLevel]) => product * (byLevel.get(entryOf(levels, factor) ?? "") ?? 0), 1);
  const others = ({ levels }: DesignCell) =>
    Object.keys(levels).flatMap((factor) => (weights.some(([own]) => own === factor) ? [] : levels[factor]));
  const sets = groupBy(
    cells.filter((cell) => weightOf(cell) !== 0),
    (cell) => others(cell).join(" "),
  );
  const usable = [...sets.values()].filter((set) => set.every(({ shows }) => shows !== null && shows === set[0].shows));
  return usable.flat().map((cell) => ({ cell, weight: weightOf(cell) / usable.length }));
}

/** Contrasts each level of a factor with the first, among the levels at which the outcome is shown. */
function differencesOf(factor: Factor, cells: DesignCell[]) {
  const shown = new Set(cells.flatMap(({ levels, shows }) => (shows === null ? [] : entryOf(levels, factor.id))));
  const [first, ...rest] = factor.levels.filter(({ id }) => shown.has(id));
  if (!first) return [];
  return rest.map((later) => {
    const weights: Weights = [[factor.id, new Map<string, number>().set(later.id, 1).set(first.id, -1)]];
    return { factor, first, later, weights, label: `${later.label} − ${first.label}` };
  });
}

export function interactionCount(factors: Factor[]): number {
  const steps = factors.map(({ levels }) => levels.length - 1);
  return steps.reduce((count, own, index) => count + own * steps.slice(index + 1).reduce((a, b) => a + b, 0), 0);
}

function mainEffect(
  { factor, first, later, weights, label }: ReturnType<typeof differencesOf>[number],
  factors: Factor[],
  cells: DesignCell[],
): PlannedContrast {
  return {
    id: `${factor.id}: ${later.id} - ${first.id}`,
    label: factors.length > 1 ? `${capitalised(factor.label)}: ${label}` : label,
    sides: { later: inSentence(later.label), first: inSentence(first.label) },
    factors: [factor],
    terms: termsOf(cells, weights),
    cells,
  };
}

/** Each factor's contrasts at each level of each other factor. */
export function simpleContrasts(factors: Factor[], cells: DesignCell[]): PlannedContrast[] {
  if (interactionCount(factors) > MOST_INTERACTIONS) return [];
  const simple = (difference: ReturnType<typeof differencesOf>[number], other: Factor) =>
    other.levels.map(({ id, label }) => ({
      ...mainEffect(
        { ...difference, weights: [...difference.weights, [other.id, new Map([[id, 1]])]] },
        factors,
        cells,
      ),
      at: { id: `${other.id}: ${id}`, label, factor: other },
    }));
  return factors
    .flatMap((factor) => differencesOf(factor, cells))
    .flatMap((one) => factors.flatMap((other) => (other === one.factor ? [] : simple(one, other))))
    .filter(({ terms }) => terms.length > 0);
}

export function defaultContrasts(factors: Factor[], cells: DesignCell[]): PlannedContrast[] {
  const differences = factors.map((factor) => differencesOf(factor, cells));
  const main = differences.flat().map((difference) => mainEffect(difference, factors, cells));
  const crossed = interactionCount(factors) > MOST_INTERACTIONS ? [] : differences;
  const interactions = crossed.flatMap((own, index) =>
    crossed.slice(index + 1).flatMap((others) =>
      own.flatMap((a) =>
        others.map((b) => ({
          id: `${a.factor.id} x ${b.factor.id}: ${a.factor.levels.length > 2 ? `${a.later.id}, ` : ""}${b.later.id}`,
          label: `Interaction: (${a.label}) × (${b.label})`,
          factors: [a.factor, b.factor],
          part: listOf(
            [a, b].flatMap((one) =>
              one.factor.levels.length > 2
                ? `${inSentence(one.later.label)} against ${inSentence(one.first.label)}`
                : [],
            ),
          ),
          terms: termsOf(cells, [...a.weights, ...b.weights]),
          cells,
        })),
      ),
    ),
  );
  return [...main, ...interactions].filter(({ terms }) => terms.length > 0);
}

export function declaredContrasts(declared: ContrastDefinition[], cells: DesignCell[]): PlannedContrast[] {
  // Treat the conditions as levels of a factor with the id "", which no real factor has.
  const byCondition = cells.map((cell) => ({ ...cell, levels: { "": cell.condition ?? "", at: String(cell.level) } }));
  return declared
    .map(({ id, label, factor, weights }) => {
      const own = factor ? cells : byCondition;
      return {
        id,
        label: label ?? spoken(id),
        factors: [],
        terms: termsOf(own, [[factor ?? "", new Map(Object.entries(weights))]]),
        cells: own,
      };
    })
    .filter(({ terms }) => terms.length > 0);
}
