import { z } from "zod";
import { words } from "../../instrument/schema/fields.js";

export const TODO_KINDS = ["to settle", "changed", "left out"] as const;

/** The ids in an entry are not checked: a question may have been deleted since, and that must not stop a study. */
const entry = z.strictObject({
  kind: z.enum(TODO_KINDS),
  text: z.string().min(1).describe("What differs, and what to do or check."),
  about: z.string().min(1).optional().describe("Names in words what has no place in the study."),
  items: z.array(words).optional().describe("The ids of the questions that it is about, as written in this file."),
  setting: z.string().optional().describe("The top-level setting that it is about, such as consent."),
  pages: z.array(words).optional().describe("The ids of the pages that it is about."),
});

export const todo = z
  .array(entry)
  .optional()
  .describe("What is left to do, such as after a conversion. Delete an entry once it is done. It changes no result.");

export type TodoEntry = z.infer<typeof entry>;
