// Tells whether the questions of two arms are the same question, so that their answers are one outcome.
import { memoized } from "../base/memoized.js";
import type { CarriedQuestion } from "./questions.js";

/** Questions that share this part of their words may be one question, worded for each arm. */
const SIMILAR = 0.5;

const wordsIn = (text: string) => text.toLowerCase().match(/\$\{[^}]*\}|[\p{L}\p{N}]+/gu) ?? [];

const outlineOf = memoized(({ paragraphs, rows, hasRows, shuffle }: CarriedQuestion) => {
  const formats = rows.map(({ item: { id, text, required, validIf, maxLength, scale, ...format } }) => format);
  // What comes before the last paragraph is the arm's own story.
  const words = wordsIn([paragraphs.at(-1), ...rows.map(({ item }) => item.text)].join(" "));
  return {
    format: wordsIn(JSON.stringify([hasRows, shuffle, formats])).join(" "),
    scales: rows.map(({ item }) => item.scale),
    text: words.join(" "),
    words: new Set(words),
  };
});

/** The words in which a question asks, whatever its answers. */
export const wordingOf = (question: CarriedQuestion) => outlineOf(question).text;

/**
 * 2 for the same words and answers, from 0.5 to 1 if the words are only similar or the scale is shown the other way
 * round, and else 0. `pointsOf` gives the same for scales that differ in that direction alone.
 */
export function likeness(
  first: CarriedQuestion | undefined,
  second: CarriedQuestion | undefined,
  pointsOf: (scale: unknown) => unknown,
): number {
  if (!first?.rows.length || !second) return 0;
  const [one, other] = [outlineOf(first), outlineOf(second)];
  if (one.format !== other.format) return 0;
  if (one.scales.some((scale, row) => pointsOf(scale) !== pointsOf(other.scales[row]))) return 0;
  if (one.text === other.text && one.scales.every((scale, row) => scale === other.scales[row])) return SAME;
  const shared = [...one.words].filter((word) => other.words.has(word)).length;
  const share = shared / (one.words.size + other.words.size - shared);
  return share >= SIMILAR ? share : 0;
}

export const SAME = 2;
