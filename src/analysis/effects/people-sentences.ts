import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { IMPLICIT_FACTOR } from "../../instrument/factors.js";
import type { Study } from "../../study/study.js";
import { ALPHA } from "../analysis.js";
import { listEffects } from "../compare/named-effects.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import { cellLabel } from "../means/cells.js";
import type { MeanRow } from "../means/tables.js";
import { meanRows } from "../means/tables.js";
import type { Printed } from "../prose/apa.js";
import {
  amount,
  capitalised,
  clauses,
  confidence,
  degrees,
  fStatistic,
  inSentence,
  unsigned,
  withInterval,
} from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { introduced, variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph, pEquals } from "../prose/prose.js";
import type { Results, RowIn } from "../results.js";
import { withNumbers } from "../results.js";
import { present } from "../samples.js";
import type { Comparison } from "./comparisons.js";
import {
  direction,
  isInteraction,
  leadingFirst,
  primaryComparisons,
  survives,
  whyWithheld,
  withOutcomes,
} from "./comparisons.js";
import { termId, termsOf } from "./factorial.js";
import { effectRows, type effectTables } from "./tables.js";

/** With more primary outcomes than this, each contrast gets a sentence, and not each outcome a paragraph. */
const MOST = { outcomes: 4, contrasts: 5, named: 5 };

type AnovaRow = RowIn<typeof effectTables, "factorial_anova">;

/** The people's rows in the tables beside `effects`. */
interface SampleResults {
  anova: AnovaRow[];
  simple: RowIn<typeof effectTables, "simple_effects">[];
  means: MeanRow[];
}

export function resultsOfPeople(results: Results): SampleResults {
  const own = <R extends { kind: string | null }>(rows: R[]) => rows.filter(({ kind }) => kind === "people");
  return {
    anova: own(withNumbers(effectRows(results, "factorial_anova"), "f")),
    simple: own(effectRows(results, "simple_effects")),
    means: own(meanRows(results, "means")),
  };
}

function ownTest({ t, df, p, d }: ComparedRow, { isShare }: Printed): string | null {
  if (p === null) return null;
  const statistic = t === null ? "" : `t(${degrees(df)}) = ${decimal(t)}, `;
  return `${statistic}${pEquals(p)}${d === null || isShare ? "" : `, d = ${decimal(Math.abs(d))}`}`;
}

/** "was lower for Robot than for Nurse, by 0.62 points, 95% CI [0.38, 0.86]", with the F test if that says the same. */
function stated({ planned, printed }: Comparison, row: ComparedRow, anova?: AnovaRow): string {
  const isSized = planned.sides && showsEffect(row);
  const found = isSized ? unsigned(row) : row;
  const range = confidence(printed, found);
  const size = `${isSized ? "by" : planned.sides ? "with a difference of" : "at"} ${amount(printed, found.estimate)}${printed.unit}`;
  const agrees = anova && (anova.p ?? 1) < ALPHA === showsEffect(row);
  const test = agrees ? fStatistic(anova) : ownTest(row, printed);
  return `${direction(planned, row)}, ${size}${range || (row.se === 0 ? ` (no interval, because ${row.reason})` : "")}${test ? `, ${test}` : ""}`;
}

function opening(
  [first]: [Comparison, ...Comparison[]],
  rows: ComparedRow[],
  sample: SampleResults,
  study: Study,
): string {
  const { printed, outcome } = first;
  const { factors, within } = outcome.design;
  const covariates = rows[0]?.adjusted_for?.split(", ").map((id) => variablePhrase(study, id)) ?? [];
  const test = sample.anova.find((row) => row.outcome === outcome.id);
  const shape = factors.map(
    ({ id, label, levels }) => `${levels.length} (${inSentence(label)}${id === within ? ", within subjects" : ""})`,
  );
  const design =
    test && factors.length > 1 ? ` in a ${shape.join(" × ")} ${covariates.length > 0 ? "ANCOVA" : "ANOVA"}` : "";
  // A contrast's n counts only the cells that it compares.
  const n = test?.n ?? (outcome.contrasts.length === 1 ? rows[0]?.n : null);
  return `${capitalised(introduced(printed))}${printed.range ? ` (${printed.range})` : ""} was ${n ? `analysed for ${counted(n, "participant")}` : "compared between the conditions"}${design}${covariates.length > 0 ? `, adjusted for ${listOf(covariates)}` : ""}${rows[0]?.weighted ? ", using their survey weights" : ""}.`;
}

