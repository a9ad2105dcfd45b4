import { expect, test } from "vitest";
import { ask } from "./asking.js";
import { startMock } from "./mock-servers.js";

const upstream = (usd: number | null) => ({ cost_details: { upstream_inference_cost: usd } });

test.each([
  ["the researcher's own key", { cost: 0, is_byok: true, ...upstream(0.5) }, 0.5],
  ["that key and a fee", { cost: 0.125, is_byok: true, ...upstream(0.5) }, 0.625],
  ["that key, shown only by the host's larger charge", { cost: 0.125, ...upstream(0.5) }, 0.625],
  ["that key and no word of the host's charge", { cost: 0, is_byok: true, ...upstream(null) }, null],
  ["credit, where the host's charge is part of the cost", { cost: 0.5, is_byok: false, ...upstream(0.5) }, 0.5],
  ["a free model", { cost: 0, is_byok: false }, 0],
])("OpenRouter's charge with %s", async (_name, usage, costUsd) => {
  const mock = await startMock("openrouter", { text: "4", usage });
  expect(await ask(mock.spec())).toMatchObject({ usage: { costUsd } });
});

test.each([
  ["reasoning is in the total alone", { prompt_tokens: 100, completion_tokens: 10, total_tokens: 910 }, 810],
  ["the total is too small", { prompt_tokens: 100, completion_tokens: 10, total_tokens: 0 }, 10],
  ["only the total is given", { prompt_tokens: 100, completion_tokens: null, total_tokens: 130 }, 30],
  ["no total is given", { prompt_tokens: 100, completion_tokens: 10, total_tokens: null }, 10],
])("output tokens when %s", async (_name, usage, outputTokens) => {
  const mock = await startMock("compatible", { text: "4", usage });
  expect(await ask(mock.spec())).toMatchObject({ usage: { inputTokens: 100, outputTokens } });
});
