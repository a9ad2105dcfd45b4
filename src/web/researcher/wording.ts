import { entryOf } from "../../base/record.js";
import { inPlainText, questionOf, type Seen } from "../../coding/judge/question.js";
import { answerInWords } from "../../instrument/answer.js";
import type { Item } from "../../instrument/item.js";
import type { Answer } from "../../instrument/items/item-type.js";
import { withoutMarks } from "../../study/prose.js";
import type { Study } from "../../study/study.js";

const WORDS = new Map(
  Object.entries({
    superseded: "Another visit counts",
    impostor: "Not the ID's owner",
    repeated: "Another visit ended first",
    restarted: "Started anew",
    rated: "Answered",
    attention: "Attention check",
    manipulation: "Manipulation check",
    straight_lining: "Straight-lining",
    resumed: "Came back by panel ID",
    researcher: "Your decision",
  }),
);

/** The dashboard's label for a stored status, flag or state. */
export function wordFor(id: string): string {
  return WORDS.get(id) ?? id.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

export function duration(seconds: number | null): string {
  if (seconds === null) return "–";
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function moment(time: string | null): string {
  return time === null ? "–" : `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** An answer in words. A rating shows its number too, as in "5 · Agree". */
export function wholeAnswer(item: Item, answer: Answer | null): string {
  if (!answer) return "–";
  const [value, words] = [entryOf(answer, item.id), answerInWords(item, answer).join("; ")];
  return typeof value === "number" && words !== String(value) ? `${value} · ${words}` : words;
}

/** An item in plain text, as one respondent saw it. The returned `item` has that respondent's answer labels. */
export function asShown(study: Study, seen: Seen, id: string) {
  const { background, statement, options } = inPlainText(study, questionOf(study, seen, id));
  const item = withoutMarks(study, seen(id).item);
  return { item, story: background, text: statement, options: options.map(({ label }) => label) };
}

/** A label for the prompt and settings with which a model was asked. */
export function setupInWords(setup: {
  role: string;
  personas?: number;
  variant: string;
  temperature: number;
  images: number | boolean;
  asking?: string;
  language?: string;
}): string {
  const { role, variant, temperature, images, asking = "item" } = setup;
  const way = asking === "item" ? "" : ` · by ${asking}`;
  return `${setup.personas ? `${setup.personas} personas` : `role ${role}`} · ${variant} · temperature ${temperature}${images ? " · with pictures" : ""}${way}${setup.language ? ` · language ${setup.language}` : ""}`;
}
