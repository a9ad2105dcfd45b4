import { alternatives, anyWording, DIRECTION_MARKS, plainText, withoutAccents } from "./plain-text.js";

export interface HeadingNames {
  answer: string;
  explanation: string;
}

/** Where a heading may begin: a line, a JSON key, or the sentence after the answer. */
const MARGIN = String.raw`(?<=(?:^|\n| {9}|>)[ #>*_•${DIRECTION_MARKS}-]{0,8}|[{,]\s{0,40}["']|(?:[\p{Nd}.;|؛] |[。；]|\p{Nd}(?:，|، ))[*_]{0,3})【?`;
/** "Final", which may stand before or after the answer's heading. */
const FINAL = "finale?|definitiv[ao]|endgültige|итоговая|итоговый|النهائية?|最终|最終|अंतिम";

/** Replaces a reply's translated headings with the English ones that the parsers know. `source` maps offsets back. */
export function withEnglishHeadings(
  reply: string,
  names?: HeadingNames,
): { text: string; source(offset: number): number } {
  if (!names) return { text: reply, source: (offset) => offset };
  const answer = alternatives(spellings(names.answer));
  const final = String.raw`(?<!\p{L})(?:(?:${FINAL}) ?${answer}|${answer} (?:${FINAL}))`;
  const heading = new RegExp(
    String.raw`(?:(?<final>${final})|${MARGIN}(?:(?<answer>${answer})|${anyWording(spellings(names.explanation))}))[】${DIRECTION_MARKS}]{0,3}(?<close>["'*_]{0,3})[ \u00a0\u202f${DIRECTION_MARKS}]{0,2}[:：]`,
    "giu",
  );
  const shifts: { from: number; by: number }[] = [];
  let [text, end] = ["", 0];
  for (const { index, 0: whole, groups = {} } of reply.matchAll(heading)) {
    text += `${reply.slice(end, index)}${(groups.answer ?? groups.final) ? "Answer" : "Explanation"}${groups.close}:`;
    end = index + whole.length;
    shifts.push({ from: text.length, by: end - text.length });
  }
  return {
    text: text + reply.slice(end),
    source: (offset) => offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0),
  };
}

/** A heading with and without its accents, which models often drop. */
export function spellings(name: string): string[] {
  return [name, withoutAccents(name), plainText(name).text];
}
