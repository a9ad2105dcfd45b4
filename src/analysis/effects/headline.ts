import { groupBy } from "../../base/group-by.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import type { Judged } from "../compare/verdict-words.js";
import { byModel, differsFromPeople, manyModelsInBrief, modelInBrief } from "../compare/verdict-words.js";
import { capitalised, clauses } from "../prose/apa.js";
import { count } from "../prose/numbers.js";
import { introduced } from "../prose/outcome-names.js";
import { listOf } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { Comparison } from "./comparisons.js";
import {
  byOutcome,
  direction,
  isInteraction,
  leadingFirst,
  primaryComparisons,
  survives,
  withOutcomes,
} from "./comparisons.js";

const MOST = { clauses: 4, withNulls: 3, models: 2 };

const leadingRow = ({ people, models }: Comparison) => people ?? models[0];

/** The few main effects that open the report: all if they are few, and otherwise the clear ones that lead. */
function leadingEffects(results: Results): Comparison[] {
  const main = byOutcome(results).flatMap((own) => own.filter((one) => !isInteraction(one)));
  if (main.length <= MOST.withNulls) return main;
  const ranked = leadingFirst(main, results);
  const clear = ranked.filter((one) => survives(leadingRow(one)));
  const kept = clear.length > 0 ? clear.slice(0, MOST.clauses) : ranked.slice(0, MOST.withNulls);
  return main.filter((one) => kept.includes(one));
}

/** What one sample showed, as clauses. An effect that fails Holm's correction is marked. */
function shownBy(effects: Comparison[], rowOf: (one: Comparison) => ComparedRow | undefined): string {
  const parts = [...groupBy(effects, ({ printed }) => printed)].flatMap(([printed, own]) => {
    const rows = own.flatMap((one) => {
      const row = rowOf(one);
      return row ? { row, words: direction(one.planned, row) } : [];
    });
    const clear = rows.filter(({ row }) => showsEffect(row));
    const directions = [
      ...clear.map(
        ({ row, words }, place) =>
          `${place > 0 ? words.slice("was ".length) : words}${row.p === null || survives(row) ? "" : " (which may be chance)"}`,
      ),
      ...rows.filter((one) => !clear.includes(one)).map(({ words }) => words),
    ];
    return directions.length > 0 ? `${introduced(printed)} ${clauses(directions)}` : [];
  });
  return parts.join("; ");
}

/** Without people, many models are sorted by what they showed. */
function acrossModels(lead: Comparison, nameOf: (row: ComparedRow) => string): string {
  const groups = [...groupBy(lead.models, (row) => direction(lead.planned, row))];
  const where = (rows: ComparedRow[]) =>
    groups.length > 1 ? `in ${listOf(rows.map(nameOf), 3)}` : `in all ${count(rows.length)} setups`;
  return `${capitalised(introduced(lead.printed))} ${groups.map(([words, rows]) => `${words} ${where(rows)}`).join("; it ")}.`;
}

/** One model on the leading outcome's effects, and then wherever else it differs from people. */
function ofModel(name: string, all: Judged<Comparison>[], effects: Comparison[], results: Results): string {
  const [lead] = effects;
  const isLead = ({ effect }: Judged<Comparison>) => effect.outcome === lead?.outcome;
  const told = all.filter((one) => isLead(one) && (effects.includes(one.effect) || differsFromPeople(one.row)));
  const elsewhere = new Set(
    all.filter((one) => !isLead(one) && differsFromPeople(one.row)).map(({ effect }) => effect.printed.phrase),
  );
  const topic = byOutcome(results).length > 1 ? `On ${lead?.printed.phrase}, ` : "";
  return `${topic}${name} ${modelInBrief(told)}${elsewhere.size > 0 ? `; it also differed from people in some effects on ${listOf(elsewhere, 2)}` : ""}.`;
}

/** The people's leading effects in a sentence, and the models' in one or two. */
export function effectsHeadline(results: Results): string[] {
  const effects = leadingEffects(results);
  const nameOf = setupNamer(results.dataset.setups);
  const leading = leadingFirst(effects, results).slice(0, MOST.models);
  const models = byModel(primaryComparisons(results));
  if (effects.length === 0) return [];

  if (effects.every(({ people }) => !people)) {
    if (models.length > MOST.models) return leading.map((one) => acrossModels(one, nameOf));
    return models.flatMap(([{ row }]) => {
      const shown = shownBy(effects, (one) => one.models.find((other) => setupKey(other) === setupKey(row)));
      return shown ? `For ${nameOf(row)}, ${shown}.` : [];
    });
  }

  const isWeighted = effects.some(({ people }) => people?.weighted);
  const interacts = primaryComparisons(results).find(
    (one) => isInteraction(one) && survives(one.people) && effects.every(({ outcome }) => outcome === one.outcome),
  );
  const moderated = interacts
    ? `; there was also an interaction of ${listOf(interacts.planned.factors.map(({ label }) => label))}`
    : "";
  const ofPeople = `Among people${isWeighted ? ", with their survey weights" : ""}, ${shownBy(effects, ({ people }) => people)}${moderated}.`;
  if (models.length <= MOST.models)
    return [ofPeople, ...models.map((judged) => ofModel(nameOf(judged[0].row), judged, effects, results))];
  return [ofPeople, ...manyModelsInBrief(withOutcomes(primaryComparisons(results)), nameOf)];
}
