/** The built-in words of a prompt. They are part of each call's identity: an edit makes researchers' stored calls new. */
import type { Variant } from "../../study/prompt-variants.js";
import { type AnswerForm, optionLetter, shownAnswers } from "./answer-form.js";

export const INSTRUCTIONS: Record<AnswerForm["type"], string> = {
  likert: "Rate the statement below on this scale:",
  choice: "Answer the question below by choosing one of these options:",
  number: "Answer the question below with one number.",
  text: "Answer the question below in your own words.",
};

export const WEIGH_PICTURES = "Take the attached pictures into account as well as the text.";

export function optionsText(form: AnswerForm): string {
  switch (form.type) {
    case "likert":
      if (!form.numbered) return form.labels.join("\n");
      return form.labels.map((label, index) => `${form.min + index}${label && ` = ${label}`}`).join("\n");
    case "choice":
      return form.options.map((label, index) => `${optionLetter(index)}. ${label}`).join("\n");
    default:
      return "";
  }
}

function answerText(form: AnswerForm): string {
  switch (form.type) {
    case "likert":
      return form.numbered ? `one whole number from ${form.min} to ${form.max}` : "one of the labels, word for word";
    case "choice":
      return "the letter of one option, and nothing else";
    case "number": {
      const limits = [
        form.min !== undefined && `at least ${form.min}`,
        form.max !== undefined && `at most ${form.max}`,
      ];
      return [form.integer ? "one whole number" : "one number", ...limits].filter(Boolean).join(", ");
    }
    case "text":
      return "your answer";
  }
}

/** The reply's fields in order, as pairs of name and content. */
function replyFields<T>(form: AnswerForm, answer: T, explanation: T): [string, T][] {
  const headings = form.type === "choice" ? form.headings : undefined;
  const first: [string, T] = [headings?.decision ?? (form.type === "likert" ? "Rating" : "Answer"), answer];
  const second: [string, T] = [headings?.reasoning ?? "Explanation", explanation];
  return { after: [first, second], before: [second, first], thinking: [first] }[form.explanation];
}

/** A reply with these contents, laid out as the prompt asks. */
export function laidOut(form: AnswerForm, format: Variant["format"], answer: string, explanation: string): string {
  const fields = replyFields(form, answer, explanation);
  if (format !== "json") return fields.map(([name, content]) => `${name}: ${content}`).join("\n");
  return `{${fields.map(([name, content]) => `"${name.toLowerCase()}": ${JSON.stringify(content)}`).join(", ")}}`;
}

export function layoutText(form: AnswerForm, format: Variant["format"]): string {
  const reasons = format === "headings" ? "your reasoning" : "your reasons, in one to three sentences";
  const opening = format === "json" ? "Reply with only this JSON object:" : "Reply in exactly this layout:";
  return `${opening}\n${laidOut(form, format, `[${answerText(form)}]`, `[${reasons}]`)}`;
}

/** The JSON Schema to which a constrained reply is held. */
export function replySchema(form: AnswerForm): Record<string, unknown> {
  const allowed = shownAnswers(form);
  const fields = replyFields<object>(form, { type: "string", ...(allowed && { enum: allowed }) }, { type: "string" });
  return { type: "object", properties: Object.fromEntries(fields.map(([name, field]) => [name.toLowerCase(), field])) };
}
