import { expect, test } from "vitest";
import { ask } from "./asking.js";
import { startMock } from "./mock-servers.js";
import { anthropicError } from "./wire-formats.js";

test.each([
  ["claude-haiku-4-5", {}, { max_tokens: 64, temperature: 0.7 }],
  [
    "claude-haiku-4-5",
    { reasoningTokens: 2000 },
    { max_tokens: 2064, thinking: { type: "enabled", budget_tokens: 2000 } },
  ],
  ["claude-opus-4-7", {}, { max_tokens: 64 }],
  ["claude-sonnet-5", { reasoningEffort: "none" }, { max_tokens: 64, thinking: { type: "disabled" } }],
  [
    "claude-opus-4-7",
    { reasoningTokens: 60_000, reasoningEffort: "high" },
    { max_tokens: 60_064, thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "high" } },
  ],
])("%s with %j is sent only what it takes", async (model, settings, expected) => {
  const mock = await startMock("anthropic");
  await ask(mock.spec(model), { settings });
  const { system, messages, ...fields } = mock.requests[0].body;
  expect(fields).toEqual({ model, ...expected });
  expect(mock.requests[0].headers["anthropic-version"]).toBe("2023-06-01");
});

test("a temperature above its range is never clamped", async () => {
  const mock = await startMock("anthropic");
  const outcome = await ask(mock.spec("claude-haiku-4-5"), { settings: { temperature: 1.5 } });
  expect(outcome).toMatchObject({ kind: "stop", message: expect.stringContaining("up to 1, not 1.5") });
  expect(mock.requests).toEqual([]);
});

test("a constraint goes without the limits that structured outputs refuse", async () => {
  const mock = await startMock("anthropic");
  const constraint = { type: "object", properties: { maxim: { type: "string", maxLength: 200 } } };
  await ask(mock.spec(), { constraint, settings: { constrained: true } });
  expect(mock.requests[0].body.output_config.format).toEqual({
    type: "json_schema",
    schema: {
      type: "object",
      properties: { maxim: { type: "string" } },
      required: ["maxim"],
      additionalProperties: false,
    },
  });
});

test.each([
  ["a safety stop", { text: null, finish: "blocked" }, { finish: "blocked", rawFinish: "refusal" }],
  [
    "an overload under 200",
    { ...anthropicError(529, "overloaded_error", "Overloaded"), status: 200 },
    { kind: "retry", rateLimited: true },
  ],
  [
    "a self-set spend limit",
    anthropicError(400, "invalid_request_error", "You have reached your specified API usage limits."),
    { cause: "quota" },
  ],
  [
    "an enforced spend limit",
    anthropicError(429, "rate_limit_error", "Limit.", { error_code: "enforced_spend_limit_reached" }),
    { cause: "quota" },
  ],
  [
    "too small a thinking budget",
    anthropicError(400, "invalid_request_error", "thinking.enabled.budget_tokens: too small"),
    { advice: expect.stringContaining("1024") },
  ],
] as const)("%s is told apart", async (_name, answer, expected) => {
  const mock = await startMock("anthropic", answer);
  expect(await ask(mock.spec())).toMatchObject(expected);
});

test("an answer that broke its schema is counted and kept raw, but not read", async () => {
  const usage = { input_tokens: 9, output_tokens: 3 };
  const body = { content: [{ type: "text", text: "Rating: 4" }], stop_reason: "schema_enforcement_failed", usage };
  const mock = await startMock("anthropic", { status: 200, body });
  expect(await ask(mock.spec())).toMatchObject({
    text: "",
    usage: { outputTokens: 3 },
    raw: expect.stringContaining("Rating: 4"),
  });
});
