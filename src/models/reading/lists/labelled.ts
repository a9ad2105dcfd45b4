/** How to split a reply to many questions by their labels: "Q3 Answer: 5", "Q3: 5" or {"q3 answer": "5"}. */
import { type HeadingNames, spellings } from "../headings.js";
import { alternatives, DIRECTION_MARKS, plainText } from "../plain-text.js";
import { type Reading, unread } from "../reading.js";
import { readVisible } from "../reasoning.js";
import { declinesAnswer } from "../refusal.js";
import { unescaped } from "../statements/json-fields.js";

interface Labels {
  prefix: string;
  count: number;
  names?: HeadingNames;
  /** Further headings of an answer, such as the translation of "Rating". */
  headings: string[];
  /** The reply was cut off, so its last field may be incomplete. */
  cut: boolean;
}

export interface LabelledPart {
  /** More than one where the question was answered again. */
  answers: string[];
  /** The text follows only a label ("Q3: …"), without "Answer", so it may just repeat the question. */
  bare: boolean;
  explanation: string;
}

interface Field {
  /** The question's number, from 1. */
  number: number;
  /** Null for text right after "Q3:", which may be the answer or the repeated question. */
  role: "answer" | "explanation" | null;
  text: string;
  /** The field is known to be complete: another field, or the end of its JSON value, follows. */
  closed: boolean;
}

/** Splits a reply to many questions by their labels ("Q3"), whatever their order in the reply. */
export function parseLabelled(reply: string, labels: Labels): Reading<LabelledPart[]> {
  return readVisible(reply, (visible) => {
    const words = wordsOf(labels);
    const keyed = keyedFields(visible, words);
    const fields = keyed.length > 0 ? keyed : headedFields(visible, words, labels.cut);
    if (fields.length === 0) return unread(declinesAnswer(visible) ? "refusal" : "no_answer", visible);
    const parts = Array.from({ length: labels.count }, () => ({ answer: [], explanation: [], bare: [] }) as Said);
    for (const { number, role, text, closed } of fields) {
      if (text !== "" && (closed || !labels.cut || role === "explanation"))
        parts[number - 1]?.[role ?? "bare"].push(text);
    }
    const value = parts.map(({ answer, explanation, bare }) => ({
      answers: [...new Set(answer.length > 0 ? answer : bare)],
      bare: answer.length === 0,
      explanation: explanation.join("\n\n"),
    }));
    return { value, explanation: "", at: 0 };
  });
}

type Said = Record<"answer" | "explanation" | "bare", string[]>;

function wordsOf({ prefix, names, headings }: Labels) {
  const any = (...all: (string | undefined)[]) => alternatives(all.flatMap((name) => (name ? spellings(name) : [])));
  const answer = any(names?.answer, ...headings, "answer", "final answer", "rating");
  const explanation = any(names?.explanation, "explanation", "reason", "reasons", "reasoning");
  return {
    label: String.raw`${any(prefix, "q", "question")}[ _]?(?<number>\p{Nd}{1,5})(?!\p{Nd})`,
    name: `(?:(?<answer>${answer})|(?<explanation>${explanation}))`,
  };
}
type Words = ReturnType<typeof wordsOf>;

function roleOf(groups: Record<string, string | undefined>): Field["role"] {
  return groups.answer ? "answer" : groups.explanation ? "explanation" : null;
}

/** A label's number, in whichever script's digits it is written. */
function numberOf(groups?: Record<string, string | undefined>) {
  return groups?.number === undefined ? undefined : Number(plainText(groups.number).text);
}

const JSON_PAIR =
  /"(?<key>[^"\\\n]{1,70})"\s{0,9}:\s{0,9}(?:"(?<string>[^"\\]*(?:\\[\s\S][^"\\]*)*)(?<quote>")?|(?<other>\[[^[\]{}]*\]|\{(?:\s*"[^"\n]*"\s*:\s*[\d.]+,?){2,}\s*\}|[^\s{["][^,}\n]*))?/g;

function keyedFields(visible: string, { label, name }: Words): Field[] {
  if (!/\{\s*"/.test(visible)) return [];
  const key = new RegExp(`^(?:${label})?[ _-]?${name}?$`, "iu");
  const fields: Field[] = [];
  let inside = 0;
  for (const { index, 0: whole, groups: pair = {} } of visible.matchAll(JSON_PAIR)) {
    const groups = key.exec(pair.key ?? "")?.groups;
    const opens = pair.string === undefined && pair.other === undefined;
    if (opens) inside = numberOf(groups) ?? 0;
    const end = index + whole.length;
    const number = numberOf(groups) ?? inside;
    if (/^\s*\}/.test(visible.slice(end, end + 40))) inside = 0;
    if (opens || !groups || number === 0) continue;
    const closed = pair.string === undefined ? end < visible.length : pair.quote !== undefined;
    const other = pair.other?.trim().replace(/^null$|^[[{]|[\]}]$/g, "");
    const text = other ?? unescaped(pair.string ?? "");
    // A string without its closing quote is unfinished, however the reply ended.
    if (closed || roleOf(groups) === "explanation")
      fields.push({ number, role: roleOf(groups) ?? "answer", text, closed });
  }
  return fields;
}

function headedFields(visible: string, { label, name }: Words, cut: boolean): Field[] {
  const marks = `[*_${DIRECTION_MARKS}]{0,3}`;
  const colon = String.raw`${marks}[ \u00a0]?[:：=](?:[*_]{1,3}(?=\s|$))?`;
  const heading = new RegExp(
    String.raw`(?:^(?: {9,})?[ #>*_•|${DIRECTION_MARKS}-]{0,8}|(?<=[,;|] )${marks}(?=[^\n:]{2,30}:))(?=\p{L})(?:${label}${marks}(?:[ .:–—-]{0,3}${marks}(?=\p{L}[\p{L}\p{M}])|(?<bare>${colon}|[.)|]${marks}| [|–—-] ))?)?(?:${name}${colon})?`,
    "gimu",
  );
  const unfenced = visible.replace(/^```\w*$/gm, "");
  // Remove a label that was cut off midway. It still shows that the field before it is complete.
  const text = cut
    ? unfenced.replace(new RegExp(String.raw`\n[ #*]{0,8}${label}[ *\p{L}]{0,30}$`, "iu"), "")
    : unfenced;
  const headings = [...text.matchAll(heading)].filter(({ index, 0: whole, groups = {} }) => {
    const endsLine = /^ *\r?\n/.test(text.slice(index + whole.length, index + whole.length + 9));
    const punctuated = endsLine || groups.bare !== undefined || /[.:–—-]/.test(whole);
    return roleOf(groups) !== null || (groups.number !== undefined && punctuated);
  });
  const fields: Field[] = [];
  let [number, seen] = [0, new Set<Field["role"]>()];
  headings.forEach(({ index, 0: whole, groups = {} }, place) => {
    const role = roleOf(groups);
    if (groups.number) [number, seen] = [numberOf(groups) ?? 0, new Set()];
    // A second "Answer:" under one label belongs to a question whose label is missing, so it is ignored.
    else if (seen.has(role) && !/final/i.test(whole)) number = 0;
    seen.add(role);
    const next = headings[place + 1];
    const words = text.slice(index + whole.length, next?.index).replace(/[\s,;|]{1,9}$/, "");
    if (number > 0) fields.push({ number, role, text: words.trim(), closed: next !== undefined || text !== unfenced });
  });
  return fields;
}
