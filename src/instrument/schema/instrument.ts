import { z } from "zod";
import { itemSchema } from "../item.js";
import { conjoint } from "./conjoint.js";
import { draw, factor, level } from "./design.js";
import { id, source, variables, wording, words } from "./fields.js";
import { pairedDesign } from "./paired-design.js";
import { rule, showIfField } from "./rule.js";

const MAX_UNLABELLED_POINTS = 101;

const scale = z
  .strictObject({
    min: z.int().default(1),
    max: z.int(),
    labels: z.array(words).optional().describe('One label for each point from min to max; "" leaves a point unnamed.'),
    ends: z.tuple([words, words]).optional().describe("Instead of labels: a word for each end."),
    descending: z
      .boolean()
      .optional()
      .describe("Shows the points from max down to min. The labels are still listed from min."),
  })
  .refine(({ min, max }) => max > min, { path: ["max"], error: "must be above min" })
  .refine(({ labels, ends }) => (labels === undefined) !== (ends === undefined), "needs either labels or ends")
  .refine(({ min, max, ends }) => !ends || max - min < MAX_UNLABELLED_POINTS, {
    path: ["max"],
    error: `gives more than ${MAX_UNLABELLED_POINTS} points; use a slider`,
  })
  .refine(({ min, max, labels }) => max <= min || !labels || labels.length === max - min + 1, {
    path: ["labels"],
    error: 'needs one label for each point from min to max; write "" for a point without a name',
  });

const stimulusFields = {
  title: wording.optional(),
  text: wording.optional(),
  image: z.strictObject({ file: wording, alt: wording }).optional().describe("A PNG or JPEG in the study's folder."),
  source,
};
const stimulus = z.strictObject(stimulusFields);
export type StimulusDefinition = z.infer<typeof stimulus>;

const group = z
  .strictObject({
    leadIn: wording.optional().describe("Part of the stimulus: people and models both read it."),
    instruction: wording.optional().describe("How to answer. Only people read it; a prompt has its own."),
    shuffle: z.boolean().optional().describe("Each respondent gets the items in a random order."),
    grid: z
      .boolean()
      .optional()
      .describe("On a wide screen, statements with the same answers are one table, with the labels at its top."),
    showIf: showIfField,
    items: z.array(itemSchema).default([]).describe("With none, the group is a passage between the page's questions."),
  })
  .refine(({ leadIn, items }) => leadIn !== undefined || items.length > 0, { path: ["items"], error: "is missing" });

const page = z.strictObject({
  id: words,
  ...stimulusFields,
  showIf: showIfField,
  screenOutIf: rule.optional().describe("Ends the study, once this page is answered, for those of whom it holds."),
  minSeconds: z.number().positive().max(600).optional().describe("People cannot go on sooner."),
  maxSeconds: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe("The page goes on by itself after this time. What is unanswered then counts as skipped."),
  groups: z.array(group).default([]),
});
export type PageDefinition = z.infer<typeof page>;

const draws = z.array(draw).min(1).max(1000).optional();

const sectionFields = z.strictObject({
  id,
  each: z
    .array(variables)
    .min(1)
    .optional()
    .describe("Repeats the pages for every row. A row's values fill their placeholders."),
  pairs: pairedDesign.optional().describe("Makes the rows instead: choices between a {first} and a {second} party."),
  shuffle: z
    .boolean()
    .default(false)
    .describe("Each participant gets the rows, or else the pages or inner sections, in a random order."),
  sample: z
    .strictObject({ size: z.int().min(1), balanceBy: z.array(z.string()).default([]) })
    .optional()
    .describe("Each participant gets this many rows, spread evenly over the named values. Models get all."),
  order: z
    .record(z.string(), z.array(id))
    .optional()
    .describe("For a condition or a level: the ids of the pages or inner sections, in the order that it gets them."),
  draws: draws.describe("Drawn afresh for every row."),
  showIf: showIfField,
  pages: z.array(page).min(1).optional(),
  conjoint: conjoint.optional().describe("Instead of pages: tasks with profiles whose attributes are drawn at random."),
});
export type SectionDefinition = z.infer<typeof sectionFields> & { sections?: SectionDefinition[] };

const section: z.ZodType<SectionDefinition> = sectionFields
  .extend({
    sections: z
      .lazy(() => z.array(section).min(1))
      .optional()
      .describe("Instead of pages: blocks of pages that stay together when this section is shuffled."),
  })
  .superRefine((written, context) => {
    const { pages, sections, pairs, order, shuffle, each, conjoint } = written;
    const refuse = (name: string, message: string) => context.addIssue({ code: "custom", path: [name], message });
    if (!pages && !sections && !conjoint) refuse("pages", "is missing");
    for (const name of ["pages", "sections", "each", "pairs", "sample", "order", "shuffle"] as const)
      if (conjoint && written[name]) refuse(name, "cannot stand beside conjoint, which makes the section's pages");
    if (order && shuffle && !each) refuse("order", "cannot stand beside shuffle");
    if (pages && sections) refuse("sections", "takes the place of pages; put the pages into an inner section");
    if (sections && (pairs || sections.some((inner) => inner.pairs))) refuse("sections", "cannot be used with pairs");
  });

const score = z.strictObject({
  id,
  label: words.optional(),
  items: z.array(id).min(1).optional(),
  where: z.record(z.string(), words).optional().describe("Takes the items that have all these facets."),
  minAnswered: z.number().gt(0).max(1).default(0.75).describe("The share of its items below which a score is missing."),
});
export type ScoreDefinition = z.infer<typeof score>;

export const MAX_CONDITIONS = 200;

export const instrumentFields = {
  markdown: z.boolean().optional().describe("Lets texts use **bold**, *italics*, lists and tables."),
  scales: z.record(id, scale).default({}),
  conditions: z
    .array(level)
    .min(1)
    .max(MAX_CONDITIONS)
    .default([{ id: "all", vars: {} }]),
  factors: z.array(factor).min(1).optional().describe("Instead of conditions: every combination of levels is one."),
  vars: variables.default({}).describe("Placeholders' values in every condition that does not set its own."),
  draws: draws.describe("Placeholders that are drawn for each respondent, or filled from an earlier answer."),
  introduction: stimulus.optional().describe("The first page of the questionnaire, and the start of every prompt."),
  sections: z.array(section).min(1),
  demographics: z.array(itemSchema).default([]).describe("Asked of people before they are assigned to a condition."),
  scores: z.array(score).default([]),
};
export type InstrumentDefinition = z.infer<z.ZodObject<typeof instrumentFields>>;
