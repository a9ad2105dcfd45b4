import type { Path } from "../../base/problem.js";
import { fill, placeholdersOf } from "../../instrument/resolving/template.js";
import type { TranslationEntry } from "../schema/languages.js";
import { damageTo, entryFor } from "./spreadsheet-cells.js";

/** One text that people or models read, in the study file's language and in another. */
export interface TranslatedText {
  source: string;
  /** Its first place in the study file. */
  path: Path;
  /** Empty if there is none yet. */
  translation: string;
  /** The translation is Twinpanel's own, which a model wrote. */
  isShipped: boolean;
  /** Why the language cannot be offered with it, to follow the text as its subject. */
  fault: string | null;
}

/** A text as a sheet holds it. Spreadsheet programs change line ends and Unicode forms, and drop outer spaces. */
export const sheetForm = (text: string) => text.replace(/\r\n?/g, "\n").normalize("NFC").trim();

/** Bare numbers, placeholders and file names read the same in every language. A number with a separator need not. */
function hasWords(text: string): boolean {
  const words = text.replace(/\{+[A-Za-z]\w*\}+/g, " ");
  return /\p{L}|\d[.,]\d/u.test(words) && !/^\S+\.(png|jpe?g)$/i.test(fill(text, () => "x"));
}

function faultOf(source: string, entry: Omit<TranslationEntry, "source"> | undefined): string | null {
  if (!entry) return "has no translation";
  const damage = damageTo(source, entry.translation);
  if (damage) return damage;
  const [wanted, given] = [new Set(placeholdersOf(source)), new Set(placeholdersOf(entry.translation))];
  const lost = [...wanted].find((name) => !given.has(name));
  if (lost) return `has lost {${lost}} in its translation`;
  const added = [...given].find((name) => !wanted.has(name));
  if (added) return `has no {${added}}, which its translation uses`;
  return entry.changed ? "has changed since it was translated" : null;
}

/** Translates texts by a sheet's entries, and keeps each text that it was asked for, once. */
export class Translator {
  private readonly entries: Map<string, TranslationEntry>;
  private readonly met = new Map<string, TranslatedText>();

  constructor(entries: TranslationEntry[] = []) {
    const filled = entries.filter(({ translation }) => translation.trim() !== "");
    this.entries = new Map(filled.map((entry) => [sheetForm(entry.source), entry]));
  }

  get texts(): TranslatedText[] {
    return [...this.met.values()];
  }

  /** The translation, or else `shipped`, or else the text itself. */
  readonly translate = (text: string, path: Path, shipped?: string): string => {
    const source = sheetForm(text);
    if (!hasWords(source)) return text;
    const written = entryFor(this.entries, source);
    const entry = written ?? (shipped === undefined ? undefined : { translation: shipped });
    const translation = sheetForm(entry?.translation ?? "");
    const found = { source, path, translation, isShipped: translation === shipped, fault: faultOf(source, entry) };
    const known = this.met.get(source);
    // A button and a question can have the same words, and only the button a shipped translation.
    if (!known || (found.fault && !known.fault)) this.met.set(source, found);
    if (!entry) return text;
    // A placeholder's value may begin or end with a space on purpose, which no sheet keeps.
    return text.slice(0, text.length - text.trimStart().length) + translation + text.slice(text.trimEnd().length);
  };
}
