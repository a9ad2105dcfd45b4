import { z } from "zod";
import { id } from "../../instrument/schema/fields.js";

export const WEIGHTINGS = ["equal", "uniform", "first_bias", "inverse_rank", "first_only"] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

const rationales = z.strictObject({
  codebook: id,
  groups: z.tuple([id, id]).describe("CDgap is the weight of the first group's codes minus that of the second's."),
  weighting: z.enum(WEIGHTINGS).default("inverse_rank").describe("How a text's codes are weighted by their rank."),
  judge: z.string().min(1).optional().describe("Whose codes the main tables use. Else the judge that coded most."),
});
export type RationalePlan = z.infer<typeof rationales>;

export const choiceAnalysis = z
  .strictObject({
    rationales: rationales.optional(),
    compare: z
      .array(z.strictObject({ a: id, b: id }))
      .default([])
      .describe("Paired tests of variant a minus variant b, over the models that ran both."),
    baseVariants: z
      .record(id, id)
      .default({})
      .describe("A model in the first variant is compared with its base in the second. Otherwise in the same one."),
    paraphrases: z
      .array(z.array(id).min(2))
      .default([])
      .describe("Each list holds variants that differ in wording only."),
  })
  .prefault({})
  .describe("For sections with paired choices.");
