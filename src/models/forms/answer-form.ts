import { z } from "zod";
import { remembering } from "../../base/remembering.js";
import { decimalMark } from "../../base/written-number.js";
import { wellFormedAnswer } from "../../instrument/answer.js";
import { type ByItemType, forItem, type Item, nonAnswerId } from "../../instrument/item.js";
import type { Answer } from "../../instrument/items/item-type.js";
import { categoriesOf, type Measurement, type Value } from "../../instrument/variable.js";
import type { Variant } from "../../study/prompt-variants.js";
import { ENGLISH_PROMPT, type PromptWords } from "../../study/prompt-words.js";
import type { ScaleDistribution } from "../reading/index.js";
import type { FormKind, ScaleShown, ShownItem } from "./kind.js";
import { allocationForm, allocationKind, shownAllocation } from "./kinds/allocation.js";
import { choiceForm, choiceKind, shownBox, shownChoice } from "./kinds/choice.js";
import { multipleForm, multipleKind, shownMultiple } from "./kinds/multiple.js";
import { numberForm, numberKind, shownNumber } from "./kinds/number.js";
import { rankingForm, rankingKind, shownRanking } from "./kinds/ranking.js";
import { ratingForm, ratingKind, shownRating } from "./kinds/rating.js";
import { sharesFields, sharesForm, sharesKind, statesShares } from "./kinds/shares.js";
import { shownText, textForm, textKind } from "./kinds/text.js";

const FORMS = [
  ratingForm,
  choiceForm,
  multipleForm,
  rankingForm,
  allocationForm,
  numberForm,
  textForm,
  sharesForm,
] as const;

/** What a prompt showed and asked for: all that is needed to parse its reply. */
export const answerFormSchema = z.discriminatedUnion("type", FORMS);
export type AnswerForm = z.infer<typeof answerFormSchema>;

const KINDS: { [Form in AnswerForm as Form["type"]]: FormKind<Form> } = {
  likert: ratingKind,
  choice: choiceKind,
  multiple: multipleKind,
  ranking: rankingKind,
  allocation: allocationKind,
  number: numberKind,
  text: textKind,
  shares: sharesKind,
};

const ITEM_FORMS: ByItemType<ShownItem<AnswerForm>, [scale: ScaleShown, headings?: Variant["headings"]]> = {
  likert: shownRating,
  choice: shownChoice,
  multiple: (item, scale) => (item.options.length === 1 ? shownBox(item, scale) : shownMultiple(item, scale)),
  ranking: shownRanking,
  allocation: shownAllocation,
  slider: shownNumber,
  number: shownNumber,
  text: shownText,
};

export function kindOf(form: Pick<AnswerForm, "type">): FormKind<AnswerForm> {
  return KINDS[form.type];
}

/**
 * An item as a prompt shows it. Its options must be in the order that the respondent saw. Cached, since an export
 * converts millions of replies to just a few items.
 */
export const itemForm = remembering((item: Item, scale: ScaleShown) => forItem(ITEM_FORMS, item, scale));

/** `language` is the study's. It affects only how replies are parsed, not the prompt. */
export function answerForm(item: Item, variant: Variant, language = "en"): AnswerForm {
  const { explanation, scale, format, headings, wording } = variant;
  const { fields, points } = forItem(ITEM_FORMS, item, scale, format === "headings" ? headings : undefined);
  const nonAnswers = item.nonAnswers?.map(({ label }) => label);
  const { type, ...rest } =
    variant.shares && points
      ? sharesFields(variant.shares, points, nonAnswers ?? [], "descending" in fields)
      : { ...fields, ...(nonAnswers && { nonAnswers }) };
  const { heading, hasUnit } = kindOf({ type });
  const hints = { ...(hasUnit && { question: item.text }), ...languageHints({ type }, wording, language) };
  // Keep the order of these fields: it is hashed into stored ids.
  const form = { type, explanation, ...rest, ...translatedNames(wording, heading) } as AnswerForm;
  return Object.keys(hints).length > 0 ? { ...form, hints } : form;
}

/** Settings for parsing replies that depend on the study's language and wording, not on the item. */
export function languageHints(form: Pick<AnswerForm, "type">, { refusals, ownAnswer }: PromptWords, language: string) {
  const { hasUnit, open } = kindOf(form);
  // Check the bare language too: es-MX has a decimal point, but a model writing Spanish may use a comma.
  const decimalComma = hasUnit && [language, language.replace(/-.*/, "")].some((tag) => decimalMark(tag) === ",");
  return {
    ...(refusals && { refusals }),
    ...(decimalComma && { decimalComma }),
    ...(open && ownAnswer !== ENGLISH_PROMPT.ownAnswer && { placeholder: ownAnswer }),
  };
}

export function translatedNames(wording: PromptWords, heading: "rating" | "answer" = "answer") {
  const english = wording[heading] === ENGLISH_PROMPT[heading] && wording.explanation === ENGLISH_PROMPT.explanation;
  return english ? {} : { names: { answer: wording[heading], explanation: wording.explanation } };
}

/** The answers that a model may write, in the order of their numbers or letters. Null where they cannot be listed. */
export function shownAnswers(form: AnswerForm): string[] | null {
  return kindOf(form).symbols?.(form) ?? null;
}

export const NON_ANSWER = /^nonAnswer:(\d+)$/;

export function storedNonAnswer(place: number) {
  return `nonAnswer:${place}`;
}

/** Converts a parsed reply to an answer on the study's scale. Null if invalid, or if it is a group's percentages. */
export function answerOf(item: Item, scale: ScaleShown, reading: string): Answer | null {
  const nonAnswer = item.nonAnswers?.[Number(NON_ANSWER.exec(reading)?.[1])];
  if (nonAnswer) return { [nonAnswerId(item)]: nonAnswer.id };
  const { given, points } = itemForm(item, scale);
  if (points && statesShares(reading)) return null;
  const completed = wellFormedAnswer(item, given(reading));
  return "answer" in completed ? completed.answer : null;
}

/** Whether a parsed reply passes the validation that people's answers get, such as the most options to tick. */
export function meetsRules(form: AnswerForm, reading: string) {
  const rules = kindOf(form).rules?.(form);
  return !rules || answerOf({ id: "item", ...rules } as Item, "numbered", reading) !== null;
}

/** What a model would write to give this answer: the number as its prompt shows it, the label, or option letters. */
export function shownAnswer(item: Item, scale: ScaleShown, answer: Answer): Value {
  const nonAnswer = item.nonAnswers?.find(({ id }) => id === answer[nonAnswerId(item)]);
  return nonAnswer?.label ?? itemForm(item, scale).written(answer);
}

/** Reorders the probabilities of an item's answers from the prompt's order to the order of `variable`'s categories. */
export function distributionOf(
  item: Item,
  scale: ScaleShown,
  distribution: ScaleDistribution,
  variable: Measurement,
): ScaleDistribution {
  const { probabilities } = distribution;
  const byValue = new Map(itemForm(item, scale).points?.map(({ value }, place) => [value, probabilities[place]]));
  return { ...distribution, probabilities: categoriesOf(variable).map(({ value }) => byValue.get(value) ?? 0) };
}

export function isShownReversed(item: Item, scale: ScaleShown) {
  return itemForm(item, scale).turned ?? false;
}
