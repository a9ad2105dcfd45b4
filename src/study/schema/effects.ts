import { z } from "zod";
import { id, words } from "../../instrument/schema/fields.js";

const names = z.union([words, z.array(words).min(1)]).transform((given) => [given].flat());

const contrast = z.strictObject({
  id,
  label: words.optional(),
  factor: id.optional().describe("Makes the weights those of this factor's levels, averaged over the other factors."),
  weights: z.record(id, z.number()).describe("By condition. They add up to 0."),
});
export type ContrastDefinition = z.infer<typeof contrast>;

const within = z.strictObject({
  id: id.describe("A name for what is measured at every level."),
  label: words.optional(),
  factor: id.describe("A name for what differs between the levels."),
  levels: z
    .array(z.strictObject({ id, label: words.optional(), of: names.describe("Outcomes. Several are averaged.") }))
    .min(2),
});

export const effects = z.strictObject({
  contrasts: z.array(contrast).default([]).describe("Given beside the default ones."),
  // The empty list is allowed because stored definitions hold this default and are parsed again.
  by: names
    .or(z.array(words).length(0))
    .default([])
    .describe("Demographic choice items, persona columns or language: results are given for each group too."),
  within: z.array(within).default([]).describe("Factors whose levels every respondent answers."),
  draws: z.array(id).default([]).describe("Draws whose values are contrasted like a factor's levels."),
  covariates: z
    .array(words)
    .optional()
    .describe("Demographics, or items or scores from before the manipulation, to adjust for."),
});
