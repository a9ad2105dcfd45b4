import { z } from "zod";

export const MAX_LANGUAGES = 50;

export const languageTag = z
  .string()
  .regex(
    /^[a-z]{2,3}(-[A-Za-z]{4})?(-([A-Za-z]{2}|\d{3}))?(-[A-Za-z\d]{5,8})?$/,
    "must be a language tag such as en or pt-BR",
  );

export const languages = z
  .array(languageTag)
  .min(1)
  .max(MAX_LANGUAGES)
  .refine((tags) => new Set(tags.map((tag) => tag.toLowerCase())).size === tags.length, "names a language twice")
  .optional()
  .describe("The study's languages. The first is this file's own, and each other has a sheet in translations/.");

const entry = z.strictObject({
  source: z.string(),
  translation: z.string(),
  /** The source was edited after this was translated, and nobody has confirmed the translation since. */
  changed: z.literal(true).optional(),
});
export type TranslationEntry = z.infer<typeof entry>;

/** Loading a study fills this from its sheets, so that the translations are stored with it. */
export const translations = z.record(languageTag, z.array(entry)).optional();
