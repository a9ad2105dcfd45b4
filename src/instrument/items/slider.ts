import { z } from "zod";
import { wording } from "../schema/fields.js";
import { itemType } from "./item-type.js";

/** Rounded to 12 digits, since three steps of 0.1 are not 0.3 in floating point. */
function nearestStep({ min, step }: { min: number; step: number }, value: number) {
  return Number((min + Math.round((value - min) / step) * step).toFixed(12));
}

/** The values at which a slider's labels stand, evenly spread. A gap, which has no words, is listed too. */
export function labelledPoints({
  min,
  max,
  step,
  labels,
}: {
  min: number;
  max: number;
  step: number;
  labels: string[] | null;
}) {
  return (labels ?? []).map((label, index, { length }) => {
    const between = nearestStep({ min, step: step / 100 }, min + ((max - min) * index) / (length - 1));
    return { point: index === 0 ? min : index === length - 1 ? max : between, label };
  });
}

export const sliderItem = itemType({
  fields: {
    min: z.number().default(0),
    max: z.number().default(100),
    step: z.number().positive().default(1),
    ends: z.tuple([wording, wording]).optional().describe("The words at the low and the high end."),
    labels: z
      .array(wording)
      .min(2)
      .max(101)
      .optional()
      .describe('Instead of ends: words that are spread evenly from min to max; "" leaves a gap.'),
    start: z.number().optional().describe("Where the handle stands until it is touched. That is not yet an answer."),
    reverse: z.boolean().default(false),
  },
  resolve({ min, max, step, ends, labels, start, reverse }, { resolver, path }) {
    if (max <= min) resolver.error([...path, "max"], "must be above min");
    else if (nearestStep({ min, step }, max) !== max)
      resolver.error([...path, "step"], `does not lead from ${min} to ${max} in whole steps`);
    if (ends && labels) resolver.error([...path, "labels"], "takes the place of ends; keep one of the two");
    if (start !== undefined && (start < min || start > max || nearestStep({ min, step }, start) !== start))
      resolver.error([...path, "start"], `must be one of the slider's steps from ${min} to ${max}`);
    const words =
      ends?.map((end, index) => resolver.required(end, [...path, "ends", index])) ??
      labels?.map((label, index) => resolver.prose(label, [...path, "labels", index]) ?? "");
    return { min, max, step, labels: words ?? null, ...(start !== undefined && { start }), reverse };
  },
  fingerprint: ({ min, max, step, labels, start }) => [min, max, step, labels, ...(start === undefined ? [] : [start])],
  variables: ({ min, max, step, reverse }) => [
    { measure: "number", min, max, integer: Number.isInteger(min) && Number.isInteger(step), reverse },
  ],
  objection: (item, answer) =>
    nearestStep(item, Number(answer[item.id])) === answer[item.id]
      ? null
      : { message: "numberOffStep", values: { min: item.min, step: item.step } },
  example: (item, drawn) => ({ [item.id]: nearestStep(item, Number(drawn[item.id])) }),
});
