import { z } from "zod";
import type { Item } from "../../../instrument/item.js";
import { allocatedAnswer, amountOf, withUnit } from "../../../instrument/items/allocation.js";
import { parseAmounts, unread } from "../../reading/index.js";
import { commonFields, type FormKind, phrase, type ScaleShown, type ShownItem } from "../kind.js";
import { letteredFields, lettersOf, optionLetter, optionLines, optionsOf, shownOptions } from "./options.js";

export const allocationForm = z.object({
  type: z.literal("allocation"),
  ...commonFields,
  ...letteredFields,
  total: z.number(),
  integer: z.boolean(),
  unit: z.string().nullable(),
});
type Form = z.infer<typeof allocationForm>;

const storedAmounts = z.array(z.number());

const lettered = (amounts: (number | string)[]) =>
  amounts.map((amount, place) => `${optionLetter(place)} = ${amount}`).join("; ");

export function shownAllocation(item: Item<"allocation">, scale: ScaleShown): ShownItem<Form> {
  const { options, turned, fields } = shownOptions(item, scale);
  return {
    fields: { type: "allocation", ...fields, total: item.total, integer: item.integer, unit: item.unit },
    given: (reading) => allocatedAnswer(item, options, storedAmounts.parse(JSON.parse(reading))),
    written: (answer) => lettered(options.map((option) => amountOf(item, option, answer))),
    turned,
  };
}

export const allocationKind: FormKind<Form> = {
  instruction: ({ total, unit }, words) => phrase(words.allocate, { total: withUnit(total, unit) }),
  options: optionLines,
  asked: ({ options, total, integer, unit }, words) => [
    phrase(words.amounts, { total: withUnit(total, unit), example: lettered(options.map(() => "…")) }),
    integer && words.wholeAmounts,
  ],
  read(form, reply) {
    const reading = parseAmounts(
      reply,
      { marks: lettersOf(form), labels: form.options },
      form.unit,
      form.hints?.decimalComma,
    );
    if (reading.value === null) return reading;
    if (form.integer && !reading.value.every(Number.isInteger)) return unread("off_scale", reading.explanation);
    return { ...reading, value: JSON.stringify(reading.value) };
  },
  rules: (form) => ({ type: "allocation", options: optionsOf(form), total: form.total }),
  short: false,
  hasUnit: true,
};
