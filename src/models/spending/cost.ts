import { sumOf } from "../../base/sum-of.js";
import type { Call } from "../calls/call.js";
import { imagesOf, type Reply } from "../providers/provider.js";

/** Providers count from about 250 to 1,600 tokens for a picture of ordinary size. */
export const TOKENS_PER_PICTURE = 1600;
const TOKENS_AROUND_MESSAGES = 12;
export const CHARACTERS_PER_TOKEN = 4;
/** Stands for the tokens that open and close the two messages of an earlier turn. */
const TURN_MARKS = " ".repeat(TOKENS_AROUND_MESSAGES * CHARACTERS_PER_TOKEN);

/** All that a request's cost depends on. */
export interface RequestSize {
  textBytes: number;
  /** Their digests. */
  pictures: string[];
  /** The most output tokens allowed. */
  allowance: number;
}

export function sizeOf(call: Call): RequestSize {
  const { constraint } = call.prompt;
  // A provider that enforces a schema puts it into the prompt.
  const schema = constraint && call.settings.constrained ? JSON.stringify(constraint) : "";
  const pictures = imagesOf(call.prompt).map((image) => image.digest);
  return { ...sizeOfTexts([...textsOf(call.prompt), schema]), pictures, allowance: tokenCap(call) };
}

function textsOf({ system, earlier = [], user }: Call["prompt"]): string[] {
  return [system ?? "", ...earlier.flatMap(({ user, reply }) => [user, reply, TURN_MARKS]), user];
}

export function sizeOfTexts(texts: string[]): RequestSize {
  return { textBytes: sumOf(texts, (text) => Buffer.byteLength(text)), pictures: [], allowance: 0 };
}

/** English takes about four bytes a token. No tokenizer is loaded, since each model has its own. */
export function textTokens({ textBytes }: RequestSize, bytesPerToken = 4): number {
  return Math.ceil(textBytes / bytesPerToken) + TOKENS_AROUND_MESSAGES;
}

export function promptTokens(prompt: Call["prompt"]): number {
  return textTokens(sizeOfTexts(textsOf(prompt))) + imagesOf(prompt).length * TOKENS_PER_PICTURE;
}

export function tokenCap({ settings }: Call): number {
  return settings.maxTokens + (settings.reasoningTokens ?? 0);
}

/** A count or a charge that no call can have is unknown. It must neither refund the budget nor fail the write. */
export function credible({ inputTokens, outputTokens, costUsd }: Reply["usage"]): Reply["usage"] {
  const count = (tokens: number | null) => (tokens !== null && tokens >= 0 && tokens < 1e9 ? Math.round(tokens) : null);
  const charged = costUsd !== null && costUsd >= 0 && costUsd < 1e6;
  return { inputTokens: count(inputTokens), outputTokens: count(outputTokens), costUsd: charged ? costUsd : null };
}

/** An unknown cost is never shown as nothing, and neither is a small one. */
export function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
