import { plainText, wordingKey } from "./plain-text.js";
import { OUT_OF_ELSEWHERE } from "./statements/cue-wording.js";

/** A number or letter, then a comma or bracket, a few words and another one: "3, tai ehkä 4", "4 (z 10)". */
const SECOND_VALUE =
  /^(?<first>-?[\d.,]*\d|[A-Z]) ?[,、(] ?(?:[\p{L}\p{M}]{1,12}[ ,]{0,2}){1,3}(?<second>-?\d+|(?<!\p{sc=Latin})[A-Z])\P{Nd}?[).]{0,2}$/u;
/** In text that runs from right to left, a minus sign may be written after its number. */
const TRAILING_MINUS = /^\d+(?:\.\d+)?-$/;
/** "4 (von 5)", whose second number the reader of ratings checks against the scale. */
const OUT_OF = new RegExp(String.raw`^\d+ ?\((?:out of|${OUT_OF_ELSEWHERE}) ?\d`, "iu");
/** A full-width comma between plain digits may divide two numbers as well as thousands. */
const LISTED = /^\d+，\d/;
const LONGEST_LINE = 80;

/**
 * Whether the line on which an answer stands goes on to put it in doubt. This needs no word of the reply's language.
 * `labels` are those that the prompt showed, which may hold numbers.
 */
export function hasAfterthought(reply: string, at: number, labels: readonly string[]): boolean {
  const [written = ""] = reply.slice(at, at + LONGEST_LINE).split("\n", 1);
  const line = plainText(written).text;
  if (TRAILING_MINUS.test(line) || LISTED.test(written)) return true;
  const { first, second } = SECOND_VALUE.exec(line)?.groups ?? {};
  if (second === undefined || second === first || OUT_OF.test(line)) return false;
  return !labels.map(wordingKey).some((key) => key.includes(second.toLowerCase()) && line.toLowerCase().includes(key));
}
