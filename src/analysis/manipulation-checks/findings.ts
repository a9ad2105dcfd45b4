import { groupBy } from "../../base/group-by.js";
import { categoriesOf } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { ALPHA, type Finding } from "../analysis.js";
import { showsEffect } from "../compare/rows.js";
import { percent } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { type Results, withNumbers } from "../results.js";
import { conditionLabel } from "../samples.js";
import { checkIn, checkRows } from "./tables.js";

/** Whether a check asks for the same right answer in every condition, as a test of comprehension does. */
function hasOneRightAnswer(study: Study, id: string): boolean {
  const passes = study.conditions.flatMap((condition) => checkIn(study, condition.id, id)?.check ?? []);
  const variable = study.variables.find((one) => one.id === id);
  const isSelective = variable && passes[0]?.pass.length !== categoriesOf(variable).length;
  return !!isSelective && new Set(passes.map(({ pass }) => JSON.stringify(pass.toSorted()))).size === 1;
}

/** A sentence on each check among people, and whether it casts doubt on the manipulation. */
export function checkSentences(results: Results): { sentence: string; isDoubt: boolean }[] {
  const { study } = results.dataset;
  const ofPeople = checkRows(results, "manipulation_checks").filter(({ kind }) => kind === "people");
  return [...groupBy(ofPeople, ({ item }) => String(item))].flatMap(([id, rows]) => {
    const rates = withNumbers(rows, "pass_rate");
    if (rates.length === 0) return [];
    const tested = withNumbers(rows, "estimate", "se").map((row) => ({ ...row, primary: true }));
    // Groups that never vary, as when everyone passes, have no p value.
    const differs = tested.some((row) => (row.p_holm === null ? showsEffect(row) : row.p_holm < ALPHA));
    const [isFlat, isExpected] = [tested.length > 0 && !differs, hasOneRightAnswer(study, id)];
    const failed = rates
      .filter(({ pass_rate }) => pass_rate < 0.5)
      .map((row) => conditionLabel(study, String(row.condition)));
    const passed = rangeOf(
      rates.map(({ pass_rate }) => pass_rate),
      (rate) => percent(rate),
    );
    const sentence = paragraph(
      `Before exclusions, ${passed}${rates[0]?.weighted ? " (weighted)" : ""} of people ${rates.length > 1 ? "in each condition " : ""}passed the manipulation check ${id}.`,
      differs && "Its answers differed between conditions.",
      isFlat &&
        `Its answers did not clearly differ between conditions, ${isExpected ? "but the same answers pass in each" : "so the manipulation may not have worked"}.`,
      failed.length > 0 && `Most people failed it in ${listOf(failed, 3)}.`,
    );
    return { sentence, isDoubt: (isFlat && !isExpected) || failed.length > 0 };
  });
}

export const checkFinding: Finding = {
  topic: "Manipulation checks",
  table: "manipulation_checks",
  say: (results) => paragraph(...checkSentences(results).map(({ sentence }) => sentence)),
};
