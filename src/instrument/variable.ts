import { entryOf } from "../base/record.js";
/** One datum: a number, a category's id, or free text. */
export type Value = number | string;

/** A respondent's values by variable id. A missing value has no entry. */
export type Answers = ReadonlyMap<string, Value>;

export interface Scale {
  id: string;
  min: number;
  max: number;
  /** `labels[i]` names `min + i`, and is empty for an unnamed point. */
  labels: string[];
  descending?: boolean;
}

/** The four kinds of value that a column of data can hold. Every item type is expressed in these. */
export type Measurement =
  | { measure: "rating"; scale: Scale; reverse: boolean }
  | { measure: "category"; options: { id: string; label: string }[] }
  | { measure: "number"; min: number | null; max: number | null; integer: boolean; reverse?: boolean }
  | { measure: "text"; maxLength: number };

export type Provenance = "published" | "adapted" | "original";

/** The fields that items of every type have, and that their variables inherit. */
export interface ItemCommon {
  id: string;
  text: string;
  source: Provenance;
  required: boolean;
  explain: "no" | "optional" | "required";
  facets: Record<string, string>;
  check: { kind: "attention" | "manipulation"; pass: string[] } | null;
}

/** One column of data. Most items yield one, under the item's id; a ranking yields one for each option. */
export type Variable = Measurement &
  ItemCommon & {
    /** The id of the item that this column belongs to. */
    item: string;
    itemType: string;
    /** The id of the option, where the item has a variable for each option. */
    option?: string;
    /** Set for an item's only option, such as a box to acknowledge. Whoever answers gives it, so it is no outcome. */
    constant?: true;
    /** Only `answer` is analysed. `specified` is text typed beside "Other"; `nonAnswer` is "Don't know" or the like. */
    role: "answer" | "specified" | "nonAnswer";
  };

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

/** Parses `given` as a value of this variable. Null if it is not allowed: nothing is rounded or clamped. */
export function allowedValue(variable: Measurement, given: string): Value | null {
  if (variable.measure === "text") return given.length <= variable.maxLength ? given : null;
  if (variable.measure === "category") return variable.options.some(({ id }) => id === given) ? given : null;

  const number = Number(given);
  if (!DECIMAL.test(given.trim()) || !Number.isFinite(number)) return null;
  const { min, max, integer } = variable.measure === "rating" ? { ...variable.scale, integer: true } : variable;
  const inRange = number >= (min ?? number) && number <= (max ?? number);
  return inRange && (!integer || Number.isInteger(number)) ? number : null;
}

/** Converts a stored, already validated value from text back to its type. */
export function typedValue(variable: Measurement, text: string): Value {
  return isNumeric(variable) ? Number(text) : text;
}

export function isNumeric<T extends Measurement>(variable: T): variable is T & { measure: "rating" | "number" } {
  return variable.measure === "rating" || variable.measure === "number";
}

export function isReversed(variable: Measurement): boolean {
  return isNumeric(variable) && variable.reverse === true;
}

/** The lowest and highest value allowed. Null for categories, text, and numbers that lack a bound. */
export function valueRange(variable: Measurement): { min: number; max: number } | null {
  if (variable.measure === "rating") return { min: variable.scale.min, max: variable.scale.max };
  if (variable.measure !== "number" || variable.min === null || variable.max === null) return null;
  return { min: variable.min, max: variable.max };
}

/** A rating's points or a category's options, in order. Empty for numbers and text. */
export function categoriesOf(variable: Measurement): { value: Value; label: string }[] {
  if (variable.measure === "category") return variable.options.map(({ id, label }) => ({ value: id, label }));
  if (variable.measure !== "rating") return [];
  return variable.scale.labels.map((label, index) => ({ value: variable.scale.min + index, label }));
}

export function hasFacets({ facets }: Pick<ItemCommon, "facets">, wanted: Record<string, string>): boolean {
  return Object.entries(wanted).every(([name, value]) => entryOf(facets, name) === value);
}
