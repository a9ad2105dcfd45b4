import { type RemedyWords, wordRemedies } from "../base/remedy.js";

const FLAGS: RemedyWords = {
  again: "run the same command again",
  patience: "--patience",
  constrained: "--constrained",
  noPilot: "--no-pilot",
  maxTokens: "--max-tokens",
  reasoningTokens: "--reasoning-tokens",
  acceptModelChange: "--accept-model-change",
  deployment: "--deployment LABEL",
  retryFailed: "--retry-failed",
  images: "--images",
  asking: (way) => `--asking ${way}`,
  variant: (id) => `--variant ${id}`,
  personas: "--personas FILE",
  records: "--from FILE",
  weightColumn: "--weight",
  traitColumns: "--columns",
  confirmConsent: "--confirm-consent",
  writers: "--of",
  baseUrl: "--base-url http://HOST:PORT/v1, or baseUrl in the models file",
  embedderPrice: "--embedder-price",
  override: (question) => `--override ${question}`,
  restore: (question) => `--restore ${question}`,
  status: "npx twinpanel status",
  run: "twinpanel run",
  protocol: "twinpanel protocol",
  collect: "twinpanel serve or twinpanel import",
  draw: "twinpanel coders draw",
  readBatch: '"twinpanel batch read"',
  cancelBatch: (study) => `"twinpanel batch cancel ${study}"`,
  decide:
    "run its init command again, adding --decide ID=OPTION or --accept (the head of study.yaml lists the options)",
};

/** Replaces a message's placeholders, such as ‹maxTokens›, with command-line flags and commands. */
export function inFlags(message: string) {
  return wordRemedies(message, FLAGS);
}
