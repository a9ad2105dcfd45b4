import { z } from "zod";
import { id, words } from "./fields.js";

const party = z.strictObject({
  singular: words,
  plural: words,
  article: words.default("a").describe('Stands before the singular where a size is "a".'),
});

const size = z.union([z.literal("a"), z.int().min(1)], { error: 'must be a whole number from 1, or "a"' });

export const pairedDesign = z.strictObject({
  parties: z.record(id, party),
  contrasts: z
    .array(
      z.strictObject({
        dimension: id,
        among: z
          .array(z.array(id).min(2).max(100))
          .min(1)
          .describe("Each list gives every pair of its parties, in order. A pair that came before is skipped."),
      }),
    )
    .min(1),
  sizes: z
    .array(z.tuple([size, size]))
    .min(1)
    .default([["a", "a"]])
    .describe('How many there are of each party. "a" is one, written with the article instead of a digit.'),
  firstNumber: z.int().min(0).default(1).describe("The {number} of the first row."),
  mirrorsInSample: z.boolean().default(false).describe("Lets a participant's sample hold a choice in both orders."),
});
export type PairedDesign = z.infer<typeof pairedDesign>;
