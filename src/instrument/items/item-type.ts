import type { z } from "zod";
import type { Path } from "../../base/problem.js";
import type { InterfaceKey } from "../interface-text.js";
import type { Resolver } from "../resolving/wording.js";
import type { Measurement, Scale, Value, Variable } from "../variable.js";

/** One respondent's answer to one item, by variable id. */
export type Answer = Record<string, Value>;

export interface ItemOption {
  id: string;
  label: string;
  fixed?: boolean;
  specify?: boolean;
  textRequired?: boolean;
  exclusive?: boolean;
}

/** Why an answer is invalid: the key of the message that the participant sees, and its placeholders' values. */
export interface Objection {
  message: InterfaceKey;
  values?: Record<string, number | string>;
  /** The study's own words, which take the place of the message. */
  wording?: string;
}

export interface ItemContext {
  id: string;
  resolver: Resolver;
  path: Path;
  scales: Record<string, Omit<Scale, "id">>;
}

/** An item type's description of one data column: its kind of value, and fields that differ from the item's. */
export type VariableOf = Measurement &
  Partial<Pick<Variable, "id" | "text" | "option" | "role" | "required" | "constant">>;

type Asked<Format> = Format & { id: string; text: string; required: boolean };

/** How one type of question is configured, validated and turned into data columns. */
export interface ItemType<Fields extends z.ZodRawShape, Format> {
  /** The type's settings in the study file, besides those that every item has. */
  fields: Fields;
  /** Fills the placeholders, and notes mistakes with `resolver.error`. */
  resolve(written: z.output<z.ZodObject<Fields>>, context: ItemContext): Format;
  /**
   * All that respondents see of the item, for the questionnaire's version hash. A changed hash splits the stored
   * answers, so include a new setting only for items that use it.
   */
  fingerprint(format: Format): unknown[];
  variables(item: Asked<Format>): VariableOf[];
  /** Checks the values in combination (each alone is already valid), e.g. that no rank is used twice. */
  objection?(item: Asked<Format>, answer: Answer): Objection | null;
  /** The values of the variables that an answer leaves out, such as 0 for an option that is not ticked. */
  implied?(item: Asked<Format>): Answer;
  /** The options chosen in an answer. Only for types whose options can have a text box. */
  chosen?(item: Asked<Format>, answer: Answer): ItemOption[];
  /** The answer in words, for a later text to quote. The default is each value's label, or the value itself. */
  quote?(item: Asked<Format>, answer: Answer): string[];
  /** Turns a simulation's independent random values into a valid answer, e.g. with no rank used twice. */
  example?(item: Asked<Format>, drawn: Answer, random: () => number): Answer;
}

/** An identity function, which lets TypeScript infer an item type's generics. */
export function itemType<Fields extends z.ZodRawShape, Format>(type: ItemType<Fields, Format>) {
  return type;
}
