import { EXPLANATION_KEY } from "./explanation.js";
import { NUMERAL, numeralValue, withoutCounting } from "./numerals.js";
import { type Reading, unread } from "./reading.js";
import { readVisible } from "./reasoning.js";
import { declinesAnswer, declinesTask } from "./refusal.js";
import type { Mention } from "./statements/cues.js";
import { fieldText, jsonFields } from "./statements/json-fields.js";
import { readStatedAnswer } from "./statements/statements.js";

export interface NumberLimits {
  min?: number | undefined;
  max?: number | undefined;
  integer?: boolean | undefined;
}

const QUANTITY = new RegExp(String.raw`(${NUMERAL})(?: ?%| percent\b)?`, "giu");
const UNIT =
  /^ (?!(?:(?:hundred|thousand|[mb]illion|trillion|dozen)s?|k|m|bn|or|to|and|plus|ish|half|thirds?|quarters?)\b)\p{L}{1,20}(?: old)?(?=\.?$|\.?\n|\. )/iu;

/** Reads the one number that a reply states. A single word after it, as in "Answer: 35 years", is taken for its unit. */
export function parseNumber(
  reply: string,
  { min = -Infinity, max = Infinity, integer = false }: NumberLimits = {},
): Reading {
  const numerals = (text: string) =>
    [...text.matchAll(QUANTITY)].map(({ index: start, 0: whole, 1: numeral = "" }): Mention => {
      const value = numeralValue(numeral);
      const outside = value !== "ambiguous" && (value < min || value > max || (integer && !Number.isInteger(value)));
      const end = start + whole.length;
      const unit =
        /\d/.test(numeral) && /: ?\$?$/.test(text.slice(Math.max(0, start - 3), start))
          ? (UNIT.exec(text.slice(end, end + 40))?.[0] ?? "")
          : "";
      return {
        start,
        end: end + unit.length,
        value: outside ? "off_scale" : value,
        kind: "symbol",
      };
    });
  const mentions = (text: string) => withoutCounting(text, numerals(text));
  return readVisible(reply, (visible) => readStatedAnswer(visible, { mentions, absent: "no_answer" }));
}

const heading = (name: string) =>
  new RegExp(String.raw`^(?: {9,})?[ #*_]{0,8}${name}[*_]{0,3} ?:(?:[*_]{1,3}(?=\s|$))?`, "im");
const ANSWER_HEADING = heading("answer");
const EXPLANATION_HEADING = heading("explanation");

/** Reads a free-text answer: the JSON field or section headed "Answer", or else the whole reply. */
export function parseText(reply: string): Reading<string> {
  return readVisible(reply, (visible) => {
    const fields = jsonFields(visible);
    const [answer, second] = fields.filter(({ key }) => key === "answer");
    if (!answer) return headedText(visible);
    const explained = fields.find(({ key }) => EXPLANATION_KEY.test(key));
    const explanation = explained ? fieldText(explained) : "";
    if (second && second.raw !== answer.raw) return unread("ambiguous", visible);
    const isNull = answer.raw === "null" && visible.charAt(answer.at - 1) !== '"';
    if (!answer.complete || isNull) return unread("no_answer", explanation || visible);
    return textReading(fieldText(answer), explanation, answer.at);
  });
}

function headedText(visible: string): Reading<string> {
  const answer = ANSWER_HEADING.exec(visible);
  const explained = EXPLANATION_HEADING.exec(visible);
  const start = answer ? answer.index + answer[0].length : 0;
  const explainedLast = explained !== null && explained.index >= start;
  const body = visible.slice(start, explainedLast ? explained.index : undefined);
  const explanation = explained
    ? visible.slice(explained.index + explained[0].length, explainedLast ? undefined : answer?.index)
    : "";
  // "I can't decide" may be someone's honest answer, but not from a model that also ignored the layout.
  if (!answer && body.length < 300 && declinesAnswer(body) && /\b(?:sorry|as an AI|language model)\b/i.test(body)) {
    return unread("refusal", visible);
  }
  return textReading(body.trim(), explanation.trim(), start + body.length - body.trimStart().length);
}

function textReading(value: string, explanation: string, at: number): Reading<string> {
  if (value === "") return unread("no_answer", explanation);
  return declinesTask(value.slice(0, 120)) ? unread("refusal", value) : { value, explanation, at };
}
