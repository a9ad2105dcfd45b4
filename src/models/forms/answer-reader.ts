import type { Reader, ReplyReading, ReplyToRead } from "../calls/call.js";
import {
  parseChoice,
  parseNumber,
  parseRating,
  parseText,
  READER_VERSION,
  type Reading,
  scaleDistribution,
  splitReasoning,
} from "../reading/index.js";
import { NUMERAL } from "../reading/numerals.js";
import { type AnswerForm, answerFormSchema, shownAnswers } from "./answer-form.js";

const ORDERS = { before: "reason-first", after: "decide-first", thinking: "decision-only" } as const;
const NUMBER_FIRST = new RegExp(`^(?:${NUMERAL})`, "iu");
/** An answer this near the start, with this much explanation after it, was complete when its reply was cut off. */
const OPENING_CHARACTERS = 40;
const FOLLOWING_CHARACTERS = 20;

/** Reads the replies to a questionnaire's items. A change to the rules here needs a new READER_VERSION too. */
export const answerReader: Reader = {
  name: "answer",
  version: READER_VERSION,
  read: (form, reply) => readAnswer(answerFormSchema.parse(form), reply),
};

function parse(form: AnswerForm, text: string): Reading<number | string> {
  switch (form.type) {
    case "likert": {
      const reading = parseRating(text, form);
      // A number means nothing where the prompt showed none, since the model may count from either end.
      const labelled =
        reading.value === null ||
        form.numbered ||
        namesLabel(text, reading.at, form.labels[reading.value - form.min] ?? "");
      return labelled ? reading : { value: null, reason: "off_scale", explanation: reading.explanation };
    }
    case "choice": {
      const { options, headings, explanation } = form;
      const layout = headings && {
        decisionHeading: headings.decision,
        reasoningHeading: headings.reasoning,
        order: ORDERS[explanation],
      };
      return parseChoice(text, { options, layout });
    }
    case "number":
      return parseNumber(text, form);
    case "text":
      return parseText(text);
  }
}

function namesLabel(text: string, at: number, label: string): boolean {
  const [line = ""] = text.slice(at).split("\n", 1);
  return (
    !NUMBER_FIRST.test(line) ||
    line
      .slice(0, label.length + 12)
      .toLowerCase()
      .includes(label.toLowerCase())
  );
}

function readAnswer(form: AnswerForm, reply: ReplyToRead): ReplyReading {
  const reading = parse(form, reply.text);
  const trace =
    form.explanation === "thinking" ? reply.reasoning?.trim() || splitReasoning(reply.text).reasoning : null;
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
  if (reply.finish === "cut_off" && !answeredBeforeCut(form, reply.text, reading)) return unrated("cut_off", null);
  if (form.explanation === "thinking" && trace === null) return unrated("unreadable", "missing_reasoning");

  const points = form.type === "likert" && form.numbered ? shownAnswers(form) : null;
  const distribution = points && reply.logprobs && scaleDistribution(reply.logprobs, reading.at, points, reply.text);
  return { state: "rated", value: String(reading.value), reason: null, explanation, distribution };
}

/** A "1" at the cut may be the start of "10", and a number amid unfinished reasons need not be the conclusion. */
function answeredBeforeCut(form: AnswerForm, text: string, { at, explanation }: { at: number; explanation: string }) {
  if (form.type === "text" || form.explanation !== "after") return false;
  const start = text.lastIndexOf(splitReasoning(text).answer.slice(0, OPENING_CHARACTERS), at);
  return at - start <= OPENING_CHARACTERS && Math.min(explanation.length, text.length - at) >= FOLLOWING_CHARACTERS;
}