/** The means of a design with one factor and a few levels. Other designs' are left to their table. */
function cellMeansSentence(
  { outcome, printed, people }: Comparison,
  sample: SampleResults,
  study: Study,
): string | false {
  const { factors, cells } = outcome.design;
  const means = withNumbers(sample.means, "estimate").filter(
    (row) => row.outcome === outcome.id && row.condition !== null,
  );
  if (factors.length !== 1 || means.length !== cells.length || means.length > MOST.contrasts) return false;
  const parts = means.map((row) => {
    const spread = printed.isShare ? "%" : row.sd === null ? "" : ` (SD = ${decimal(row.sd)})`;
    return `${amount(printed, row.estimate)}${spread} for ${inSentence(cellLabel(study, row))}`;
  });
  const subject = printed.isShare ? "it" : "its mean";
  return `${people?.adjusted_for ? `Unadjusted, ${subject}` : capitalised(subject)} was ${listOf(parts)}.`;
}

function ofFactor(own: [Comparison, ...Comparison[]], sample: SampleResults): string {
  const [{ outcome, planned }] = own;
  const [factor] = planned.factors;
  const test = sample.anova.find((row) => row.outcome === outcome.id && row.term === factor?.id);
  const isWhole = factor?.levels.length === 2;
  const rows = own.flatMap((one) => {
    const row = one.people;
    return row ? { one, row } : [];
  });
  const told = rows.length > MOST.contrasts ? rows.filter(({ row }) => survives(row)).slice(0, MOST.contrasts) : rows;
  const levels = factor?.id === IMPLICIT_FACTOR ? "conditions" : `levels of ${inSentence(factor?.label ?? "")}`;
  // A lone factor with two levels needs no F: Welch's t says the same without assuming equal variances.
  const asF = isWhole && outcome.design.factors.length > 1 ? test : undefined;
  return paragraph(
    test &&
      !isWhole &&
      `Overall, it ${(test.p ?? 1) < ALPHA ? "differed" : "did not clearly differ"} among the ${levels}, ${fStatistic(test)}.`,
    ...told.map(({ one, row }) => `It ${stated(one, row, asF)}.`),
    told.length < rows.length && `The ${told.length > 0 ? "other " : ""}${levels} are compared in the table.`,
  );
}

function ofInteraction(test: AnovaRow, own: [Comparison, ...Comparison[]], sample: SampleResults): string | false {
  const [{ outcome, printed }] = own;
  const factors = termsOf(outcome.design.factors).find((term) => termId(term) === test.term) ?? [];
  const [first, second, third] = factors;
  // An interaction that is one contrast is judged by its interval, as it is in the table and beside the models.
  const isSingle = factors.every(({ levels }) => levels.length === 2);
  const row = isSingle ? own.find(({ planned }) => termId(planned.factors) === test.term)?.people : undefined;
  const isSignificant = (test.p ?? 1) < ALPHA;
  const isClear = row ? showsEffect(row) : isSignificant;
  const statistic = (row && isClear !== isSignificant && ownTest(row, printed)) || fStatistic(test);
  if (!second || (third && !isClear)) return false;
  const names = listOf(factors.map(({ label }) => inSentence(label)));
  if (!isClear) return `There was no clear interaction of ${names}, ${statistic}.`;
  const [moved, moderator] = first && first.levels.length <= second.levels.length ? [first, second] : [second, first];
  const planned = outcome.simpleEffects.filter(
    (one) => !third && one.factors[0] === moved && one.at?.factor === moderator,
  );
  const parts = planned.flatMap(({ id, at }) => {
    const row = sample.simple.find((one) => one.outcome === outcome.id && one.contrast === id && one.at === at?.id);
    return row && row.estimate !== null ? `${withInterval(printed, row)} for ${inSentence(at?.label ?? "")}` : [];
  });
  const sides = moved.levels.length === 2 && parts.length <= MOST.contrasts && parts.length > 0 && planned[0]?.sides;
  return `There was an interaction of ${names}, ${statistic}${sides ? `: ${own[0].people?.adjusted_for ? "after adjustment, " : ""}${sides.later} minus ${sides.first} was ${listOf(parts)}${printed.isShare ? ", in percentage points" : ""}` : ""}.`;
}

