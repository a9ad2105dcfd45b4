import { type MockRequest, startMock } from "../providers/mock-servers.js";
import { rating } from "../running.js";

/** Dollars per million tokens. */
export const PRICE = { input: 100, output: 400 };
export const usdOf = (input: number, output: number) => (input * PRICE.input + output * PRICE.output) / 1e6;

export interface Tokens {
  input: number;
  answer: number;
  thinking: number;
}

/** Each provider's way of reporting usage, after its own documentation. */
export const REPORTING = {
  OpenAI: { provider: "openai" },
  Anthropic: { provider: "anthropic" },
  "Gemini, with thoughts counted apart": { provider: "gemini", reply: () => ({ reasoning: "Hmm." }) },
  "a priced Ollama server": { provider: "ollama" },
  "xAI, with reasoning in the total alone": {
    provider: "compatible",
    reply: ({ answer }: Tokens) => ({ usage: { completion_tokens: answer } }),
  },
  OpenRouter: { provider: "openrouter", reply: (_: Tokens, usd: number) => ({ costUsd: usd }) },
  "OpenRouter, on one's own key": {
    provider: "openrouter",
    reply: (_: Tokens, usd: number) => ({
      usage: { cost: 0, is_byok: true, cost_details: { upstream_inference_cost: usd } },
    }),
  },
} as const;

export interface Terms {
  /** Tokens for each picture. */
  picture?: number;
  thinking?: number;
  /** What is charged as a multiple of the list price. */
  markup?: number;
  text?(request: MockRequest): string;
}

/** A provider that counts three bytes as a token and keeps its own bill, with a line for each request that it answered. */
export async function startBilling(way: keyof typeof REPORTING = "OpenAI", terms: Terms = {}) {
  const { picture = 800, thinking = 100, markup = 1, text = () => rating(4) } = terms;
  const reporting = REPORTING[way];
  const lines: number[] = [];
  const count = (words: string) => Math.ceil(Buffer.byteLength(words) / 3);
  const mock = await startMock(reporting.provider, (request) => {
    // A PNG file's signature, in base64.
    const pictures = JSON.stringify(request.body).split("iVBORw0KGgo").length - 1;
    const input = count((request.system ?? "") + request.user) + pictures * picture;
    const tokens = { input, answer: 20 + (request.index % 7), thinking };
    const usd = markup * usdOf(input, tokens.answer + thinking);
    lines.push(usd);
    const own = "reply" in reporting ? reporting.reply(tokens, usd) : {};
    return { text: text(request), inputTokens: input, outputTokens: tokens.answer + thinking, delayMs: 5, ...own };
  });
  mock.routes["/v1/embeddings"] = ({ input }) => {
    const tokens = count(input.join(""));
    lines.push(usdOf(tokens, 0));
    const data = input.map((words: string, index: number) => ({ index, embedding: [1, words.length] }));
    return { status: 200, body: { data, usage: { prompt_tokens: tokens, total_tokens: tokens } } };
  };
  return {
    mock,
    lines,
    model: (name = "mock") => mock.spec(name, { price: PRICE, concurrency: 8 }),
    total: () => lines.reduce((sum, usd) => sum + usd, 0),
  };
}
