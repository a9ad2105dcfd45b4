// Schemas that never refuse. Qualtrics publishes no specification of the .qsf format, so a key that is unknown, or whose
// value has an unexpected form, is recorded as `unread` instead.
import { z } from "zod";
import { FIRST_MISTAKE_ONLY } from "../base/first-mistake.js";

const MAX_ENTRIES = 5000;
const MAX_TEXT = 200_000;

/** Keys that change nothing that a respondent reads, or that the study and its map need. */
const HARMLESS = new Set(
  [
    // The editor's bookkeeping, and copies of other keys.
    "Type Description QuestionID QuestionDescription QuestionDescriptionOption QuestionText_Unsafe QuestionText_Safe",
    "NextChoiceId NextAnswerId AnswerColumns NumberOfQuestions SkipLogicID SkipToDescription ChoiceLocator Autoscale",
    "QuestionIDFromLocator QuestionIsInLoop IsLabelDefault ChoiceGroupLocator QID BlockLocking BlockVisibility index",
    "Properties ForceResponseType QuotaID QuotaName QuotaType DynamicType DynamicChoicesData EndingType Advanced inPage",
    // How Qualtrics stores and reports the answers.
    "AnswerDataExportTag DataVisibility AnalysisType AnalyzeText VariableType CountQuotas AnonymizeResponse IgnoreResponse EvenPresentation",
    "SurveyTermination EOSRedirectURL EOSMessage EOSMessageLibrary libraryID messageID subMessageID description",
    // Sizes, alignment and the like.
    "InputWidth InputHeight TextEntrySize TextEntryLength TextPosition LabelPosition CenterLabels ChoiceColumnWidth",
    "ChoiceColumnWidthPixels RepeatHeaders WhiteSpace MobileFirst Stack StackItemsInGroups NumColumns ColumnOrder Align",
    "Theme Transpose ShowValue VariableCount NextButton PreviousButton ShowTimer CountDirection Seconds Selection",
    "AllowFreeResponse ValidDateType ValidPhoneType ValidZipType ConsistentScaleReversal ChoiceTextPosition GraphicSize",
  ].flatMap((line) => line.split(" ")),
);

/** A setting that is off may be missing, or any of these. */
const OFF = new Set<unknown>([undefined, null, false, 0, "", "0", "false", "OFF", "off", "None", "none"]);

function isOff(value: unknown): boolean {
  return value !== null && typeof value === "object" ? Object.values(value).every(isOff) : OFF.has(value);
}

/** Qualtrics writes the file with PHP, which turns an object that is empty, or has keys 0, 1, 2…, into an array. */
export const asObject = (value: unknown) => (Array.isArray(value) ? { ...value } : OFF.has(value) ? {} : value);

export type Raw = Record<string, unknown>;

export const rawOf = (value: unknown): Raw => {
  const found = asObject(value);
  return typeof found === "object" ? (found as Raw) : {};
};

/** Pasted text can hold control characters, which a browser does not show and a study file may not hold. */
const CONTROL = /[^\P{Cc}\s]/gu;

export const text = z
  .union([z.string().max(MAX_TEXT), z.number(), z.boolean()])
  .transform((value) => String(value).replace(CONTROL, "").toWellFormed());

export const setting = z.preprocess(
  (value) => (value === 0 || (value && !(typeof value === "object" && isOff(value))) ? value : undefined),
  text.optional(),
);

export const flag = z
  .unknown()
  .optional()
  .transform((value) => ["true", "on", "1", "yes"].includes(String(value).toLowerCase()));

const entries = z.preprocess(asObject, z.record(z.string(), z.unknown()));

/** An object whose keys are each read on their own. All of `shape`'s schemas must accept `undefined`. */
export function object<Shape extends Record<string, z.ZodType>>(shape: Shape) {
  return entries.transform((raw) => {
    const unread = Object.keys(raw).filter(
      (key) => !Object.hasOwn(shape, key) && !HARMLESS.has(key) && !isOff(raw[key]),
    );
    const read = Object.entries(shape).map(([key, schema]) => {
      const parsed = schema.safeParse(raw[key], FIRST_MISTAKE_ONLY);
      if (!parsed.success) unread.push(key);
      return [key, parsed.success ? parsed.data : schema.parse(undefined)];
    });
    return { ...Object.fromEntries(read), unread } as { [Key in keyof Shape]: z.output<Shape[Key]> } & {
      unread: string[];
    };
  });
}

export const table = <T extends z.ZodType>(entry: T) =>
  entries
    .transform((raw) => new Map(Object.entries(raw)))
    .pipe(z.map(z.string(), entry).max(MAX_ENTRIES) as never) as unknown as z.ZodType<Map<string, z.output<T>>>;

export const list = <T extends z.ZodType>(entry: T) => table(entry).transform((read) => [...read.values()]);

/** The keys that were not read, anywhere in `part`, except under the keys that are `skipped`. */
export function unreadIn(part: unknown, ...skipped: string[]): string[] {
  if (part === null || typeof part !== "object") return [];
  const found = [...(part instanceof Map ? part : Object.entries(part))].flatMap(([key, inner]) =>
    key === "unread" && !(part instanceof Map) ? inner : skipped.includes(key) ? [] : unreadIn(inner, ...skipped),
  );
  return [...new Set(found)];
}

/** `holder` names what has the options, such as a block. Qualtrics's key `ShowHints` is given as “show hints”. */
export function unreadNote(keys: string[], holder = "it"): string {
  const names = keys.map(
    (key) =>
      `“${key
        .replace(/(?<=[a-z])(?=[A-Z])|[_{}]/g, " ")
        .toLowerCase()
        .trim()}”`,
  );
  return `In Qualtrics, ${holder} had ${keys.length > 1 ? "options" : "an option"} that Twinpanel does not know, called ${names.join(", ")} in the survey's file. Compare the preview here with the one in Qualtrics.`;
}
