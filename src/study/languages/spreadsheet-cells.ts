// What a spreadsheet program does to text when it opens and saves a CSV file, and how a sheet's texts outlast it.

const FORMULA = /^[=+\-@]/;
/** The words that a spreadsheet, depending on its own language, takes for a truth value and writes in capitals. */
const TRUTH = /^(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar|истина|ложь)$/iu;
/** Words that can be part of a number, a time or a date, as in 1e5, 9 am, May 1 and 1 de mayo. */
const PART_OF_VALUE =
  /^([et年月日]|de|[ap]m?|(jan|ene|gen|f[eé][bv]|m[aä]r|maa|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|aug|ago|aoû|se[pt]|o[ckut]t|nov|d[eéi][cz]).*)$/iu;
const ERROR = /^(#[¡¿]?[\p{Lu}/0]+[!?]|#N\/A|#NV|Err:\d{3})$/u;

function wouldChange(cell: string): boolean {
  // Apostrophes that a text has of its own are skipped, so that it gets one more and reading gives them all back.
  const text = cell.replace(/^'+/, "");
  const isValue = /\d/.test(text) && (text.match(/\p{L}+/gu) ?? []).every((word) => PART_OF_VALUE.test(word));
  return isValue || FORMULA.test(text) || TRUTH.test(text);
}

/** A translator who sees an apostrophe before the `source` may copy it, whether or not the translation needs one. */
const isGuardable = (text: string, source: string) =>
  wouldChange(text) || (text.startsWith("'") && wouldChange(source));

/** A leading apostrophe keeps a spreadsheet from running a text as a formula, or rewriting it as a number or date. */
export const guarded = (text: string, source = "") => (isGuardable(text, source) ? `'${text}` : text);

export const unguarded = (cell: string, source = "") => (isGuardable(cell, source) ? cell.replace(/^'/, "") : cell);

/** The entry for a text, also where a spreadsheet has turned True into TRUE, or the translator's Vrai into VRAI. */
export function entryFor<Entry extends { translation: string }>(entries: ReadonlyMap<string, Entry>, source: string) {
  const entry = entries.get(source) ?? (TRUTH.test(source) ? entries.get(source.toUpperCase()) : undefined);
  if (!entry || !TRUTH.test(entry.translation) || /\p{Ll}/u.test(entry.translation) || !/\p{Ll}/u.test(source))
    return entry;
  const [kept, word] = [/^\p{Ll}/u.test(source) ? 0 : 1, entry.translation];
  return { ...entry, translation: word.slice(0, kept) + word.slice(kept).toLowerCase() };
}

/** What a spreadsheet has made of a translation, if it has destroyed it. It follows the source as its subject. */
export function damageTo(source: string, translation: string): string | null {
  if (translation === source) return null;
  if (ERROR.test(translation))
    return `has the spreadsheet's error ${translation} as its translation (type an apostrophe before = + - or @)`;
  // Excel's plain "CSV" writes a question mark for each letter that the computer's own alphabet lacks.
  const isWiped = translation.includes("?") && !/\p{L}/u.test(translation.replace(/\{\w+\}/g, ""));
  return isWiped ? "has question marks as its translation (save the sheet as CSV UTF-8)" : null;
}
