import { decimalMark, readNumber } from "../../base/written-number.js";
import { completeAnswer, isNonAnswer } from "../../instrument/answer.js";
import { type Item, nonAnswerId, variablesOf } from "../../instrument/item.js";
import type { Answer, Objection } from "../../instrument/items/item-type.js";
import { allowedValue, categoriesOf, type Variable } from "../../instrument/variable.js";

export const MAX_EXPLANATION_LENGTH = 5000;
/** The hidden field in which the page's script counts focus losses. No item's id starts with an underscore. */
export const FOCUS_FIELD = "_focus_losses";

export const explanationField = (item: Item) => `${item.id}_explanation`;

/** The form value of a choice such as "Don't know". The underscore keeps it distinct from every option id. */
export const nonAnswerValue = ({ id }: { id: string }) => `_${id}`;

export interface ItemResponse {
  item: Item;
  answer: Answer;
  explanation: string | null;
}

export interface FieldProblem extends Objection {
  item: Item;
  field: string;
}

export interface FormReading {
  /** The acceptable answers, whatever else is wrong. A page whose time is up is saved with these. */
  entries: ItemResponse[];
  problems: FieldProblem[];
  /** Whether the form had a field that is not on this page. */
  stray: boolean;
}

/** A form field's text. Browsers send a line break as CRLF but count it as one character; PostgreSQL refuses NUL. */
function postedText(form: URLSearchParams, field: string) {
  return (form.get(field) ?? "").replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
}

export function readForm(items: Item[], form: URLSearchParams, language: string): FormReading {
  const reading: FormReading = { entries: [], problems: [], stray: false };
  const fields = new Set([FOCUS_FIELD]);
  for (const item of items) {
    const reasons = explanationField(item);
    for (const { id } of variablesOf(item)) fields.add(id);
    if (item.explain !== "no") fields.add(reasons);
    const refuse = (field: string, objection: Objection) => reading.problems.push({ item, field, ...objection });

    const read = readItem(item, form, language);
    const answer = read && "answer" in read ? read.answer : null;
    const explanation = item.explain === "no" ? "" : postedText(form, reasons);

    if (read && "objection" in read) refuse(item.id, read.objection);
    else if (!read && item.required) refuse(item.id, { message: "answerMissing" });
    // An explanation is stored with its answer, so without an answer it would be lost.
    else if (!read && explanation !== "") refuse(item.id, { message: "explanationAlone" });

    const needsReasons = answer ? !isNonAnswer(item, answer) : item.required || read !== null;
    if (explanation.length > MAX_EXPLANATION_LENGTH)
      refuse(reasons, { message: "textTooLong", values: { max: MAX_EXPLANATION_LENGTH } });
    else if (item.explain === "required" && explanation === "" && needsReasons)
      refuse(reasons, { message: "explanationMissing" });

    if (answer)
      reading.entries.push({ item, answer, explanation: explanation.slice(0, MAX_EXPLANATION_LENGTH) || null });
  }
  reading.stray = [...form.keys()].some((field) => !fields.has(field));
  return reading;
}

/** One item's answer or validation error. Null if all its fields are empty. */
function readItem(item: Item, form: URLSearchParams, language: string): ReturnType<typeof completeAnswer> | null {
  const given: Answer = {};
  for (const variable of variablesOf(item)) {
    const typed = postedText(form, variable.id);
    if (form.getAll(variable.id).length > 1) return { objection: whyNotSeveral(variable, typed) };
    if (typed === "") continue;
    const nonAnswer =
      variable.measure !== "text" && item.nonAnswers?.find((option) => nonAnswerValue(option) === typed);
    const text = variable.measure === "number" ? plainNumber(typed, language, variable.integer) : typed;
    const value = nonAnswer ? nonAnswer.id : allowedValue(variable, text);
    if (value === null) return { objection: whyRefused(variable, text, language) };
    given[nonAnswer ? nonAnswerId(item) : variable.id] = value;
  }
  return Object.keys(given).length > 0 ? completeAnswer(item, given) : null;
}

export function filledForm(entries: ItemResponse[], language: string): URLSearchParams {
  const form = new URLSearchParams();
  for (const { item, answer, explanation } of entries) {
    for (const [id, value] of Object.entries(answer))
      form.set(id, typeof value === "number" ? String(value).replace(".", decimalMark(language)) : value);
    if (explanation !== null) form.set(explanationField(item), explanation);
  }
  return form;
}

function whyNotSeveral(variable: Variable, first: string): Objection {
  const ticked = variable.role === "nonAnswer" && categoriesOf(variable).find(({ value }) => value === first);
  return ticked ? { message: "optionStandsAlone", values: { option: ticked.label } } : { message: "answerInvalid" };
}

function whyRefused(variable: Variable, given: string, language: string): Objection {
  if (variable.measure === "text") return { message: "textTooLong", values: { max: variable.maxLength } };
  if (variable.measure !== "number") return { message: "answerInvalid" };
  const number = allowedValue({ ...variable, min: null, max: null }, given);
  if (typeof number !== "number" && variable.integer) return { message: "wholeNumberInvalid" };
  if (typeof number !== "number") return { message: "numberInvalid", values: { example: formWanted(given, language) } };
  return variable.min !== null && number < variable.min
    ? { message: "numberTooLow", values: { min: variable.min } }
    : { message: "numberTooHigh", values: { max: variable.max ?? number } };
}

/** A format hint for a mistyped number. It reuses the person's digits, since any other number could bias them. */
function formWanted(given: string, language: string) {
  const mark = decimalMark(language);
  const [, whole, decimals] = /^(-?\d[\d.,\s']*)[.,](\d+)$/.exec(given.slice(0, 40)) ?? [];
  if (!whole || !decimals) return `###${mark}##`;
  const digits = whole.replace(/[.,\s']/g, "");
  const mayBeGrouped = decimals.length === 3 && /^-?[1-9]\d{0,2}$/.test(whole);
  return `${mayBeGrouped ? `${digits}${decimals} / ` : ""}${digits}${mark}${decimals}`;
}

/** Normalises a typed number. An ambiguous one is returned with a comma, so that `allowedValue` refuses it. */
function plainNumber(typed: string, language: string, integer: boolean) {
  const read = readNumber(typed);
  const mark = decimalMark(language);
  if (read.kind === "none") return typed;
  if (read.kind === "ambiguous") {
    const plain = read.plainBy[mark];
    // In English, "1,500" is 1500 only if a whole number is asked for: some people would mean 1.5.
    return integer || plain.includes(".") ? plain : read.plainBy[mark === "." ? "," : "."].replace(".", ",");
  }
  // Where commas separate thousands, "1,0000" is probably a typo, and so is "29,00" for a whole number.
  const slipped = mark === "." && read.mark === "," && (integer ? /\./ : /^-?[1-9]\d*\.\d{4}/).test(read.plain);
  return slipped ? read.plain.replace(".", ",") : read.plain;
}

/** How often the page lost focus. Null if the script did not run; a bad count never makes a page invalid. */
export function focusLosses(form: URLSearchParams): number | null {
  const count = form.get(FOCUS_FIELD) ?? "";
  return /^\d{1,6}$/.test(count) ? Number(count) : null;
}
