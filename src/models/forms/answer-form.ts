import { z } from "zod";
import type { Item } from "../../instrument/item.js";
import type { Value } from "../../instrument/variable.js";
import type { Variant } from "../../study/prompt-variants.js";

const explanation = z.enum(["after", "before", "thinking"]);

/** What a prompt showed and asked for, which is all that reading its reply needs. */
export const answerFormSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("likert"),
    explanation,
    min: z.number(),
    max: z.number(),
    labels: z.array(z.string()),
    numbered: z.boolean(),
  }),
  z.object({
    type: z.literal("choice"),
    explanation,
    options: z.array(z.string()),
    headings: z.object({ decision: z.string(), reasoning: z.string() }).optional(),
  }),
  z.object({
    type: z.literal("number"),
    explanation,
    min: z.number().optional(),
    max: z.number().optional(),
    integer: z.boolean(),
  }),
  z.object({ type: z.literal("text"), explanation }),
]);
export type AnswerForm = z.infer<typeof answerFormSchema>;

export function answerForm(item: Item, { explanation, scale, format, headings }: Variant): AnswerForm {
  switch (item.type) {
    case "likert": {
      const { min, max } = item.scale;
      const labels = scale === "reversed" ? item.scale.labels.toReversed() : item.scale.labels;
      return { type: "likert", explanation, min, max, labels, numbered: scale !== "words" };
    }
    case "choice": {
      const options = item.options.map(({ label }) => label);
      if (scale === "reversed") options.reverse();
      return { type: "choice", explanation, options, ...(format === "headings" && { headings }) };
    }
    case "slider":
      return { type: "number", explanation, min: item.min, max: item.max, integer: Number.isInteger(item.step) };
    case "multiple":
    case "ranking":
      throw new Error(`Models cannot be asked ${item.id}, a ${item.type} item.`);
    case "number":
      return {
        type: "number",
        explanation,
        min: item.min ?? undefined,
        max: item.max ?? undefined,
        integer: item.integer,
      };
    case "text":
      return { type: "text", explanation };
  }
}

/** A to Z, then AA, AB and so on. */
export function optionLetter(index: number): string {
  return (index >= 26 ? optionLetter(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

/** The answers that a model may write, in the order shown. Null where the answer is open. */
export function shownAnswers(form: AnswerForm): string[] | null {
  if (form.type === "choice") return form.options.map((_, index) => optionLetter(index));
  if (form.type !== "likert") return null;
  return form.numbered ? form.labels.map((_, index) => String(form.min + index)) : form.labels;
}

/** Whether the prompt shows the item's answers backwards. Labels that read the same both ways are not turned. */
export function isReversed(item: Item, scale: Variant["scale"]): boolean {
  if (scale !== "reversed" || (item.type !== "likert" && item.type !== "choice")) return false;
  const labels = item.type === "likert" ? item.scale.labels : item.options.map(({ label }) => label);
  return labels.some((label, index) => label !== labels.at(-1 - index));
}

/** A stored reading on the study's own scale. */
export function studyValue(item: Item, scale: Variant["scale"], stored: string): Value {
  if (item.type === "text") return stored;
  const number = Number(stored);
  const reversed = isReversed(item, scale);
  if (item.type === "choice") return item.options[reversed ? item.options.length - 1 - number : number]?.id ?? stored;
  return item.type === "likert" && reversed ? item.scale.min + item.scale.max - number : number;
}

/** What a model writes for a value of the study's scale: the reversed number, the label or the option's letter. */
export function shownValue(item: Item, scale: Variant["scale"], value: Value): Value {
  if (item.type === "choice") {
    const index = item.options.findIndex(({ id }) => id === value);
    return optionLetter(isReversed(item, scale) ? item.options.length - 1 - index : index);
  }
  if (item.type !== "likert" || typeof value !== "number") return value;
  const { min, max, labels } = item.scale;
  if (scale === "words") return labels[value - min] ?? value;
  return isReversed(item, scale) ? min + max - value : value;
}
