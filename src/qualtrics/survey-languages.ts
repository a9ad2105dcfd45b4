// A survey's further languages, as its file holds them: each question has its translations under `Language`.
import { type Raw, rawOf, setting } from "./lenient.js";

/** The codes of the languages that people could choose. A survey keeps the texts of those that were switched off. */
export const availableCodes = (options: Raw | undefined) => Object.keys(rawOf(options?.AvailableLanguages));

const TEXTS = new Set(["QuestionText", "Display", "GroupLabel"]);
const HOLDERS = ["Choices", "Answers", "Labels", "ColumnLabels", "ChoiceGroups"];
/** A profile matrix has the deepest texts: those of each answer of each row. */
const DEEPEST = 3;

function withTexts(part: Raw, translated: Raw, given: string[], inner: string[] | null, depth = 0): Raw {
  const entries = Object.entries(part).map(([key, value]) => {
    const other = Object.hasOwn(translated, key) ? translated[key] : undefined;
    if (TEXTS.has(key) && (typeof other === "number" || (typeof other === "string" && other.trim()))) {
      given.push(String(other));
      return [key, other];
    }
    const holdsTexts = other && value && typeof value === "object" && depth < DEEPEST && (inner?.includes(key) ?? true);
    return [key, holdsTexts ? withTexts(rawOf(value), rawOf(other), given, null, depth + 1) : value];
  });
  return Object.fromEntries(entries);
}

/**
 * A question as Qualtrics showed it in one language: a text without a translation stays as it is. The translations that
 * were used are added to `given`.
 */
export function questionIn(code: string, question: Raw, given: string[]): Raw {
  const translationOf = (part: Raw) => rawOf(rawOf(part.Language)[code]);
  const own = translationOf(question);
  const columns = Object.entries(rawOf(question.AdditionalQuestions)).map(([key, column]) => {
    const translated = { ...rawOf(rawOf(own.AdditionalQuestions)[key]), ...translationOf(rawOf(column)) };
    return [key, withTexts(rawOf(column), translated, given, HOLDERS)];
  });
  return {
    ...withTexts(question, own, given, HOLDERS),
    ...(columns.length > 0 && { AdditionalQuestions: Object.fromEntries(columns) }),
  };
}

/** The title in the browser's tab, in one language. */
export const titleIn = (code: string, options: Raw | undefined) =>
  setting.safeParse(rawOf(rawOf(options?.MetaDataTranslations)[code]).SurveyTitle).data;
