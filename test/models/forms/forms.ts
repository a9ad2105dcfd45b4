import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Item } from "../../../src/instrument/item.js";
import { answerForm, answerOf } from "../../../src/models/forms/answer-form.js";
import { answerReader } from "../../../src/models/forms/answer-reader.js";
import { loadStudy } from "../../../src/study/load.js";
import { promptVariants, type Variant } from "../../../src/study/prompt-variants.js";
import { SMALL_STUDY } from "../../support/study.js";

const options = (...labels: string[]) => labels.map((label) => ({ id: label.split(",")[0]!.toLowerCase(), label }));
const other = { id: "other", label: "Other", specify: true };
const nonAnswers = [
  { id: "unknown", label: "Don't know" },
  { id: "declined", label: "I prefer not to say" },
];

const ITEMS = [
  { id: "trust", text: "{name} is right.", scale: "agreement", nonAnswers },
  { id: "warm", text: "{name} is", scale: "falling", ends: ["Cold", "Warm"] },
  { id: "pet", type: "choice", text: "Which pet?", options: [...options("Cat", "Dog"), other], nonAnswers },
  { id: "drink", type: "choice", text: "Which drink?", options: options("Tea", "Coffee", "Water") },
  {
    id: "town",
    type: "choice",
    text: "Which town?",
    options: Array.from({ length: 30 }, (_, index) => ({ id: `t${index}`, label: `Town ${index}` })),
  },
  {
    id: "news",
    type: "multiple",
    text: "Where do you get news?",
    options: [...options("Radio", "Papers, printed", "Friends"), other, { id: "none", label: "None", exclusive: true }],
    min: 2,
    max: 3,
  },
  { id: "goals", type: "ranking", text: "Rank these.", options: options("Pay", "Time", "Safety") },
  { id: "risk", type: "slider", text: "How risky?", step: 5, ends: ["Safe", "Deadly"], nonAnswers },
  { id: "age", type: "number", text: "How old is {name}?", min: 0, integer: true },
  { id: "why", type: "text", text: "Why?", minLength: 12, nonAnswers },
];

export const SPANISH = { rating: "Puntuación", answer: "Respuesta", explanation: "Explicación", question: "P" };

/** A study with every kind of item. */
export function everyForm(models: object = {}) {
  const definition = {
    ...SMALL_STUDY,
    scales: {
      agreement: { min: 1, max: 5, labels: ["Never", "Rarely", "Sometimes", "Often", "Always"] },
      falling: { min: 1, max: 3, ends: ["Low", "High"], descending: true },
    },
    sections: [{ id: "all", pages: [{ id: "all", text: "A story.", groups: [{ items: ITEMS }] }] }],
    scores: [],
    models,
  };
  const folder = mkdtempSync(join(tmpdir(), "twinpanel-"));
  writeFileSync(join(folder, "study.yaml"), JSON.stringify(definition));
  return loadStudy(folder).finally(() => rmSync(folder, { recursive: true }));
}

export const study = await everyForm();
export const items = [...study.questionnaires[0]!.items.values()].map(({ item }) => item);
export const itemNamed = (id: string) => items.find((item) => item.id === id)!;
export const usual = promptVariants(study.definition.models)[0]!;

/** Through JSON, as the store keeps a form. */
export function read(form: unknown, text: string, finish: "finished" | "cut_off" = "finished") {
  return answerReader.read(JSON.parse(JSON.stringify(form)), { text, reasoning: null, finish, logprobs: null });
}

/** The answer that a reply gives, or why it gives none. */
export function answerIn(item: Item, text: string, changes: Partial<Variant> = {}) {
  const variant = { ...usual, ...changes };
  const { value, reason } = read(answerForm(item, variant), text);
  return value === null ? reason : answerOf(item, variant.scale, value);
}
