import { z } from "zod";
import { itemType } from "./item-type.js";

/** An answer that may be longer than this gets a box of several lines. */
export const MAX_ONE_LINE = 200;

export const textItem = itemType({
  fields: {
    minLength: z.int().min(1).optional().describe("The fewest characters that make an answer."),
    maxLength: z.int().min(1).max(10_000).default(2000),
  },
  resolve({ minLength, maxLength }, { resolver, path }) {
    if ((minLength ?? 0) > maxLength) resolver.error([...path, "minLength"], `must not be above ${maxLength}`);
    return { minLength, maxLength };
  },
  fingerprint: ({ minLength }) => (minLength ? [minLength] : []),
  variables: ({ maxLength }) => [{ measure: "text", maxLength }],
  objection: ({ id, minLength: min = 0 }, answer) =>
    String(answer[id]).length < min ? { message: "textTooShort", values: { min } } : null,
  example: ({ id, minLength = 0 }, drawn) => ({
    [id]: String(drawn[id]).padEnd(minLength, ` ${drawn[id]}.`).replace(/ $/, "."),
  }),
});
