import { plainText, withoutAccents, wordingKey } from "../plain-text.js";
import { type Reading, unread } from "../reading.js";
import { readVisible } from "../reasoning.js";
import { answerFields } from "./answer-fields.js";

const ENDED = /^["'\])]?(?:$|[\n.!]| [(–—-]|,? (?:because|since)\b)/;
const ALONE = /^[^\p{L}\d]*$/u;

const spelling = (text: string) => withoutAccents(text).replaceAll("ß", "ss");

/**
 * Reads which of `labels` (such as "Don't know") a reply gives verbatim, as an index. For a free-text question (`open`)
 * the label must be the whole answer.
 */
export function parseNonAnswer(reply: string, labels: readonly string[], open = false): Reading {
  const keys = labels.map((label) => spelling(wordingKey(label)));
  return readVisible<number>(reply, (visible) => {
    const { answers, explanation } = answerFields(visible);
    const said = answers.map(({ text }) => {
      const plain = spelling(plainText(text).text.toLowerCase()).replace(/^["'[(]/, "");
      const place = keys.findIndex(
        (key) => plain.startsWith(key) && (open ? ALONE : ENDED).test(plain.slice(key.length)),
      );
      return { place, alone: ALONE.test(plain.slice(keys[place]?.length)) };
    });
    const given = said.find(({ place }) => place >= 0);
    if (!given) return unread("no_answer");
    if (said.some(({ place }) => place !== given.place)) return unread("ambiguous", explanation || visible);
    return {
      value: given.place,
      explanation: explanation || (given.alone ? "" : visible.trim()),
      at: answers[0]?.at ?? 0,
    };
  });
}
