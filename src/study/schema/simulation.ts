import { z } from "zod";
import { id, words } from "../../instrument/schema/fields.js";

const effect = z.strictObject({
  outcome: id.describe("A score, an item that is answered with a number, or a conjoint's choice or rating."),
  when: z
    .record(z.string(), words)
    .describe("A level for each factor named, a value for each draw or attribute, or a condition."),
  shift: z.number().min(-5).max(5).describe("In standard deviations of one item, after reverse-scoring."),
});

const covariate = z.strictObject({
  outcome: effect.shape.outcome,
  covariate: id.describe("A demographic item, an item or a score that is no free text."),
  shift: z.number().min(-5).max(5).describe("In standard deviations of one item, for each of the covariate's."),
});

export const simulation = z
  .strictObject({ effects: z.array(effect).optional(), covariates: z.array(covariate).optional() })
  .optional()
  .describe("Invented effects that simulated participants show. Real answers are never touched.");
