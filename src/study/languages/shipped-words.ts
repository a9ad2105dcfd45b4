import { ENGLISH_INTERFACE, type InterfaceKey } from "../../instrument/interface-text.js";
import { ENGLISH_PROMPT } from "../prompt-words.js";

/** Twinpanel's own words in one language: the survey's buttons and messages, and the words of a prompt. */
export interface ShippedWords {
  interface: Partial<Record<InterfaceKey, string>>;
  wording: Partial<Record<keyof typeof ENGLISH_PROMPT, string>>;
}

const NONE: ShippedWords = { interface: {}, wording: {} };

export function shippedWords(language: string): ShippedWords {
  return /^en\b/.test(language) ? { interface: ENGLISH_INTERFACE, wording: ENGLISH_PROMPT } : NONE;
}