function ofOutcome(own: [Comparison, ...Comparison[]], sample: SampleResults, study: Study): string {
  const rows = present(own.map(({ people }) => people));
  if (rows.length === 0) return "";
  const [first] = own;
  const main = groupBy(
    own.filter((one) => !isInteraction(one)),
    ({ planned }) => planned.factors[0] ?? planned,
  );
  const tests = sample.anova.filter(({ outcome }) => outcome === first.outcome.id);
  const groups = [...main.values()];
  // A draw or a declared contrast is no term of the ANOVA that the paragraph opens with.
  const isInDesign = ([{ planned }]: (typeof groups)[number]) =>
    first.outcome.design.factors.length < 2 ||
    first.outcome.design.factors.some(({ id }) => id === planned.factors[0]?.id);
  const turned = own.filter((one) => {
    const row = one.people;
    return row?.weighted && showsEffect(row) && (row.estimate ?? 0) * (row.unweighted_estimate ?? 0) < 0;
  });
  return paragraph(
    opening(own, rows, sample, study),
    cellMeansSentence(first, sample, study),
    ...groups.filter(isInDesign).map((group) => ofFactor(group, sample)),
    ...tests.slice(0, 3 * MOST.contrasts).map((test) => ofInteraction(test, own, sample)),
    ...groups
      .filter((group) => !isInDesign(group))
      .map((group) => ofFactor(group, sample).replace(/^It /, () => `In a separate test, ${first.printed.phrase} `)),
    ...turned
      .slice(0, MOST.contrasts)
      .map(
        (one) =>
          `Without the weights, the ${one.name} would have the opposite sign, ${amount(one.printed, one.people?.unweighted_estimate)} in place of ${amount(one.printed, one.people?.estimate)}.`,
      ),
    first.outcome.selfSelected && "An earlier answer decided who was asked, so the condition need not be the cause.",
  );
}

/** One sentence for a contrast over many outcomes, which names those on each side. */
function ofContrast(own: [Comparison, ...Comparison[]]): string {
  const named = (sign: number) =>
    own.flatMap((one) => {
      const row = one.people;
      if (!row || Math.sign(showsEffect(row) ? (row.estimate ?? 0) : 0) !== sign) return [];
      return sign === 0
        ? one.printed.phrase
        : `${one.printed.phrase} (${withInterval(one.printed, row)}${one.printed.isShare ? one.printed.unit : ""})`;
    });
  const [up, down, neither] = [named(1), named(-1), named(0)];
  const [{ planned, name }] = own;
  const { sides } = planned;
  const subject = sides ? `${sides.later} was` : `The ${name} was`;
  const parts = [
    ...(up.length > 0 ? [`${sides ? `higher than ${sides.first}` : "above 0"} on ${listOf(up, MOST.named)}`] : []),
    ...(down.length > 0 ? [`${sides ? `lower than ${sides.first}` : "below 0"} on ${listOf(down, MOST.named)}`] : []),
  ];
  if (parts.length === 0) return `The ${name} was not clear on any outcome.`;
  return paragraph(
    `${subject} ${clauses(parts)}.`,
    neither.length > 0 && `There was no clear ${sides ? "difference" : "effect"} on ${listOf(neither, MOST.named)}.`,
  );
}

/** Names the effects whose intervals exclude 0 but which do not survive the correction for all the tests. */
function holmSentence(all: Comparison[]): string | false {
  const tested = withOutcomes(all).filter((one) => typeof one.people?.p === "number");
  const shown = tested.filter((one) => showsEffect(one.people as ComparedRow));
  if (tested.length < 2 || shown.length === 0) return false;
  const lost = shown.filter((one) => !survives(one.people));
  const correction = `After Holm's correction for the ${count(tested.length)} contrasts tested${tested.some(isInteraction) ? " (main effects and interactions)" : ""}`;
  if (lost.length === 0) return `${correction}, every clear effect remained significant.`;
  return `${correction}, ${listEffects(lost)} ${lost.length > 1 ? "were" : "was"} no longer significant, and may be due to chance.`;
}

/** The people's results, in the order of a journal's results section. */
export function peopleParagraphs(results: Results): string[] {
  const sample = resultsOfPeople(results);
  const all = primaryComparisons(results).filter(({ people }) => people);
  const outcomes = [...groupBy(all, ({ outcome }) => outcome).values()];
  const contrasts = [...groupBy(leadingFirst(all, results), ({ planned }) => planned.id).values()];
  const why = whyWithheld(results, "people");
  const body =
    outcomes.length <= MOST.outcomes
      ? outcomes.map((own) => ofOutcome(own, sample, results.dataset.study))
      : [
          paragraph(
            `Each of ${count(outcomes.length)} outcomes was compared between the conditions${all.some(({ people }) => people?.weighted) ? ", using the survey weights" : ""}. Differences are given with their 95% CIs.`,
            ...contrasts.slice(0, MOST.contrasts).map((own) => ofContrast(own)),
            contrasts.length > MOST.contrasts && "The other contrasts are in the table.",
          ),
        ];
  return [
    ...body,
    paragraph(
      holmSentence(all),
      why && `${all.length > 0 ? "Some" : "The"} effects could not be estimated, because ${why}.`,
    ),
  ];
}
