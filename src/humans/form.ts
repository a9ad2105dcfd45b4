import type { InterfaceKey } from "../instrument/interface-text.js";
import { type Item, variablesOf } from "../instrument/item.js";
import { allowedValue, type Value } from "../instrument/variable.js";

export const MAX_EXPLANATION_LENGTH = 5000;
/** Filled by the page's script. No item's id starts with an underscore. */
export const FOCUS_FIELD = "_focus_losses";

export const explanationField = (item: Item) => `${item.id}_explanation`;

export interface Answer {
  item: string;
  value: Value;
  explanation: string | null;
}

export interface FieldProblem {
  item: Item;
  field: string;
  message: InterfaceKey;
  values?: Record<string, number | string>;
}

export interface FormReading {
  answers: Answer[];
  problems: FieldProblem[];
  /** The form holds a field that this page does not have. */
  stray: boolean;
}

/** Browsers send a line break as two characters but count it as one, and PostgreSQL cannot store a NUL. */
export function fieldText(form: URLSearchParams, field: string): string {
  return (form.get(field) ?? "").replace(/\r\n?/g, "\n").replaceAll("\0", "").trim();
}

export function readForm(items: Item[], form: URLSearchParams, language: string): FormReading {
  const reading: FormReading = { answers: [], problems: [], stray: false };
  const fields = new Set([FOCUS_FIELD]);
  for (const item of items) {
    const reasons = explanationField(item);
    fields.add(item.id);
    if (item.explain !== "no") fields.add(reasons);
    const error = (field: string, problem: Pick<FieldProblem, "message" | "values">) =>
      reading.problems.push({ item, field, ...problem });

    const typed = fieldText(form, item.id);
    const given = item.type === "number" ? plainNumber(typed, language, item.integer) : typed;
    const value = given === "" ? null : givenValue(item, given);
    const explanation = item.explain === "no" ? "" : fieldText(form, reasons);

    if (form.getAll(item.id).length > 1) error(item.id, { message: "answerInvalid" });
    // Reasons are stored with their answer, so without one they would be lost.
    else if (given === "" && (item.required || explanation !== "")) error(item.id, { message: "answerMissing" });
    else if (given !== "" && value === null) error(item.id, whyRefused(item, given, language));

    if (explanation.length > MAX_EXPLANATION_LENGTH)
      error(reasons, { message: "textTooLong", values: { max: MAX_EXPLANATION_LENGTH } });
    else if (item.explain === "required" && explanation === "" && (item.required || given !== ""))
      error(reasons, { message: "explanationMissing" });

    if (value !== null) reading.answers.push({ item: item.id, value, explanation: explanation || null });
  }
  reading.stray = [...form.keys()].some((field) => !fields.has(field));
  return reading;
}

function givenValue(item: Item, given: string): Value | null {
  const [variable] = variablesOf(item);
  return variable ? allowedValue(variable, given) : null;
}

function whyRefused(item: Item, given: string, language: string): Pick<FieldProblem, "message" | "values"> {
  if (item.type === "text") return { message: "textTooLong", values: { max: item.maxLength } };
  if (item.type !== "number") return { message: "answerInvalid" };
  const number = allowedValue({ ...item, measure: "number", min: null, max: null }, given);
  if (typeof number !== "number" && item.integer) return { message: "wholeNumberInvalid" };
  if (typeof number !== "number") return { message: "numberInvalid", values: { example: formWanted(given, language) } };
  return item.min !== null && number < item.min
    ? { message: "numberTooLow", values: { min: item.min } }
    : { message: "numberTooHigh", values: { max: item.max ?? number } };
}

const decimalMark = (language: string) => ((1.5).toLocaleString(language).includes(",") ? "," : ".");

/** Made of the person's own digits, since a number of ours could anchor their answer. */
function formWanted(given: string, language: string): string {
  const mark = decimalMark(language);
  const [, whole, decimals] = /^(-?\d[\d.,\s']*)[.,](\d+)$/.exec(given.slice(0, 40)) ?? [];
  if (!whole || !decimals) return `###${mark}##`;
  const digits = whole.replace(/[.,\s']/g, "");
  const mayBeGrouped = decimals.length === 3 && /^-?[1-9]\d{0,2}$/.test(whole);
  return `${mayBeGrouped ? `${digits}${decimals} / ` : ""}${digits}${mark}${decimals}`;
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali, Thai and full-width digits, which phone keyboards type. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

/** Reads a number as it is written in the study's language. What could mean two numbers is left unreadable. */
function plainNumber(typed: string, language: string, integer: boolean): string {
  const text = typed
    .replace("\u2212", "-")
    .replace(/[\u066b\uff0e]/, ".")
    .replace(/\p{Nd}/gu, (digit) => {
      const code = digit.charCodeAt(0);
      const zero = ZEROS.find((start) => code >= start && code <= start + 9);
      return zero === undefined ? digit : String(code - zero);
    });
  const [, separator] = /^-?[1-9]\d{0,2}([.,\s'])\d{3}(?:\1\d{3})*$/.exec(text) ?? [];
  if (separator && separator !== decimalMark(language)) {
    // With a single point or comma, 1,500 may be one and a half to someone who learnt to count elsewhere.
    const groups = text.split(separator);
    // Given a comma, it is no number to `allowedValue`.
    return groups.join(integer || groups.length > 2 || !/[.,]/.test(separator) ? "" : ",");
  }
  return decimalMark(language) === "," && !text.includes(".") ? text.replace(",", ".") : text;
}

/** Null where the script did not run. A count is never a reason to refuse a page. */
export function focusLosses(form: URLSearchParams): number | null {
  const count = form.get(FOCUS_FIELD) ?? "";
  return /^\d{1,6}$/.test(count) ? Number(count) : null;
}
