import { anyWording, wordingKey } from "./plain-text.js";
import type { Mention } from "./statements/cues.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const MAX_LETTERED_OPTIONS = LETTERS.length;

function mentionPattern(wording: string): RegExp {
  return new RegExp(
    String.raw`(?<words>${wording})|(?<![\p{L}\d'/]|\p{L}[.-])(?<letter>[a-z])(?![\p{L}\d]|['.-]\p{L}|/\p{L}\p{L})(?:(?=[^ ]| [^\p{L}])[ .,:=()"–—-]{1,4}(?<text>${wording})(?=$|[\n.,;)"]))?|(?<=\b[a-z]/)(?<second>[a-z])\b`,
    "giu",
  );
}

/** Precompiled for the usual reply, which quotes no option's text. Compiling costs far more than matching. */
const LETTERS_ONLY = mentionPattern(anyWording([]));

/** Finds options named by letter, text or both. Texts are matched first, so "A woman" is never the letter A. */
export function optionMentions(options: readonly string[]): (text: string) => Mention[] {
  if (options.length < 1 || options.length > LETTERS.length) {
    throw new RangeError(`A choice has 1 to ${LETTERS.length} options, not ${options.length}.`);
  }
  const keys = options.map(wordingKey);
  const wordings = keys.filter((key) => !/^[a-z]$/.test(key));
  const patternFor = (text: string) => {
    const lowered = text.toLowerCase();
    const present = wordings.filter((key) => lowered.includes(key));
    return present.length > 0 ? mentionPattern(anyWording(present)) : LETTERS_ONLY;
  };
  return (text) =>
    [...text.matchAll(patternFor(text))].flatMap(({ index: start, 0: whole, groups = {} }): Mention[] => {
      const end = start + whole.length;
      if (groups.words) {
        const key = groups.words.toLowerCase();
        const value = keys.indexOf(key);
        const unique = value >= 0 && value === keys.lastIndexOf(key);
        return [{ start, end, kind: "words", value: unique ? value : "ambiguous" }];
      }
      const letter = groups.letter ?? groups.second ?? "";
      const value = LETTERS.indexOf(letter.toUpperCase());
      const closed = /^(?:$|[\n.)<])/.test(text.slice(end, end + 1));
      // In running text, "a" is an article and "I" a pronoun.
      if ((letter !== letter.toUpperCase() || letter === "I") && !closed) return [];
      if (value < 0 || /^n\/a/i.test(text.slice(Math.max(0, start - (groups.second ? 2 : 0)), end + 2))) return [];
      if (value >= options.length) return [{ start, end, kind: "symbol", value: "off_scale" }];
      // If the options' texts are themselves letters, "B" may be one option's letter or another's text.
      if (![-1, value].includes(keys.indexOf(letter.toLowerCase())))
        return [{ start, end, kind: "symbol", value: "ambiguous" }];
      if (!groups.text) return [{ start, end, kind: "symbol", value }];
      return [{ start, end, kind: "pair", value: keys[value] === groups.text.toLowerCase() ? value : "ambiguous" }];
    });
}
