import { z } from "zod";
import { sumOf } from "../../base/sum-of.js";
import { wording } from "../schema/fields.js";
import { type Answer, type ItemOption, itemType } from "./item-type.js";
import {
  option,
  optionFields,
  optionsFingerprint,
  optionVariable,
  optionVariableId,
  resolveOptions,
} from "./options.js";

const MAX_TOTAL = 1e12;

/** Rounded to 14 significant digits, since 0.1 and 0.2 do not make 0.3 in floating point. */
const rounded = (amount: number) => Number(amount.toPrecision(14));

export function withUnit(amount: number | string, unit: string | null | undefined): string {
  return unit ? `${amount} ${unit}` : String(amount);
}

export function amountOf(item: { id: string }, option: ItemOption, answer: Answer): number {
  return Number(answer[optionVariableId(item, option)] ?? 0);
}

/** The answer that gives `amounts[i]` to `options[i]`, and 0 to any further options. */
export function allocatedAnswer(item: { id: string }, options: ItemOption[], amounts: number[]): Answer {
  return Object.fromEntries(options.map((option, index) => [optionVariableId(item, option), amounts[index] ?? 0]));
}

/** A constant sum: a total is divided among the options. */
export const allocationItem = itemType({
  fields: {
    ...optionFields(option),
    total: z.number().positive().max(MAX_TOTAL).describe("What the amounts must add up to."),
    integer: z.boolean().default(false),
    unit: wording.optional().describe("Stands beside each amount, such as % or $."),
  },
  resolve({ options, shuffle, total, integer, unit }, context) {
    const { resolver, path } = context;
    if (integer && !Number.isInteger(total))
      resolver.error([...path, "total"], "must be a whole number, as the amounts are");
    return {
      options: resolveOptions(options, context),
      shuffle,
      total,
      integer,
      unit: resolver.prose(unit, [...path, "unit"]),
    };
  },
  fingerprint: (format) => [...optionsFingerprint(format), format.total, format.integer, format.unit],
  variables: (item) =>
    item.options.map((option) => ({
      ...optionVariable(item, option),
      measure: "number",
      min: 0,
      max: item.total,
      integer: item.integer,
    })),
  objection(item, answer) {
    const sum = rounded(sumOf(item.options, (option) => amountOf(item, option, answer)));
    return sum === rounded(item.total) ? null : { message: "wrongTotal", values: { sum, total: item.total } };
  },
  implied: (item) => allocatedAnswer(item, item.options, []),
  quote: (item, answer) =>
    item.options.map((option) => `${option.label}: ${withUnit(amountOf(item, option, answer), item.unit)}`),
  example(item, drawn) {
    // Rounding the running sum, not each amount, keeps the total. Adding a little lets amounts of 0 be shared out too.
    const weights = item.options.map((option) => amountOf(item, option, drawn) + item.total / 1000);
    const whole = sumOf(weights, (weight) => weight);
    const parts = item.integer ? item.total : 100;
    let [running, given] = [0, 0];
    const amounts = weights.map((weight) => {
      running += weight;
      const count = Math.round((running / whole) * parts) - given;
      given += count;
      return rounded(count * (item.total / parts));
    });
    return allocatedAnswer(item, item.options, amounts);
  },
});
