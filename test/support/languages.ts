import { translationOf } from "../../src/study/languages/editions.js";
import { loadStudy } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";
import { studyFrom } from "./generated-study.js";
import { smallStudy, studyFolder } from "./study.js";

const SHIFTS = { ar: 0x0627, he: 0x05d0, ru: 0x0430, el: 0x03b1, zh: 0x4e00 };

/**
 * A made-up translation that shares no word with its source, and keeps placeholders, picture files and Markdown.
 * For ar, he, ru, el and zh, each letter becomes one of that script. Otherwise each word gets the tag as its ending.
 */
export function pseudo(text: string, language: string): string {
  const first = SHIFTS[language];
  const word = (letters: string) =>
    first
      ? String.fromCodePoint(...[...letters.toLowerCase()].map((one) => first + (one.codePointAt(0) % 26)))
      : `${letters}${language.replace("-", "")}`;
  return text.replace(/\{+\w+\}+|\]\([^)]*\)|(\p{L}+)/gu, (whole, letters) => (letters ? word(letters) : whole));
}

/** A study file's `languages` and `translations`, with a made-up translation of every text that has none shipped. */
export function pseudoTranslations(study: Study, languages: string[]) {
  const entries = (language: string) =>
    translationOf(study, language).texts.flatMap(({ source, fault }) =>
      fault ? { source, translation: pseudo(source, language) } : [],
    );
  return {
    languages: [study.definition.language, ...languages],
    translations: Object.fromEntries(languages.map((language) => [language, entries(language)])),
  };
}

/** A folder with the small study, changed by `changes`, in English and these further languages. */
export async function translatedFolder(languages: string[], changes: object = {}, files = {}) {
  return studyFolder({ ...changes, ...pseudoTranslations(await smallStudy(changes, files), languages) }, files);
}

export const translatedStudy = async (languages: string[], changes: object = {}, files = {}) =>
  loadStudy(await translatedFolder(languages, changes, files));

/** A study that was generated in memory, in these further languages too. */
export const inLanguages = (study: Study, languages: string[]): Study =>
  studyFrom({ ...study.definition, ...pseudoTranslations(study, languages) });

/** The numbers of a generated study's marks that a text holds in one language, in order, and then those of its labels. */
export function numberedTexts(text: string, language: string): string[] {
  const [mark, label] = ["w", "label"].map((word) => (language === "en" ? word : pseudo(word, language)));
  const marks = new RegExp(`\\(${mark}(\\d+)-[^)]*\\)`, "gu");
  const labels = text.replace(marks, "").matchAll(new RegExp(`${label}(\\d+)`, "gu"));
  return [...text.matchAll(marks), ...labels].map(([, number]) => number);
}
