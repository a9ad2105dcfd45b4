import type { Study } from "../../study/study.js";
import { OUTCOME, text } from "../columns.js";
import { setupTables } from "../compare/across-setups.js";
import { marginOf, SHARE_MARGIN } from "../compare/margins.js";
import type { Quantity } from "../compare/quantity.js";
import { COMPARED, comparedRows, HOLM } from "../compare/rows.js";
import { groupingIds, groupingsOf, inScope, SCOPE, SCOPE_NOTE, scopeCells, scopesOf } from "../groups.js";
import type { RowIn } from "../results.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import type { Row } from "../table.js";
import type { AddNote } from "../tabulate.js";
import { tabulate } from "../tabulate.js";
import { effectsOn } from "./estimates.js";
import { factorialTables } from "./factorial.js";
import type { PlannedOutcome } from "./plan.js";
import { effectsPlan, MOST_EFFECTS } from "./plan.js";

/** A longer table is not printed whole; the report shows its rows on primary outcomes. */
const MOST_PRINTED_ROWS = 400;

export const CONTRAST = text("contrast", "Contrast");

export const EFFECTS_METHOD = [
  "Effects are contrasts of means, or of shares from 0 to 1; d is in SDs of the same sample.",
  HOLM,
];

/** The rows for some of each outcome's contrasts. Outcomes are taken one by one, so that their fits are let go. */
function rowsOf<Names extends Row>(
  samples: Samples,
  outcomes: PlannedOutcome[],
  note: AddNote,
  ask: (outcome: PlannedOutcome, effectOf: ReturnType<typeof effectsOn>) => { names: Names; quantity: Quantity }[],
) {
  function* questions() {
    for (const outcome of outcomes) {
      const margin = outcome.isShare ? SHARE_MARGIN : marginOf(samples, outcome.score);
      for (const { names, quantity } of ask(outcome, effectsOn(samples.study, outcome, note)))
        yield { names: { outcome: outcome.id, ...names }, quantity, margin, primary: outcome.primary };
    }
  }
  const rows = comparedRows(samples, questions(), note);

  return rows;
}

/** The outcomes that get simple effects: all that the study names as primary, or else as many as there is room for. */
export function withSimpleEffects({ definition }: Study, primary: PlannedOutcome[]): PlannedOutcome[] {
  let room = MOST_EFFECTS;
  return primary
    .filter(({ simpleEffects }) => simpleEffects.length > 0)
    .filter(({ simpleEffects }, place) => {
      room -= simpleEffects.length;
      return room >= 0 || place === 0 || definition.analysis.primary;
    });
}

export function effectTables(samples: Samples) {
  const { outcomes, notes } = effectsPlan(samples.study);
  if (outcomes.length === 0 && notes.length === 0) return [];
  const primary = outcomes.filter((outcome) => outcome.primary);
  const empty = "No contrast has answers.";

  const overall = tabulate(
    {
      id: "effects",
      title: "Effects",
      columns: [OUTCOME, CONTRAST, ...COMPARED],
      notes: EFFECTS_METHOD,
      empty,
      expected: true,
    },
    (note) => {
      for (const one of notes) note(one);
      return rowsOf(samples, outcomes, note, ({ contrasts }, effectOf) =>
        contrasts.map((planned) => ({ names: { contrast: planned.id }, quantity: effectOf(planned) })),
      );
    },
  );

  const crossed = primary.filter(({ simpleEffects }) => simpleEffects.length > 0);
  const simple = () =>
    tabulate(
      {
        id: "simple_effects",
        title: "Each factor's effects at each level of another",
        columns: [OUTCOME, CONTRAST, text("at", "At"), ...COMPARED],
        notes: ["Any further factors are averaged over.", ...EFFECTS_METHOD],
        empty,
      },
      (note) => {
        const kept = withSimpleEffects(samples.study, primary);
        if (kept.length < crossed.length)
          note(`Only the first ${kept.length} outcomes are given. Name those that you need in analysis.primary.`);
        return rowsOf(samples, kept, note, ({ simpleEffects }, effectOf) =>
          simpleEffects.map((planned) => ({
            names: { contrast: planned.id, at: planned.at?.id ?? null },
            quantity: effectOf(planned),
          })),
        );
      },
    );

  const byGroup = () =>
    tabulate(
      {
        id: "effects_by_group",
        title: "Effects in each group, and the differences between groups",
        columns: [OUTCOME, CONTRAST, ...SCOPE, ...COMPARED],
        notes: [SCOPE_NOTE, ...EFFECTS_METHOD],
        expected: true,
        empty,
      },
      (note) => {
        const scopes = scopesOf(samples, groupingsOf(samples, note));
        return rowsOf(samples, primary, note, ({ contrasts }, effectOf) =>
          contrasts.flatMap((planned) =>
            scopes.map((scope) => ({
              names: { contrast: planned.id, ...scopeCells(scope) },
              quantity: inScope(scope, (filters) => effectOf(planned, filters)),
            })),
          ),
        );
      },
    );

  const tables = [
    overall,
    ...setupTables({ id: "effects_by_setup", keys: ["outcome", "contrast"] }, samples, overall.rows, (filter) =>
      primary.flatMap((outcome) => {
        const effectOf = effectsOn(samples.study, outcome, () => {});
        return outcome.contrasts.map((planned) => ({
          names: { outcome: outcome.id, contrast: planned.id },
          quantity: effectOf(planned, [filter]),
        }));
      }),
    ),
    ...factorialTables(samples, primary),
    ...(crossed.length > 0 ? [simple()] : []),
    ...(groupingIds(samples).length > 0 ? [byGroup()] : []),
  ];
  for (const table of tables) if (table.rows.length > MOST_PRINTED_ROWS) table.detail = true;
  return tables;
}

export const effectRows = rowsFrom<typeof effectTables>();
export type EffectRow = RowIn<typeof effectTables, "effects">;
