import { EXPLANATION_KEY, explanationAround } from "../explanation.js";
import { plainText } from "../plain-text.js";
import { type Reading, unread } from "../reading.js";
import { declinesAnswer } from "../refusal.js";
import { ABSTENTION, ENTRY, HEDGE_ELSEWHERE } from "./cue-wording.js";
import { CONTEXT, type Cue, cueOf, isMultiplied, type Mention, standsAlone } from "./cues.js";
import { fieldText, type JsonField, jsonFields, withoutFields } from "./json-fields.js";

interface MentionFinder {
  /** Finds all possible answers in plain text, in order, except those that only repeat the question. */
  mentions(text: string): Mention[];
  absent: "no_rating" | "no_answer";
}

/** A number, letter or label that a reply offers as its answer. */
interface Statement extends Omit<Mention, "value" | "kind"> {
  value: Mention["value"] | "absent";
  cue: Cue;
}

export const ANSWER_KEY =
  /^(?:(?:final|my|likert|numeric|overall)[_ ]?)?(?:rating|score|answer|decision|choice|response)$/;

const HEDGE = "(?:maybe|perhaps|possibly|probably|even|rather|leaning(?: towards?| to)?|bordering on)";
const ALTERNATIVE = new RegExp(
  String.raw`^[ "')\],(.]{0,3}(?:</\w+> ?)?(?:(?:or|to|and|through|vs\.?|${HEDGE}|${HEDGE_ELSEWHERE}|[-–—~/,、&|]) ?){1,3}(?:(?:an?|option) )?(?:<\w+>)?["'([]?$`,
  "i",
);
const SECOND_ANSWER = new RegExp(
  String.raw`^[^\n.]{0,80}(?:\b(?:and|but|or|otherwise|${HEDGE})|[;,]) (?:(?:only|an?|option) ){0,2}$`,
  "i",
);

/** Reads the one answer that a reply states. Every statement must agree, unless the model says which is final. */
export function readStatedAnswer(visible: string, form: MentionFinder): Reading {
  const fields = jsonFields(visible);
  const statements = [
    ...fields
      .filter(({ key }) => ANSWER_KEY.test(key) || key === "label")
      .flatMap((field) => fieldStatements(field, form)),
    ...proseStatements(withoutFields(visible, fields), form),
  ].sort((a, b) => a.start - b.start);
  const effective = effectiveStatements(statements);
  const given = effective.find(({ cue }) => cue !== "doubt");
  const explained = fields.find(({ key }) => EXPLANATION_KEY.test(key));
  const explanation = explained ? fieldText(explained) : undefined;

  if (given && effective.some(({ value }) => value !== given.value)) return unread("ambiguous", explanation ?? visible);
  if (!given || given.value === "absent") {
    return unread(declinesAnswer(visible) ? "refusal" : form.absent, explanation ?? visible);
  }
  if (typeof given.value === "string") return unread(given.value, explanation ?? visible);
  const inJson = fields.some(({ start, end }) => start <= given.start && given.start < end);
  return {
    value: given.value,
    explanation: explanation ?? explanationAround(inJson ? outsideBraces(visible) : visible, inJson ? null : given),
    at: given.start,
  };
}

function outsideBraces(text: string) {
  const rest = text.slice(0, text.indexOf("{")) + text.slice(text.lastIndexOf("}") + 1 || text.length);
  return rest.replace(/```\w*/g, "");
}

function effectiveStatements(statements: Statement[]): Statement[] {
  const firm = statements.some(({ cue }) => cue !== "stance" && cue !== "doubt");
  const counted = firm ? statements.filter(({ cue }) => cue !== "stance") : statements;
  const finals = counted.filter(({ cue }) => cue === "final");
  const final = finals[0];
  // A "final" answer overrides what came before. All statements from the first "final" one on must still agree.
  if (final) {
    const agreeing = counted.every(({ value }) => value === final.value);
    return agreeing ? counted : counted.slice(counted.indexOf(final));
  }
  const firstAnswer = counted.findIndex(({ cue }) => cue !== "doubt");
  return counted.slice(Math.max(0, firstAnswer));
}

function fieldStatements(field: JsonField, form: MentionFinder): Statement[] {
  const found = field.complete ? proseStatements(field.raw, form) : [];
  // A sentence under "answer" or "response" may be the explanation of a rating given beside it.
  if (found.length === 0 && field.key !== "label" && !(/answer|response/.test(field.key) && field.raw.includes(" "))) {
    return [{ start: field.at, end: field.end, value: "absent", cue: "field" }];
  }
  return found.map((statement) => ({ ...statement, start: field.at + statement.start, end: field.at + statement.end }));
}

function proseStatements(prose: string, form: MentionFinder): Statement[] {
  const { text, source } = plainText(prose);
  const mentions = form.mentions(text);
  const outlined = outline(text, mentions);
  const statements: Statement[] = [];
  mentions.forEach((mention, index) => {
    const end = source(mention.end - 1) + 1;
    const emphasised = /[*_]/.test(prose.charAt(end));
    const next = mentions[index + 1];
    const rival = next !== undefined && isRival(text, mention, next);
    // Judge "4 or 5" as a whole, so that it counts as an ambiguous answer.
    const cue = cueOf(text, { ...mention, emphasised }) ?? (rival ? cueOf(text, { ...mention, end: next.end }) : null);
    if (!cue) return;
    const value = rival || isMultiplied(text, mention) ? "ambiguous" : mention.value;
    statements.push({
      start: source(mention.start),
      end,
      value,
      cue: cue === "line" && outlined.has(mention) ? "doubt" : cue,
    });
  });
  for (const { index, 0: heading } of text.matchAll(ABSTENTION)) {
    if (mentions.length > 0 && form.mentions(heading).length > 0) continue;
    statements.push({ start: source(index), end: source(index), value: "absent", cue: "field" });
  }
  return statements;
}

/** The possible answers that start lines or list entries, if they differ: the reply is reviewing the options. */
function outline(text: string, mentions: Mention[]): Set<Mention> {
  const heads = mentions.filter(({ start, end, kind }) => {
    const before = (start > CONTEXT ? "…" : "") + text.slice(Math.max(0, start - CONTEXT), start);
    const headed = ENTRY.test(before) || (kind === "pair" && before.endsWith(": "));
    return headed && !/^ (?!(?:or|to|if)\b)\p{Ll}/u.test(text.slice(end, end + 4));
  });
  return new Set(heads.some(({ value }) => value !== heads[0]?.value) ? heads : []);
}

/** Whether `next` is a competing answer: "4 or 5", "6 for honesty and 3 for care". */
function isRival(text: string, mention: Mention, next: Mention) {
  if (next.value === mention.value || next.start - mention.end > CONTEXT) return false;
  const between = text.slice(mention.end, next.start);
  const after = text.slice(next.end, next.end + CONTEXT);
  if (ALTERNATIVE.test(between))
    return standsAlone(after) || isMultiplied(text, next) || !/^ [-–—] $|^[,.(] ?$/.test(between);
  if (/^ for [^\n]{1,30}\. for [^\n.]{1,30}[,:] (?:an? )?$/i.test(between)) return true;
  if (between === " " && next.kind === "words") return true;
  if (/^[.)]? $/.test(between)) return standsAlone(after);
  return (
    next.kind !== "words" &&
    SECOND_ANSWER.test(between) &&
    standsAlone(after) &&
    !/\b(?:not|where|scale|between)\b/i.test(between)
  );
}
