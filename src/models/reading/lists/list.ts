/** Parses replies that list options: several ticks, a ranking, "Other" with text, or a number for each. */
import { sumOf } from "../../../base/sum-of.js";
import { numeralValue } from "../numerals.js";
import { alternatives, anyWording, plainText, wordingKey } from "../plain-text.js";
import { type Reading, type UnreadReason, unread } from "../reading.js";
import { readVisible } from "../reasoning.js";
import { declinesAnswer } from "../refusal.js";
import { answerFields } from "./answer-fields.js";

/** What was shown: each option's letter or number, and its text. */
interface Listed {
  marks: readonly string[];
  labels: readonly string[];
  /** The indexes of the options that take typed text, such as "Other". */
  specify?: readonly number[];
}

export interface ListedOption {
  place: number;
  /** The text or percentage that the model wrote beside the option. */
  text?: string;
}

/** Stated percentages may miss a total of 100 by this much, to allow for rounding. */
const SHARES_TOLERANCE = 5;

/** Reads the options that a reply lists, in its order. Any word in the list that is no option makes it unreadable. */
export function parseList(reply: string, listed: Listed): Reading<ListedOption[]> {
  return readEntries(reply, listed, null);
}

/** Reads a percentage for each option, in the order shown. */
export function parseShares(reply: string, listed: Listed): Reading<number[]> {
  const reading = readEntries(reply, listed, SHARE);
  if (reading.value === null) return reading;
  if (reading.value.length < listed.marks.length) return unread("missing_share", reading.explanation);
  const shares = reading.value.toSorted((a, b) => a.place - b.place).map(({ text }) => Number(text?.replace(",", ".")));
  const total = sumOf(shares, (share) => share);
  return Math.abs(total - 100) > SHARES_TOLERANCE
    ? unread("wrong_sum", reading.explanation)
    : { ...reading, value: shares };
}

/** Reads an amount for each option, in the order shown. An option that the reply leaves out gets 0. */
export function parseAmounts(
  reply: string,
  listed: Listed,
  unit: string | null,
  decimalComma = false,
): Reading<number[]> {
  const sign = String.raw`(?:%|\p{Sc}|${alternatives(unit ? [wordingKey(unit)] : [])})`;
  const word = String.raw` (?!and\b)\p{L}{3,20}(?=["')]?(?:[,;.\n]| and |$))`;
  const amount = String.raw`(?:${sign} ?)?(\d{1,15}(?:[.,]\d{1,15}){0,5})(?!\d)(?: ?${sign}|${word})?`;
  const reading = readEntries(reply, listed, new RegExp(String.raw`${BEFORE_NUMBER}${amount}\)?`, "iuy"));
  if (reading.value === null) return reading;
  const amounts = listed.marks.map(() => 0);
  for (const { place, text = "" } of reading.value) {
    const value = numeralValue(text, decimalComma);
    if (value === "ambiguous") return unread("ambiguous", reading.explanation);
    amounts[place] = value;
  }
  return { ...reading, value: amounts };
}

/** `number` matches what follows each option in a list of numbers, and captures the number. */
function readEntries(reply: string, listed: Listed, number: RegExp | null): Reading<ListedOption[]> {
  return readVisible(reply, (visible) => {
    const { answers, headed, explanation } = answerFields(visible);
    const lists = answers.map(({ text }) => scan(text, listed, number));
    const [first = "no_answer"] = lists;
    const fail = (reason: UnreadReason) => unread(reason, explanation || visible);
    if (typeof first === "string") return fail(first === "no_answer" && declinesAnswer(visible) ? "refusal" : first);
    const said = JSON.stringify(first.entries);
    if (lists.some((list) => typeof list === "string" || JSON.stringify(list.entries) !== said))
      return fail("ambiguous");
    // A reply with no heading that quotes every option in the order shown is just repeating the question.
    const all = first.entries.length === listed.marks.length && first.entries.every(({ place }, at) => place === at);
    if (all && first.quoted && !headed && !number) return fail("no_answer");
    return { value: first.entries, explanation: explanation || first.rest, at: answers[0]?.at ?? 0 };
  });
}

