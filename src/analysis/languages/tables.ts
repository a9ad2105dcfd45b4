import { combine, estimateOf } from "../../stats/estimate/estimate.js";
import { unitCount } from "../../stats/estimate/inference.js";
import { sum } from "../../stats/moments.js";
import { LANGUAGE } from "../../study/languages/variable.js";
import { type OutcomeMeasure, outcomesOf, repeatedOutcomesOf } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";
import { OUTCOME, text, unprinted } from "../columns.js";
import { cellMeans, observe } from "../compare/cell-means.js";
import { marginOf, SHARE_MARGIN } from "../compare/margins.js";
import { EMPTY_CELL, type Quantity } from "../compare/quantity.js";
import { COMPARED, comparedRows, HOLM } from "../compare/rows.js";
import { languagesAnswered } from "../dataset.js";
import type { Filter } from "../frame/frame.js";
import { type Measure, outcomeMeasure } from "../frame/measures.js";
import { BY } from "../groups.js";
import { type RowIn, rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { joinedSamples } from "./joined-samples.js";

const MOST_OUTCOMES = 100;
const MOST_PRINTED_ROWS = 400;

export const NOT_RANDOM =
  "People were not assigned to languages at random, so a difference among them may come from who they are as well as from the language or its translation.";

/** The primary outcomes. One that is measured at several levels within subjects is averaged over them. */
export function primaryOutcomes(study: Study): { id: string; measures: [OutcomeMeasure, ...OutcomeMeasure[]] }[] {
  const repeated = repeatedOutcomesOf(study).flatMap(({ id, primary, levels }) => {
    const [first, ...others] = levels.flatMap(({ outcomes }) => outcomes);
    return primary && first ? { id, measures: [first, ...others] as [OutcomeMeasure, ...OutcomeMeasure[]] } : [];
  });
  const single = outcomesOf(study).filter(({ primary }) => primary);
  return [...repeated, ...single.map((one) => ({ id: one.id, measures: [one] as [OutcomeMeasure] }))];
}

const speaking = (tag: string): Filter => ({ key: `language ${tag}`, holds: ({ language }) => language === tag });

/** The mean over conditions of the difference between two languages. Within a condition, personas count only in pairs. */
function differenceBetween(
  languages: [later: string, first: string],
  measure: Measure,
  conditions: string[],
): Quantity {
  const pairs = conditions.map((condition) =>
    languages.map((tag) => ({ measure, condition, filters: [speaking(tag)] })),
  );
  return (sample) => {
    const hasAnswers = (side: 0 | 1) =>
      pairs.some((pair) => pair[side] && observe(sample, pair[side]).values.length > 0);
    if (!hasAnswers(0) || !hasAnswers(1)) return null;
    const means = pairs.flatMap((pair) => cellMeans(sample, pair) ?? []);
    if (means.length < 2 * pairs.length) return EMPTY_CELL;
    const estimate = combine(means.map((mean, place) => [estimateOf(mean), (place % 2 ? -1 : 1) / pairs.length]));
    const answersEach = sum(means.map(({ units }) => units.length)) / unitCount(estimate);
    // A model's usual variance would here include the very difference that is estimated, so the floor does without it.
    return { estimate, means, answersEach, poolsOutcomes: true };
  };
}

export function languageTables(samples: Samples) {
  const [first, ...later] = languagesAnswered(samples.dataset);
  if (first === undefined || later.length === 0) return [];
  const across = { ...samples, models: joinedSamples(samples) };
  const outcomes = primaryOutcomes(samples.study);

  function* questions(minus: string) {
    for (const { id, measures } of outcomes.slice(0, MOST_OUTCOMES)) {
      const measure = outcomeMeasure(...measures);
      const margin = measure.isShare ? SHARE_MARGIN : marginOf(samples, measures[0].score);
      // A condition may not ask the question at all.
      const asked = samples.conditions.filter((condition) =>
        [across.people, ...across.models].some((sample) => observe(sample, { measure, condition }).values.length > 0),
      );
      for (const group of later) {
        const quantity = differenceBetween([group, minus], measure, asked);
        yield { names: { outcome: id, by: LANGUAGE, group, minus }, quantity, margin, primary: true };
      }
    }
  }

  const table = tabulate(
    {
      id: "language_differences",
      title: "Differences between languages",
      columns: [OUTCOME, unprinted(BY), text("group", "Language"), text("minus", "Minus language"), ...COMPARED],
      notes: [
        "An effect is the mean, or the share from 0 to 1, in one language minus that in another, with the conditions weighted equally and no adjustment for covariates. A model's row joins its setups in those languages, and the same personas are paired.",
        NOT_RANDOM,
        HOLM,
      ],
      empty: "Neither people nor any one model gave a primary outcome in two languages.",
      expected: outcomes.length > 0,
    },
    (note) => {
      if (outcomes.length > MOST_OUTCOMES)
        note("Only the first outcomes are given. Name those that you need in analysis.primary.");
      return comparedRows(across, questions(first), note);
    },
  );
  if (table.rows.length > MOST_PRINTED_ROWS) table.detail = true;
  return [table];
}

export const languageRows = rowsFrom<typeof languageTables>();
export type LanguageRow = RowIn<typeof languageTables, "language_differences">;
