// Twinpanel's own words in other languages. The files in words/ are model-translated.
//
// A new button or prompt word needs a line in each of those files, which a test enforces. A sheet in any other language
// then lacks a text, so that language is not offered until it is translated. `check` and `serve` say so, and people who
// have begun go on. Tell of the new text in the changelog.
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { remembered } from "../../base/remembering.js";
import { shortList } from "../../base/words/short-list.js";
import { ENGLISH_INTERFACE, type InterfaceKey, interfaceText } from "../../instrument/interface-text.js";
import { ENGLISH_PROMPT, promptWords } from "../prompt-words.js";
import type { Definition } from "../schema/definition.js";

/** Twinpanel's own words in one language: the survey's buttons and messages, and the words of a prompt. */
export interface ShippedWords {
  interface: Partial<Record<InterfaceKey, string>>;
  wording: Partial<Record<keyof typeof ENGLISH_PROMPT, string>>;
}

const FOLDER = new URL("../../../words/", import.meta.url);
const NONE: ShippedWords = { interface: {}, wording: {} };
const wordsFile = z.object({ interface: interfaceText, wording: promptWords });

const baseOf = (tag: string) => tag.replace(/[^a-z].*/s, "");
const fileFor = (tag: string) => new URL(`${baseOf(tag)}.json`, FOLDER);

export const isEnglish = (language: string) => /^en\b/.test(language);

/** A regional tag gets its language's words if it is written in the same script: pt-BR does, and zh-TW does not. */
export const shippedWords = remembered((tag: string): ShippedWords => {
  if (isEnglish(tag)) return { interface: ENGLISH_INTERFACE, wording: ENGLISH_PROMPT };
  const file = fileFor(tag);
  const scriptOf = (name: string) => new Intl.Locale(name).maximize().script;
  if (!existsSync(file) || scriptOf(tag) !== scriptOf(baseOf(tag))) return NONE;
  return wordsFile.parse(JSON.parse(readFileSync(file, "utf8")));
});

/**
 * A study's buttons and messages: its own, else the shipped ones. Prompts have no such default in the study file's own
 * language, since other words would make new calls of those that are already paid for.
 */
export const interfaceOf = (definition: Definition): ShippedWords["interface"] => ({
  ...shippedWords(definition.language).interface,
  ...definition.interface,
});

/** Says so if a study that is not in English would be put to models partly in English. */
export function englishPromptNotices({ language, models }: Definition): string[] {
  const keys = Object.keys(ENGLISH_PROMPT);
  const english = keys.filter((key) => !Object.hasOwn(models.wording, key));
  if (isEnglish(language) || english.length === 0) return [];
  const which = english.length === keys.length ? "the prompts' built-in words" : shortList(english);
  const source =
    shippedWords(language) === NONE ? "" : ` Model-translated ones are in ${fileURLToPath(fileFor(language))}.`;
  return [`The language is ${language}, but "models.wording" leaves ${which} in English.${source}`];
}
