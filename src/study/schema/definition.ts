import { z } from "zod";
import { interfaceText } from "../../instrument/interface-text.js";
import { id } from "../../instrument/schema/fields.js";
import { instrumentFields } from "../../instrument/schema/instrument.js";
import { corrections } from "../corrections.js";
import { analysis } from "./analysis.js";
import { codingSchema } from "./coding.js";
import { fielding } from "./fielding.js";
import { languages, languageTag, translations } from "./languages.js";
import { models } from "./models.js";
import { population } from "./population.js";
import { protocolSchema } from "./protocol.js";
import { simulation } from "./simulation.js";
import { todo } from "./todo.js";

/** The schema of a study file. It must accept its own output unchanged, since that is stored and parsed again. */
export const definitionSchema = z.strictObject({
  format: z.literal(1).default(1),
  id,
  title: z.string().min(1),
  language: languageTag.default("en"),
  languages,
  translations,
  description: z
    .string()
    .optional()
    .describe("What the study asks. It opens the report's results; participants do not see it."),
  references: z.array(z.string()).default([]).describe("Works to credit in reports and codebooks."),
  consent: z.string().min(1),
  debriefing: z.string().min(1),
  ...instrumentFields,
  population,
  fielding,
  interface: interfaceText,
  models,
  protocol: protocolSchema,
  analysis,
  coding: codingSchema,
  simulation,
  corrections,
  todo,
});

/** A study file as written. Only a stored edition has a `language` other than the first of `languages`. */
export const studyFileSchema = definitionSchema
  .extend({ language: languageTag.optional() })
  .refine(({ language, languages }) => !language || !languages || language === languages[0], {
    path: ["language"],
    error: "must be the first of languages, which is this file's own",
  });

/**
 * A study's settings. The to-do list is not among them: it stays in the file (see `todoOf`), so that working through it
 * makes no new revision, and private notes reach neither the stored revisions nor a replication package.
 */
export type Definition = Omit<z.infer<typeof definitionSchema>, "todo">;
