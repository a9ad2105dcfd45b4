import { plainText, wordingKey } from "../plain-text.js";
import type { Read } from "../reading.js";
import { readVisible } from "../reasoning.js";
import { answerFields } from "./answer-fields.js";

const ENDED = /^["'\])]?(?:$|[\n.!]| [(–—-]|,? (?:because|since)\b)/;

/** Which of these ways out, such as "Don't know", is given word for word as the answer. Null if none is. */
export function parseNonAnswer(reply: string, labels: readonly string[]): (Read<number> & { whole: boolean }) | null {
  const keys = labels.map(wordingKey);
  let whole = false;
  const reading = readVisible<number>(reply, (visible) => {
    const { answers, explanation } = answerFields(visible);
    const said = answers.map(({ text }) =>
      plainText(text)
        .text.toLowerCase()
        .replace(/^["'[(]/, ""),
    );
    const opening = (text: string) =>
      keys.findIndex((key) => text.startsWith(key) && ENDED.test(text.slice(key.length)));
    const [place = -1, ...others] = said.map(opening);
    if (place < 0 || others.some((other) => other !== place)) return { value: null, reason: "no_answer", explanation };
    const rest = said[0]?.slice(keys[place]?.length) ?? "";
    whole = !/[\p{L}\d]/u.test(rest);
    return { value: place, explanation: explanation || (whole ? "" : visible.trim()), at: answers[0]?.at ?? 0 };
  });
  return reading.value === null ? null : { ...reading, whole };
}
