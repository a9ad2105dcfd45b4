import { expect, test } from "vitest";
import { ask, ratingConstraint } from "./asking.js";
import { startMock } from "./mock-servers.js";
import { geminiError, geminiQuota } from "./wire-formats.js";

test("settings reach generationConfig, with the seed folded to 31 bits", async () => {
  const mock = await startMock("gemini", {
    text: "5",
    logprobs: [
      [
        ["5", -0.2],
        ["4", -2],
      ],
    ],
  });
  const settings = { reasoningTokens: 512, topK: 10, logprobs: true, constrained: true };

  const outcome = await ask(mock.spec("gemini-2.5-flash"), {
    settings,
    seed: 2 ** 31 + 5,
    constraint: ratingConstraint,
  });

  expect(mock.requests[0].body.generationConfig).toEqual({
    temperature: 0.7,
    topP: 1,
    topK: 10,
    maxOutputTokens: 576,
    seed: 5,
    thinkingConfig: { includeThoughts: true, thinkingBudget: 512 },
    responseLogprobs: true,
    logprobs: 20,
    responseMimeType: "application/json",
    responseJsonSchema: expect.objectContaining({ properties: { rating: { type: "integer", enum: [1, 2, 3, 4, 5] } } }),
  });
  expect(outcome).toMatchObject({
    logprobs: [{ token: "5", logprob: -0.2, top: [{ token: "5" }, { token: "4", logprob: -2 }] }],
  });
});

test.each([
  [{ reasoningEffort: "none" }, { thinkingBudget: 0 }],
  [
    { reasoningEffort: "low", reasoningTokens: 900 },
    { includeThoughts: true, thinkingLevel: "LOW" },
  ],
  [{}, { includeThoughts: true }],
])("%j sets thinking to %j", async (settings, expected) => {
  const mock = await startMock("gemini");
  await ask(mock.spec("gemini-3-flash"), { settings });
  expect(mock.requests[0].body.generationConfig.thinkingConfig).toEqual(expected);
});

test.each([
  [
    "a wait given in the body",
    geminiQuota("GenerateRequestsPerMinutePerProjectPerModel", "45.8s"),
    { kind: "retry", waitMs: 45_800 },
  ],
  [
    "a quota of nothing",
    geminiError(429, "RESOURCE_EXHAUSTED", "Quota exceeded for metric: requests, limit: 0"),
    { cause: "quota" },
  ],
  [
    "a blocked prompt",
    { status: 200, body: { promptFeedback: { blockReason: "OTHER" }, usageMetadata: { promptTokenCount: 9 } } },
    { finish: "blocked", text: "", usage: { inputTokens: 9, outputTokens: 0 } },
  ],
  ["a blocked reply", { text: null, finish: "blocked" }, { finish: "blocked", rawFinish: "SAFETY" }],
  ["a finished reply with no parts", { text: null }, { finish: "finished", text: "" }],
] as const)("%s is told apart", async (_name, answer, expected) => {
  const mock = await startMock("gemini", answer);
  expect(await ask(mock.spec())).toMatchObject(expected);
});
