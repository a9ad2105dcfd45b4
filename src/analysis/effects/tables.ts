import { groupBy } from "../../base/group-by.js";
import { holm } from "../../stats/index.js";
import { interval, KIND, N, number, P, P_HOLM, SETUP, text, yesNo } from "../columns.js";
import { compare } from "../compare/compare.js";
import { marginOf, SHARE_MARGIN } from "../compare/margins.js";
import { BY, GROUP, groupingsOf } from "../groups.js";
import { listOf } from "../prose/prose.js";
import { type RowIn, rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { type AddNote, block, tabulate } from "../tabulate.js";
import { effectsOn, type Scope } from "./estimates.js";
import { effectsPlan, type PlannedOutcome } from "./plan.js";

/** A longer table is not printed whole; the report shows its rows on primary outcomes. */
const MOST_PRINTED_ROWS = 400;

const OUTCOME = text("outcome", "Outcome");
const CONTRAST = text("contrast", "Contrast");
const MEASURES = [
  KIND,
  ...SETUP,
  number("estimate", "Effect"),
  ...interval(),
  P,
  P_HOLM,
  number("d", "d"),
  number("gap", "Gap"),
  number("gap_ci_low", "Gap lower"),
  number("gap_ci_high", "Gap upper"),
  text("verdict", "Verdict"),
  N,
  yesNo("primary", "Primary"),
];

export const EFFECTS_METHOD = [
  "Effect = a contrast of cell means, or of shares from 0 to 1; never weighted. d = the effect over the pooled SD of its cells, which answers that vary little inflate.",
  "Holm's correction covers one sample's rows on the primary outcomes. Intervals and verdicts are not corrected.",
];
const VERDICTS =
  "Gap = the model's effect minus the people's, with its 95% CI. Matched = that CI lies within the margin; undecided = it includes 0; invented = only the model shows an effect; missed = only people do; reversed = the signs differ; else larger or smaller.";

function entriesOf(samples: Samples, outcomes: PlannedOutcome[], scopes: (Scope | undefined)[], note: AddNote) {
  const lacking = new Set<string>();
  const effects = outcomes.flatMap((outcome) => {
    const effectOf = effectsOn(outcome);
    const margin = outcome.isShare ? SHARE_MARGIN : marginOf(samples, outcome.score);
    return outcome.contrasts.flatMap((planned) =>
      scopes.flatMap((scope) => {
        const found = compare(samples, effectOf(planned, scope), margin);
        if (samples.people.all.length > 0 && found[0]?.model !== null) lacking.add(`${outcome.id}, ${planned.id}`);
        return found.map((effect) => ({ outcome, planned, scope, effect, adjusted: null as number | null }));
      }),
    );
  });
  const tested = effects.filter(({ outcome, effect }) => outcome.primary && effect.p !== null);
  for (const family of groupBy(tested, ({ effect }) => effect.model).values()) {
    const { adjusted } = holm({ p: family.map(({ effect }) => effect.p ?? 1) });
    for (const [index, one] of family.entries()) one.adjusted = adjusted[index] ?? null;
  }
  if (lacking.size > 0) note(`A cell has no participant's answer for: ${listOf(lacking, 8)}.`);
  if (effects.some(({ effect }) => effect.model)) note(VERDICTS);
  if (effects.some(({ effect }) => effect.ciLow === null)) note("An interval needs two respondents in every cell.");
  if (effects.some(({ effect }) => effect.ciLow !== null && effect.p === null))
    note("Answers that do not vary, as of a model asked once at temperature 0, give no p.");

  return effects.map(({ outcome, planned, scope, effect: { model, gap, ...own }, adjusted }) => ({
    scope,
    shared: (model && (gap ? model.compared : model.alone)) ?? { origin: samples.dataset.origin },
    row: {
      outcome: outcome.id,
      contrast: planned.id,
      kind: model ? "model" : "people",
      estimate: own.estimate,
      ci_low: own.ciLow,
      ci_high: own.ciHigh,
      p: own.p,
      p_holm: adjusted,
      d: own.d,
      gap: gap?.estimate ?? null,
      gap_ci_low: gap?.ciLow ?? null,
      gap_ci_high: gap?.ciHigh ?? null,
      verdict: own.verdict,
      n: own.n,
      primary: outcome.primary,
    },
  }));
}

function scopesOf(samples: Samples, note: AddNote): Scope[] {
  return groupingsOf(samples, note).flatMap((grouping) => {
    const found = new Set(
      [samples.people, ...samples.models].flatMap(({ backgrounds }) => backgrounds.map(grouping.groupOf)),
    );
    const groups = grouping.groups.map(({ id }) => id).filter((id) => found.has(id));
    return [
      ...groups.map((group) => ({ grouping, group })),
      ...groups.slice(1).map((group) => ({ grouping, group, minus: groups[0] })),
    ];
  });
}

export function effectTables(samples: Samples) {
  const { outcomes, notes } = effectsPlan(samples.study);
  if (outcomes.length === 0 && notes.length === 0) return [];
  const empty = "No contrast has answers in all of its cells.";
  const overall = tabulate(
    { id: "effects", title: "Effects", columns: [OUTCOME, CONTRAST, ...MEASURES], notes: EFFECTS_METHOD, empty },
    (note) => {
      for (const one of notes) note(one);
      return entriesOf(samples, outcomes, [undefined], note).map(({ shared, row }) => block(shared, [row]));
    },
  );
  const byGroup = () =>
    tabulate(
      {
        id: "effects_by_group",
        title: "Effects in each group, and the differences between groups",
        columns: [OUTCOME, CONTRAST, BY, GROUP, text("minus", "Minus group"), ...MEASURES],
        notes: ["A row with two groups gives the effect in the first minus that in the second.", ...EFFECTS_METHOD],
        empty,
      },
      (note) =>
        entriesOf(
          samples,
          outcomes.filter(({ primary }) => primary),
          scopesOf(samples, note),
          note,
        ).map(({ shared, scope, row }) =>
          block(shared, [
            { ...row, by: scope?.grouping.by ?? null, group: scope?.group ?? null, minus: scope?.minus ?? null },
          ]),
        ),
    );
  const tables = [overall, ...(samples.study.definition.analysis.effects?.by.length ? [byGroup()] : [])];
  for (const table of tables) if (table.rows.length > MOST_PRINTED_ROWS) table.detail = true;
  return tables;
}

export const effectRows = rowsFrom<typeof effectTables>();
export type EffectRow = RowIn<typeof effectTables, "effects">;