const OPENING = /["'[({ \n]{0,4}(?:[-•] )?["']?/y;
const POSITION = /(\d{1,3})(?:st|nd|rd|th)?[.):] ?["']?/y;
const OPTION_WORD = /options? /iy;
const JOINT = /["']? ?[.):=(–—-]{0,2} ?["']?/y;
const SEPARATOR =
  /["']?(?:\.?\n| ?(?:[,;、>&+→和と]|->) ?(?:and |\n)?| and | (?:(?:y|e|et|und|en|и|और) |و ?)(?=\p{Lu})| (?=\p{Lu}{1,2}(?![\p{L}\d])))/uy;
const TYPED_TEXT = /(?: ?[:,–—-])? ?(?:\(((?:[^()\n]|\([^()\n]*\))+)\)|"([^"\n]+)")|(?: ?:| [–—-]) ?([^\n;]+)/y;
const BEFORE_NUMBER = `["')]{0,2}(?: ?(?:[=:–—(]|->|→) ?| - | )["']?`;
const SHARE = new RegExp(String.raw`${BEFORE_NUMBER}(\d{1,3}(?:\.\d+|,\d+(?= ?%))?)(?!\d)(?: ?%| percent)?\)?`, "y");
const CLOSING = /["'\])}]{0,3}(?:[.!,;、]?$|[.!]?\n|[.!] |,? (?=because\b|since\b))/y;
const LETTER = /[a-z]{1,2}(?=[和と]|[^\p{L}\d']|$)/iuy;
const NUMBER = /-?\d{1,4}(?!\d)/y;

/** A scanner: `take` matches a sticky pattern at the current offset and moves past it. */
function cursorOn(text: string) {
  const cursor = {
    at: 0,
    take(pattern: RegExp): RegExpExecArray | null {
      pattern.lastIndex = cursor.at;
      const match = pattern.exec(text);
      if (match) cursor.at = pattern.lastIndex;
      return match;
    },
  };
  return cursor;
}
type Cursor = ReturnType<typeof cursorOn>;

function scan(written: string, listed: Listed, number: RegExp | null) {
  const { text, source } = plainText(written);
  const cursor = cursorOn(text);
  const options = optionReader(text, listed, number);
  const entries: ListedOption[] = [];
  let [end, quoted] = [0, false];
  do {
    const position = options.lead(cursor);
    const option = options.take(cursor);
    if (option === null) break;
    if (typeof option === "string") return option;
    const entry: ListedOption = { place: option.place };
    if (number) {
      entry.text = cursor.take(number)?.[1];
      if (entry.text === undefined) break;
    } else if (listed.specify?.includes(option.place)) {
      const typed = cursor.take(TYPED_TEXT);
      // "C: cats, D" is ambiguous: D may be another option or part of the typed text.
      if (typed?.[3] && options.listsMore(typed[3])) return "ambiguous";
      const words = typed && (typed[1] ?? typed[2] ?? typed[3] ?? "");
      if (typed && words) {
        const start = typed.index + typed[0].lastIndexOf(words);
        entry.text = written.slice(source(start), source(start + words.length - 1) + 1);
      }
    }
    const misnumbered = position !== null && position !== entries.length + 1;
    if (misnumbered || entries.some(({ place }) => place === entry.place)) return "ambiguous";
    entries.push(entry);
    [end, quoted] = [cursor.at, option.quoted];
  } while (cursor.take(SEPARATOR) || (number && cursor.take(/ /y)));

  cursor.at = end;
  if (entries.length === 0 || !cursor.take(CLOSING)) return "no_answer";
  if (options.continuesAfter(text.slice(cursor.at), entries)) return "ambiguous";
  return { entries, quoted, rest: written.slice(source(cursor.at)).trim() };
}

function optionReader(text: string, { marks, labels }: Listed, number: RegExp | null) {
  const keys = labels.map(wordingKey);
  const lowered = text.toLowerCase();
  // A label such as "B" or "2" is not matched as text, since it could be another option's letter or number.
  const isMark = (key: string) => /^(?:[a-z]|-?\d+)$/.test(key);
  const present = keys.filter((key) => !isMark(key) && lowered.includes(key));
  const anyLabel = new RegExp(anyWording(present), "iuy");
  const numbered = marks.some((mark) => /^-?\d+$/.test(mark));
  const placeOfLabel = (label: string) => {
    const key = label.toLowerCase();
    return keys.indexOf(key) === keys.lastIndexOf(key) ? keys.indexOf(key) : -1;
  };

  return {
    /** Skips a bullet or a rank number ("2."), and returns the rank if there was one. */
    lead(cursor: Cursor): number | null {
      cursor.take(OPENING);
      const start = cursor.at;
      if (cursor.take(anyLabel) || number) {
        cursor.at = start;
        return null;
      }
      const position = cursor.take(POSITION)?.[1];
      return position === undefined ? null : Number(position);
    },

    take(cursor: Cursor): { place: number; quoted: boolean } | "ambiguous" | "off_scale" | null {
      // Try the options' texts before letters, so that "A woman" is never the letter A.
      const label = cursor.take(anyLabel)?.[0];
      if (label) return placeOfLabel(label) < 0 ? "ambiguous" : { place: placeOfLabel(label), quoted: true };
      cursor.take(OPTION_WORD);
      const mark = (cursor.take(LETTER) ?? (numbered ? cursor.take(NUMBER) : null))?.[0];
      if (mark === undefined) return null;
      const place = marks.indexOf(mark.toUpperCase());
      const afterMark = cursor.at;
      const joint = cursor.take(JOINT)?.[0] ?? "";
      const beside = cursor.take(anyLabel)?.[0];
      if (beside && place >= 0) {
        if (joint.includes("(")) cursor.take(/\)/y);
        return keys[place] === beside.toLowerCase() ? { place, quoted: true } : "ambiguous";
      }
      cursor.at = afterMark;
      // A letter that starts a sentence ("I think", "A fair point", "As for") is no option.
      const inSentence = /^ (?!and |because |since |(?:y|e|et|und|en|и) \p{Lu})\p{Ll}/u.test(
        text.slice(afterMark, afterMark + 10),
      );
      if (inSentence || (mark.length > 1 && mark !== mark.toUpperCase())) return null;
      if (place < 0) return "off_scale";
      return [-1, place].includes(keys.indexOf(mark.toLowerCase())) ? { place, quoted: false } : "ambiguous";
    },

    listsMore(words: string): boolean {
      const pieces = words.split(/, (?:and )?|、 ?| and /).slice(1);
      const opens = (piece: string) => marks.includes(/^[A-Z]+(?=$|[.:)]| \()/.exec(piece)?.[0] ?? "");
      return pieces.some((piece) => opens(piece) || keys.includes(wordingKey(piece)));
    },

    /** Whether the text after the list names a letter, another option or a share, and so may extend or retract it. */
    continuesAfter(rest: string, entries: ListedOption[]): boolean {
      if (number === SHARE) return /\d ?%/.test(rest);
      const letters = rest.match(/(?<![\p{L}\d'])(?![AI] (?!and |or |is )\p{Ll}|I')\p{Lu}{1,2}(?![\p{L}\d])/gu) ?? [];
      const others = present.filter((key) => !entries.some(({ place }) => keys[place] === key));
      return letters.some((letter) => marks.includes(letter)) || new RegExp(anyWording(others), "iu").test(rest);
    },
  };
}
