import { z } from "zod";
import { itemSchema } from "../item.js";
import { drawValueList } from "./design.js";
import { id, placeholderName, source, wording, words } from "./fields.js";

const MAX_PROFILES = 6;
const RATING_TYPES = ["likert", "slider", "number"];

const attribute = z.strictObject({
  id: placeholderName,
  label: words.optional().describe("The heading of its row in the table. Unless given, the id."),
  values: drawValueList.describe("One is drawn for each profile. Effects are measured against the first."),
  fixed: z.boolean().optional().describe("Keeps its row when the attributes are shuffled."),
});

const choice = z.strictObject({
  id,
  text: wording,
  none: wording.optional().describe('Adds an option that chooses no profile, such as "Neither".'),
  required: z.boolean().default(true),
  explain: z.enum(["no", "optional", "required"]).default("no").describe("Asks people for their reasons."),
});

const never = z
  .record(z.string(), z.union([words, z.array(words).min(1)], { error: "must be a value's id, or a list of them" }))
  .refine((rule) => Object.keys(rule).length > 1, "needs two attributes or more; to drop a value, delete it");

export const conjoint = z
  .strictObject({
    tasks: z.int().min(1).max(100).describe("How many pages of profiles each respondent gets."),
    profiles: z
      .union([z.int().min(1).max(MAX_PROFILES), z.array(words).min(1).max(MAX_PROFILES)], {
        error: (issue) =>
          issue.input === undefined ? undefined : `must be a list of up to ${MAX_PROFILES} names, or their number`,
      })
      .describe("The names of a task's profiles, or their number. One profile makes a factorial survey."),
    title: wording.optional().describe("May use {task} and {tasks}."),
    text: wording.optional().describe("Stands above the profiles in every task."),
    attributes: z.array(attribute).min(1).max(50),
    shuffleAttributes: z.boolean().default(true).describe("Each respondent gets the rows in one random order."),
    never: z.array(never).optional().describe("Combinations of values that no profile has."),
    vignette: wording.optional().describe("Instead of the table: a text with a {placeholder} for each attribute."),
    choice: choice.optional().describe("Asks for one of the profiles."),
    rating: itemSchema.optional().describe("Is asked about each profile, whose name is {profile}."),
    minSeconds: z.number().positive().max(600).optional().describe("People cannot go on sooner."),
    source,
  })
  .superRefine((written, context) => {
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    const { choice, rating } = written;
    const names = profileNames(written);
    if (!choice && !rating) refuse([], "needs a choice, a rating or both");
    if (choice && names.length === 1)
      refuse(["choice"], "needs two profiles or more. For yes or no, use a rating on a scale from 0 to 1");
    if (new Set(names).size < names.length) refuse(["profiles"], "has a name twice");
    if (!rating) return;
    if (!RATING_TYPES.includes(rating.type)) refuse(["rating", "type"], `must be one of ${RATING_TYPES.join(", ")}`);
    for (const { message } of id.safeParse(rating.id).error?.issues ?? []) refuse(["rating", "id"], message);
    for (const key of ["check", "showIf", "fixed"] as const)
      if (rating[key] !== undefined) refuse(["rating", key], "cannot be used in a conjoint");
  });
export type ConjointDefinition = z.infer<typeof conjoint>;

/** Counted profiles are Profile A, Profile B and so on: a bare letter would clash with those of a prompt's options. */
export function profileNames({ profiles }: { profiles: string[] | number }): string[] {
  if (typeof profiles !== "number") return profiles;
  return profiles === 1 ? [""] : [..."ABCDEF"].slice(0, profiles).map((letter) => `Profile ${letter}`);
}
