import { z } from "zod";
import { id, words } from "../../instrument/schema/fields.js";
import { choiceAnalysis } from "./choice-analysis.js";
import { effects } from "./effects.js";

export const ANALYSIS_NAMES = [
  "sample",
  "manipulationChecks",
  "reliability",
  "amce",
  "effects",
  "means",
  "corrected",
  "twins",
  "distributions",
  "structure",
  "languages",
  "descriptives",
  "items",
  "conditionTests",
  "anova",
  "contrasts",
  "calls",
  "choices",
  "comparison",
  "sae",
  "equivalence",
  "direction",
  "gaps",
  "consistency",
  "sensitivity",
  "protocol",
  "coding",
] as const;
export type AnalysisName = (typeof ANALYSIS_NAMES)[number];

const itemSet = z.strictObject({
  scores: z.array(id).default([]).describe("Takes all the items of these scores."),
  items: z.array(id).default([]),
  reverse: z.boolean().default(false).describe("Turns the set's mean round on its scale."),
  minAnswered: z.number().gt(0).max(1).default(0.75).describe("The share of its items below which it is missing."),
});
export type ItemSetDefinition = z.infer<typeof itemSet>;

const factor = z.strictObject({
  factor: id.describe("A demographic choice item, crossed with condition."),
  levels: z.array(id).min(2).optional().describe("The options to compare. Without it, all that were chosen."),
});

const published = z.strictObject({
  source: z.string().min(1).describe("The citation that tables print."),
  means: z
    .record(id, z.record(id, z.strictObject({ mean: z.number(), sd: z.number().min(0).optional() })))
    .default({})
    .describe("By score, then by condition."),
  shares: z
    .record(z.string(), z.record(id, z.record(z.string(), z.number().min(0))))
    .optional()
    .describe("By item, then by condition, then by answer: percentages or proportions."),
  n: z.int().min(2).max(1_000_000).optional().describe("How many people stand behind each set of shares."),
});

const margin = z.number().positive();

export const analysis = z
  .strictObject({
    include: z.array(z.enum(ANALYSIS_NAMES)).min(1).optional().describe("Without it, all that suit the study."),
    primary: z.array(words).min(1).optional().describe("The main outcomes: scores, items, or item:option. Else all."),
    effects: effects.optional(),
    corrected: z
      .strictObject({
        population: z.string().trim().min(1).describe("Of which the people and the further personas are random draws."),
      })
      .optional()
      .describe("Asks for people's estimates sharpened by twins and further personas."),
    seed: z.int().default(1).describe("Of the resampling."),
    resamples: z.int().min(200).max(20_000).default(2000),
    equivalenceMargin: margin
      .optional()
      .describe("The largest difference that counts as none. Else 0.5 on scales of 5 or more points, or 0.2 SD."),
    scoreMargins: z
      .record(id, margin)
      .default({})
      .describe("The equivalence margins of single scores or items, by id."),
    similarityThreshold: z.number().min(-1).max(1).default(0.85).describe("Less similar explanations are counted."),
    variableFacet: z.string().optional().describe("Scores that share a value of this facet are one variable."),
    anova: z.array(factor).default([]),
    contrasts: z
      .array(z.strictObject({ a: id, b: id }))
      .default([])
      .describe("Paired tests of score a minus score b."),
    gaps: z
      .array(z.strictObject({ id, label: words.optional(), of: itemSet, minus: itemSet }))
      .default([])
      .describe("Differences between two sets of items, which models may amplify."),
    choices: choiceAnalysis,
    published: published.optional().describe("Stands in for people until five have answered in every cell."),
  })
  .prefault({});
