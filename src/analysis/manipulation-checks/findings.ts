import { groupBy } from "../../base/group-by.js";
import { categoriesOf } from "../../instrument/variable.js";
import { outcomesOfVariables } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";
import { ALPHA, type Finding } from "../analysis.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import { direction } from "../effects/comparisons.js";
import { planner } from "../effects/plan.js";
import { amount, confidence, inSentence, unsigned } from "../prose/apa.js";
import { percent } from "../prose/numbers.js";
import { questionName, variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { conditionLabel } from "../samples.js";
import { checkIn, checkRows } from "./tables.js";

/** Whether a check asks for the same right answer in every condition, as a test of comprehension does. */
function hasOneRightAnswer(study: Study, id: string): boolean {
  const passes = study.conditions.flatMap((condition) => checkIn(study, condition.id, id)?.check ?? []);
  const variable = study.variables.find((one) => one.id === id);
  const isSelective = variable && passes[0]?.pass.length !== categoriesOf(variable).length;
  return !!isSelective && new Set(passes.map(({ pass }) => JSON.stringify(pass.toSorted()))).size === 1;
}

/** A contrast on a check's answer, in words. Empty unless it compares two levels. */
function effectOnCheck(
  study: Study,
  id: string,
  row: ComparedRow & Record<"outcome" | "contrast", string | null>,
): string {
  const variables = study.variables.filter((variable) => variable.id === id);
  const outcome = outcomesOfVariables(study, variables).find((one) => one.id === row.outcome);
  const planned = outcome && planner(study)([[outcome]]).contrasts.find((one) => one.id === row.contrast);
  if (!planned?.sides) return "";
  const printed = questionName(study, id, variables, outcome?.option ?? null);
  const hasMore = variables.some((one) => categoriesOf(one).length > 2);
  const subject = printed.choice
    ? `the share who chose “${printed.choice.option}”${hasMore ? ", one of several options," : ""}`
    : "their mean";

  return `${subject} ${direction(planned, row)}, by ${amount(printed, Math.abs(row.estimate ?? 0))}${printed.unit}${confidence(printed, unsigned(row))}`;
}

/** A sentence on each check among people, and whether it casts doubt on the manipulation. */
export function checkSentences(results: Results): { sentence: string; isDoubt: boolean }[] {
  const { study } = results.dataset;
  const hasExclusions = results.dataset.participants.some(
    ({ status, exclusions }) => status === "complete" && exclusions.length > 0,
  );
  const ofPeople = checkRows(results, "manipulation_checks").filter(({ kind }) => kind === "people");
  return [...groupBy(ofPeople, ({ item }) => String(item))].flatMap(([id, rows]) => {
    const rates = withNumbers(rows, "pass_rate");
    if (rates.length === 0) return [];
    const tested = withNumbers(rows, "estimate", "se").map((row) => ({ ...row, primary: true }));
    // Groups that never vary, as when everyone passes, have no p value.
    const differs = tested.some((row) => (row.p_holm === null ? showsEffect(row) : row.p_holm < ALPHA));
    const [isFlat, isExpected] = [tested.length > 0 && !differs, hasOneRightAnswer(study, id)];
    const clearest = tested
      .filter(showsEffect)
      .sort((first, second) => Math.abs(second.estimate) - Math.abs(first.estimate))
      .map((row) => effectOnCheck(study, id, row))
      .find(Boolean);
    const failed = rates
      .filter(({ pass_rate }) => pass_rate < 0.5)
      .map((row) => inSentence(conditionLabel(study, String(row.condition))));
    const passed = rangeOf(
      rates.map(({ pass_rate }) => pass_rate),
      (rate) => percent(rate),
    );
    const sentence = paragraph(
      `${hasExclusions ? "Before exclusions" : "In all"}, ${passed}${rates[0]?.weighted ? " (weighted)" : ""} of people ${rates.length > 1 ? "in each condition " : ""}passed the manipulation check ${variablePhrase(study, id)}.`,
      differs && `Its answers differed between conditions${clearest ? `: ${clearest}` : ""}.`,
      isFlat &&
        `Its answers did not clearly differ between conditions, ${isExpected ? "but the same answers pass in each" : "so the manipulation may not have worked"}.`,
      failed.length > 0 &&
        `Most people failed it${study.conditions.length > 1 ? ` in the ${failed.length > 1 ? "conditions" : "condition"} ${listOf(failed, 3)}` : ""}.`,
    );
    return { sentence, isDoubt: (isFlat && !isExpected) || failed.length > 0 };
  });
}

const MOST_NAMED = 3;

/** How the models did, if they were asked the checks. Those that failed most often are named. */
function ofModels(results: Results): string {
  const rates = mostReal(
    withNumbers(checkRows(results, "manipulation_checks"), "pass_rate").filter(({ kind }) => kind === "model"),
  );
  const name = setupNamer(results.dataset.setups);
  const lowest = (rows: typeof rates) => Math.min(...rows.map(({ pass_rate }) => pass_rate));
  const setups = [...groupBy(rates, setupKey).values()].sort((first, second) => lowest(first) - lowest(second));
  const parts = setups.slice(0, MOST_NAMED).map(
    (rows) =>
      `${rangeOf(
        rows.map(({ pass_rate }) => pass_rate),
        (rate) => percent(rate),
      )} for ${name(rows[0])}`,
  );
  if (parts.length === 0) return "";
  return `Among the models, the ${setups.length > MOST_NAMED ? "lowest " : ""}pass rates were ${listOf(parts)}.`;
}

export const checkFinding: Finding = {
  topic: "Manipulation checks",
  table: "manipulation_checks",
  part: "checks",
  say: (results) => [...checkSentences(results).map(({ sentence }) => sentence), ofModels(results)],
};
