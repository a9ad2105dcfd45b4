import { z } from "zod";
import { labelledPoints } from "../../../instrument/items/slider.js";
import { parseNumber } from "../../reading/index.js";
import { commonFields, type FormKind, phrase, type ShownItem } from "../kind.js";

export const numberForm = z.object({
  type: z.literal("number"),
  ...commonFields,
  min: z.number().optional(),
  max: z.number().optional(),
  integer: z.boolean(),
  step: z.number().optional(),
  /** A slider's labels, spread evenly from `min` to `max`. */
  ends: z.array(z.string()).optional(),
  start: z.number().optional(),
});
type Form = z.infer<typeof numberForm>;

interface Numeric {
  id: string;
  min: number | null;
  max: number | null;
  integer?: boolean;
  step?: number;
  labels?: string[] | null;
  start?: number;
}

export function shownNumber({ id, min, max, step, labels, start, ...item }: Numeric): ShownItem<Form> {
  const integer = item.integer ?? (Number.isInteger(min) && Number.isInteger(step));
  const stepped = step !== undefined && !(integer && step === 1);
  const limits = { min: min ?? undefined, max: max ?? undefined, integer };
  return {
    fields: {
      type: "number",
      ...limits,
      ...(stepped && { step }),
      ...(labels && { ends: labels }),
      ...(start !== undefined && { start }),
    },
    given: (reading) => ({ [id]: Number(reading) }),
    written: (answer) => Number(answer[id]),
  };
}

export const numberKind: FormKind<Form> = {
  instruction: (_, words) => words.giveNumber,
  options: ({ min = 0, max = 0, step = 1, ends = [], start }, words) => [
    ...labelledPoints({ min, max, step, labels: ends }).flatMap(({ point, label }) =>
      label ? `${point} = ${label}` : [],
    ),
    ...(start === undefined ? [] : [phrase(words.sliderStart, { start })]),
  ],
  asked: ({ min, max, integer, step }, words) => [
    integer ? words.wholeNumber : words.number,
    min !== undefined && phrase(words.atLeast, { min }),
    max !== undefined && phrase(words.atMost, { max }),
    step !== undefined && phrase(words.steps, { step }),
  ],
  read({ hints, names, ends = [], ...limits }, reply) {
    // If the language is unknown, assume a decimal comma when the answer's heading is translated into these scripts.
    const translated = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u.test(names?.answer ?? "");
    const decimalComma = hints?.decimalComma ?? translated;
    const question = [hints?.question ?? "", ...ends].join("\n");
    return parseNumber(reply, { ...limits, question, decimalComma });
  },
  rules: ({ min, max, step }) => (step === undefined ? null : { type: "slider", min, max, step }),
  short: true,
  hasUnit: true,
};
