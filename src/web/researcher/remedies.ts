import { type RemedyWords, wordRemedies } from "../../base/remedy.js";

/** The labels of the job form's fields, shared by the form and by error messages that name a field. */
export const FIELD_LABELS = {
  patience: "Seconds to keep trying",
  maxTokens: "Longest reply, in tokens",
  reasoningTokens: "Tokens to think with",
  deployment: "Label for a fresh start",
  constrained: "Enforce the reply's layout",
  noPilot: "Go on even if the first replies are unreadable",
  retryFailed: "Send failed calls again",
  acceptModelChange: "Accept a model that its server now calls by another name",
  images: "Send the pictures with the text",
  asking: "Ask",
  confirmConsent: "I confirm that imported participants agreed to twins",
  writers: "Explanations by",
  weightColumn: "Column of weights",
  traitColumns: "Columns to take",
};

export const ASKING_LABELS = {
  item: "Each item by itself",
  conversation: "In one conversation",
  questionnaire: "The whole questionnaire at once",
};

const quoted = (label: string) => `“${label}”`;
const further = (name: keyof typeof FIELD_LABELS) => `${quoted(FIELD_LABELS[name])} (under More options)`;

const WORDS: RemedyWords = {
  again: "press “Go on” on the job's page",
  patience: further("patience"),
  constrained: further("constrained"),
  noPilot: further("noPilot"),
  maxTokens: further("maxTokens"),
  reasoningTokens: further("reasoningTokens"),
  acceptModelChange: further("acceptModelChange"),
  deployment: further("deployment"),
  retryFailed: further("retryFailed"),
  images: quoted(FIELD_LABELS.images),
  asking: (way) => quoted(Object.entries(ASKING_LABELS).find(([id]) => id === way)?.[1] ?? FIELD_LABELS.asking),
  variant: (id) => `the prompt variant ${quoted(id)}`,
  personas: "personas from the Personas page",
  records: "“Draw from real records”",
  weightColumn: quoted(FIELD_LABELS.weightColumn),
  traitColumns: quoted(FIELD_LABELS.traitColumns),
  confirmConsent: quoted(FIELD_LABELS.confirmConsent),
  writers: quoted(FIELD_LABELS.writers),
  baseUrl: "it as baseUrl in the models file",
  embedderPrice: "--embedder-price, in a terminal",
  override: "“Override” on the Protocol page",
  restore: "“Go back to the rule” on the Protocol page",
  status: "the Runs page",
  run: "the Runs page",
  protocol: "the Protocol page",
  collect: "the link on the Recruiting page, or the Import page",
  draw: "the page “Coding by people”",
  readBatch: '"twinpanel batch read" in a terminal',
  cancelBatch: (study) => `"twinpanel batch cancel ${study}" there`,
  decide: "convert it again under “New study”, which asks you, or with “twinpanel init --decide” in a terminal",
};

export function withRemedies(message: string): string {
  return wordRemedies(message, WORDS);
}
