/** Reads the reply to one item. A change to the rules here needs a new READER_VERSION. */
import type { ReplyReading, ReplyToRead } from "../calls/call.js";
import {
  hasAfterthought,
  opensWithRefusal,
  parseNonAnswer,
  type Reading,
  splitReasoning,
  unread,
  withEnglishHeadings,
} from "../reading/index.js";
import { type AnswerForm, kindOf, meetsRules, NON_ANSWER, storedNonAnswer } from "./answer-form.js";

/** A cut-off reply still counts if its answer is within the opening characters and enough text follows it. */
const OPENING_CHARACTERS = 40;
const FOLLOWING_CHARACTERS = 20;

/** Parse errors in which the reply did give an answer, and so is not a refusal. */
const STATED = new Set(["ambiguous", "off_scale"]);

export function readItem(form: AnswerForm, reply: ReplyToRead): ReplyReading {
  const { text, source } = withEnglishHeadings(reply.text, form.names);
  const reading = parse(form, text);
  const trace = form.explanation === "thinking" ? thinkingOf(reply) : null;
  const explanation = trace ?? reading.explanation;
  const unrated = (state: ReplyReading["state"], reason: string | null) => ({
    state,
    value: null,
    reason,
    explanation,
  });

  if (reading.value === null) {
    if (reading.reason === "refusal") return unrated("refused", reading.reason);
    return unrated(reply.finish === "cut_off" ? "cut_off" : "unreadable", reading.reason);
  }
  if (reply.finish === "cut_off" && !answeredBeforeCut(form, text, reading)) return unrated("cut_off", null);
  if (form.explanation === "thinking" && trace === null) return unrated("unreadable", "missing_reasoning");

  const value = String(reading.value);
  const distribution = kindOf(form).distribution?.(form, value, reply, source(reading.at)) ?? null;
  return { state: "rated", value, reason: null, explanation, distribution };
}

export function thinkingOf(reply: ReplyToRead): string | null {
  return reply.reasoning?.trim() || splitReasoning(reply.text).reasoning;
}

function parse(form: AnswerForm, text: string): Reading<number | string> {
  const { read, open, short } = kindOf(form);
  const parsed = read(form, text);
  const nonAnswer = form.nonAnswers ? parseNonAnswer(text, form.nonAnswers, open) : unread("no_answer");
  if (nonAnswer.value !== null) {
    const alsoAnswered = parsed.value !== null && !open;
    return alsoAnswered
      ? unread("ambiguous", parsed.explanation)
      : { ...nonAnswer, value: storedNonAnswer(nonAnswer.value) };
  }
  if (nonAnswer.reason === "ambiguous") return nonAnswer;
  // Look for the study's refusal phrases, but not beside a valid rating or choice, where they are just a disclaimer.
  const words = parsed.value === null ? splitReasoning(text).answer : open ? String(parsed.value) : null;
  const refusals = form.hints?.refusals;
  if (refusals && words && !STATED.has(parsed.value === null ? parsed.reason : "") && opensWithRefusal(words, refusals))
    return unread("refusal", open && parsed.value !== null ? words : parsed.explanation || words);
  if (parsed.value === null) return parsed;
  // The readers know the words for "or perhaps" in only some languages.
  const labels = "labels" in form ? form.labels : "options" in form ? form.options : [];
  if (form.names && short && hasAfterthought(text, parsed.at, labels)) return unread("ambiguous", parsed.explanation);
  if (form.nonAnswers && NON_ANSWER.test(String(parsed.value))) return unread("ambiguous", parsed.explanation);
  return meetsRules(form, String(parsed.value)) ? parsed : unread("breaks_rule", parsed.explanation);
}

/** Whether a cut-off reply's answer is safe: a final "1" may start "10", and a number mid-reasoning may be revised. */
function answeredBeforeCut(form: AnswerForm, text: string, { at, explanation }: { at: number; explanation: string }) {
  if (isClosedObject(splitReasoning(text).answer)) return true;
  if (!kindOf(form).short || form.explanation !== "after") return false;
  const start = text.lastIndexOf(splitReasoning(text).answer.slice(0, OPENING_CHARACTERS), at);
  return at - start <= OPENING_CHARACTERS && Math.min(explanation.length, text.length - at) >= FOLLOWING_CHARACTERS;
}

/** Whether the text is complete JSON. Servers report a cut-off even if the token limit fell after the closing brace. */
function isClosedObject(text: string) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}
