import { groupBy } from "../../base/group-by.js";
import {
  interval,
  KIND,
  N,
  number,
  P,
  P_HOLM,
  REASON,
  SE,
  SETUP,
  text,
  unprinted,
  WEIGHTING,
  weightingCells,
  yesNo,
} from "../columns.js";
import type { Sample, Samples } from "../samples.js";
import type { Row, RowOf } from "../table.js";
import type { AddNote } from "../tabulate.js";
import type { Compared } from "./compare.js";
import { compare } from "./compare.js";
import { holmAdjusted } from "./holm.js";
import type { Margin } from "./margins.js";
import type { Quantity } from "./quantity.js";
import { excludesZero, VERDICTS } from "./verdict.js";

/** One line of a comparison: what to estimate, and the values that name it in the table. */
export interface Question<Names extends Row, Beside extends Row = Record<never, never>> {
  names: Names;
  /** Further cells that differ by sample. */
  beside?(sample: Sample): Beside;
  quantity: Quantity;
  margin: Margin | null;
  /** Whether it is in the family of tests that Holm's correction covers. */
  primary: boolean;
}

/** The columns of every table that sets models' effects beside people's. */
export const COMPARED = [
  ...[KIND, ...SETUP, number("estimate", "Effect"), ...interval(), P, P_HOLM, number("d", "d")],
  ...[number("gap", "Gap"), number("gap_ci_low", "Gap lower"), number("gap_ci_high", "Gap upper")],
  ...[
    text("verdict", "Verdict"),
    N,
    yesNo("primary", "Primary"),
    SE,
    unprinted(number("t", "t")),
    unprinted(number("df", "df", 1)),
  ],
  ...[number("d_people", "In people's SDs"), unprinted(number("gap_se", "Gap SE")), number("margin", "Margin")],
  ...[...WEIGHTING, text("adjusted_for", "Adjusted for"), REASON],
];

export type ComparedRow = RowOf<(typeof COMPARED)[number]> & { origin: string | null };

export const HOLM = "Holm's correction covers a sample's primary outcomes, and not the intervals.";

/** Whether a row's interval excludes 0, or its value is fixed and not 0. */
export function showsEffect({ estimate, se, ci_low, ci_high }: ComparedRow): boolean {
  return estimate !== null && excludesZero({ estimate, se, ciLow: ci_low, ciHigh: ci_high });
}

/** For each question, a row for the people and one for each model, with the columns `COMPARED`. */
export function comparedRows<Names extends Row, Beside extends Row = Record<never, never>>(
  samples: Samples,
  questions: Iterable<Question<Names, Beside>>,
  note: AddNote,
) {
  const results: { names: Names & Beside; primary: boolean; found: Compared }[] = [];
  for (const { names, beside, quantity, margin, primary } of questions)
    for (const found of compare(samples, quantity, { margin }))
      results.push({ names: { ...names, ...(beside?.(found.model ?? samples.people) as Beside) }, primary, found });

  const adjusted = new Map<Compared, number | null>();
  const tested = results.flatMap(({ primary, found }) => (primary ? found : []));
  for (const family of groupBy(tested, ({ model }) => model).values()) {
    const values = holmAdjusted(family.map(({ own }) => own?.p ?? null));
    for (const [place, found] of family.entries()) adjusted.set(found, values[place] ?? null);
  }
  if (results.some(({ found }) => found.verdict)) note(VERDICTS);

  return results.map(({ names, primary, found }) => {
    const { model, own, gap } = found;
    return {
      ...((model && (gap ? model.compared : model.alone)) ?? { origin: samples.dataset.origin }),
      ...names,
      kind: model ? "model" : "people",
      estimate: own?.estimate ?? null,
      ci_low: own?.ciLow ?? null,
      ci_high: own?.ciHigh ?? null,
      p: own?.p ?? null,
      p_holm: adjusted.get(found) ?? null,
      d: found.d,
      gap: gap?.estimate ?? null,
      gap_ci_low: gap?.ciLow ?? null,
      gap_ci_high: gap?.ciHigh ?? null,
      verdict: found.verdict,
      n: own?.n ?? null,
      primary,
      se: own?.se ?? null,
      t: own?.se && own.df !== null ? own.estimate / own.se : null,
      df: own?.df ?? null,
      d_people: found.dPeople,
      gap_se: gap?.se ?? null,
      margin: found.margin,
      ...weightingCells(found.unweighted),
      adjusted_for: found.adjustedFor.join(", ") || null,
      reason: found.reason,
    };
  });
}

/** The cells of a difference between a model and the people, in a table that has no verdict on effects. */
export function gapCells(found: Compared | undefined) {
  const { gap = null, unweightedGap = null } = found ?? {};
  return {
    ci_low: gap?.ciLow ?? null,
    ci_high: gap?.ciHigh ?? null,
    se: gap?.se ?? null,
    ...weightingCells(unweightedGap),
  };
}
