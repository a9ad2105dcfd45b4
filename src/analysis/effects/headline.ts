import { groupBy } from "../../base/group-by.js";
import { ALPHA } from "../analysis.js";
import type { Judged } from "../compare/named-effects.js";
import { byModel } from "../compare/named-effects.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import { modelInBrief, modelsInBrief } from "../compare/standings.js";
import { differsFromPeople } from "../compare/verdict-words.js";
import { capitalised, clauses, inSentence } from "../prose/apa.js";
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
  whyWithheld,
  withOutcomes,
} from "./comparisons.js";
import { termId } from "./factorial.js";
import { resultsOfPeople } from "./people-sentences.js";

const MOST = { clauses: 4, withNulls: 3, models: 2 };

const leadingRow = ({ people, models }: Comparison) => people ?? models[0];

/** The few main effects that open the report: all if they are few, and otherwise the clear ones that lead. */
function leadingEffects(results: Results): Comparison[] {
  const all = byOutcome(results).flatMap((own) => own.filter((one) => !isInteraction(one)));
  const main = all.some(({ people }) => people) ? all.filter(({ people }) => people) : all;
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
    const said = (isClear: boolean, shared: string) =>
      rows
        .filter(({ row }) => showsEffect(row) === isClear)
        .map(({ row, words }, place, all) => {
          const isLikeLast = all[place - 1]?.words.startsWith(shared) && words.startsWith(shared);
          const doubt = isClear && row.p !== null && !survives(row) ? " (which may be due to chance)" : "";
          return `${isLikeLast ? words.slice(shared.length) : words}${doubt}`;
        });
    const [clear, unclear] = [clauses(said(true, "was ")), said(false, "did not clearly differ ").join(" or ")];
    return rows.length > 0 ? `${introduced(printed)} ${[clear, unclear].filter(Boolean).join(", but ")}` : [];
  });
  return parts.join("; ");
}

/** Without people, many models are sorted by what they showed. */
function acrossModels(lead: Comparison, { dataset: { setups } }: Results): string {
  const groups = [...groupBy(lead.models, (row) => direction(lead.planned, row))];
  const where = (rows: ComparedRow[]) =>
    rows.length < setups.length
      ? `in ${listOf(rows.map(setupNamer(setups)), 3)}`
      : `in all ${count(rows.length)} setups`;
  return `${capitalised(introduced(lead.printed))} ${groups.map(([words, rows]) => `${words} ${where(rows)}`).join("; it ")}.`;
}

/** One model on the leading outcome's effects, and then wherever else it differs from people. */
function ofModel(name: string, all: Judged<Comparison>[], effects: Comparison[], results: Results): string {
  const [lead] = effects;
  const isLead = ({ effect }: Judged<Comparison>) => effect.outcome === lead?.outcome;
  const told = all.filter((one) => isLead(one) && (effects.includes(one.effect) || differsFromPeople(one.row)));
  const others = all.filter((one) => !isLead(one) && differsFromPeople(one.row));
  const elsewhere = new Set(others.map(({ effect }) => effect.printed.phrase));
  const where = others.length === 1 ? `in the ${others[0]?.effect.name}` : `in several effects`;
  const topic = byOutcome(results).length > 1 ? `On ${lead?.printed.phrase}, ` : "";
  return `${topic}${name} ${modelInBrief(told)}${elsewhere.size > 0 ? `; it ${told.some(({ row }) => differsFromPeople(row)) ? "also " : ""}differed from people ${where} on ${listOf(elsewhere, 2)}` : ""}.`;
}

/** The people's leading effects in a sentence, and the models' in one or two. */
export function effectsHeadline(results: Results): string[] {
  const effects = leadingEffects(results);
  const nameOf = setupNamer(results.dataset.setups);
  const leading = leadingFirst(effects, results).slice(0, MOST.models);
  const models = byModel(primaryComparisons(results));
  if (effects.length === 0) {
    const why = whyWithheld(results, "people") ?? whyWithheld(results, "model");
    return why ? [`No effect can be estimated yet, because ${why}.`] : [];
  }

  if (effects.every(({ people }) => !people)) {
    if (models.length > MOST.models) return leading.map((one) => acrossModels(one, results));
    return models.flatMap(([{ row }]) => {
      const shown = shownBy(effects, (one) => one.models.find((other) => setupKey(other) === setupKey(row)));
      return shown ? `For ${nameOf(row)}, ${shown}.` : [];
    });
  }

  const isWeighted = effects.some(({ people }) => people?.weighted);
  const all = primaryComparisons(results);
  const { anova } = resultsOfPeople(results);
  // The results give the F test of an interaction, so the opening claims none that this test does not find.
  const isFound = ({ outcome, planned }: Comparison) =>
    (anova.find((row) => row.outcome === outcome.id && row.term === termId(planned.factors))?.p ?? 0) < ALPHA;
  const interacts = all.find(
    (one) =>
      isInteraction(one) &&
      survives(one.people) &&
      isFound(one) &&
      effects.every(({ outcome }) => outcome === one.outcome),
  );
  const ofPeople = [
    shownBy(effects, ({ people }) => people),
    interacts &&
      `there was an interaction of ${listOf(interacts.planned.factors.map(({ label }) => inSentence(label)))}`,
    all.some((one) => !isInteraction(one) && !effects.includes(one) && survives(one.people)) &&
      "further clear effects follow below",
  ];
  // A sentence on many models names the outcome with each effect, and one on a single model names it once.
  const named = withOutcomes(all);
  const plain = ({ effect, row }: Judged<Comparison>) => ({ effect: all[named.indexOf(effect)] ?? effect, row });
  return [
    `Among people${isWeighted ? ", with their survey weights" : ""}, ${ofPeople.filter(Boolean).join("; ")}.`,
    ...modelsInBrief(named, results, (name, judged) => ofModel(name, judged.map(plain), effects, results)),
  ];
}
