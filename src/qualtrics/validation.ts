import { isCarriedContent } from "./formats.js";
import { ruleOf } from "./logic.js";
import type { ItemRow } from "./questions.js";
import type { QsfQuestion } from "./survey-file.js";
import { all, needsAnAnswer, testsOf, type When } from "./when.js";

const COMPARING = /^(Greater|Less)Than/;

/**
 * Turns a question's custom validation into a `validIf` on each item that it tests. False if any validation could not
 * be carried over, as when it tests several items together.
 */
export function addValidation(question: QsfQuestion, rows: ItemRow[]): boolean {
  const { Type = "None", ContentType = "", CustomValidation } = question.Validation.Settings;
  const kinds = [...question.Choices.values()].flatMap(
    (row) => (question.Selector === "FORM" && row.TextEntryValidation) || [],
  );
  if (rows.length === 0) return true;
  if (!kinds.every(isCarriedContent)) return false;
  if (Type === "ChoicesTotal") return rows[0]?.item.type === "allocation";
  if (Type === "ContentType") return isCarriedContent(ContentType);
  if (Type !== "CustomValidation")
    return /^(None|MinChar|TotalChar|CharRange|MinChoices|ChoiceRange)$/.test(Type) || isCarriedContent(Type);

  const { Logic } = CustomValidation;
  // Qualtrics accepted nothing but a number where every alternative compares the answer with one.
  const [only, second] = rows;
  const tests = Logic.flatMap(({ expressions }) => expressions);
  if (
    only?.item.type === "text" &&
    !second &&
    tests.length > 0 &&
    tests.every(({ Operator = "" }) => COMPARING.test(Operator))
  )
    Object.assign(only.item, { type: "number", maxLength: undefined });

  const rule = ruleOf(Logic, {
    question: (id) => {
      const own = rows.filter((row) => row.question === id);
      return own.length > 0 ? { rows: own, shown: true } : null;
    },
    consented: () => null,
    field: () => null,
  });
  if (typeof rule !== "object" || rule === null) return rule === true;
  const rowOf = (id = "") => rows.find(({ columns }) => Object.hasOwn(columns, id));
  const demands = new Map<ItemRow, When[]>();
  for (const part of rule.all ?? [rule]) {
    const [row, other] = new Set(testsOf(part).map(({ item }) => rowOf(item)));
    if (!row || other) return false;
    demands.set(row, [...(demands.get(row) ?? []), part]);
  }
  for (const [{ item }, parts] of demands) {
    item.validIf = all(parts);
    // A rule that an empty answer fails forces an answer.
    if (needsAnAnswer(all(parts))) item.required = undefined;
  }
  return true;
}
