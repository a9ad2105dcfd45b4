import { expect, onTestFinished, test } from "vitest";
import type { ModelSpec } from "../../../src/models/providers/model-spec.js";
import { openProvider } from "../../../src/models/providers/open-provider.js";
import { ask, modelRequest, neverCancelled } from "./asking.js";
import { type MockRequest, mockKeys, startMock } from "./mock-servers.js";
import { anthropicError, openAiError } from "./wire-formats.js";

const refusal = (message: string) => openAiError(400, "invalid_request_error", null, message);
const SAMPLERS = ["top_k", "min_p", "repeat_penalty", "repetition_penalty", "chat_template_kwargs"];

/** Names every field that it lacks at once, in a body that is no usual error. */
function mistral({ body }: MockRequest) {
  const extra = [...SAMPLERS, "seed"].filter((field) => field in body);
  const detail = extra.map((field) => ({ type: "extra_forbidden", loc: ["body", field], input: body[field] }));
  return extra.length > 0 ? { status: 422, body: { object: "error", message: { detail } } } : "4";
}

/** A reasoning model on Azure, which names one field at a time. */
function azure({ body }: MockRequest) {
  const unknown = SAMPLERS.find((field) => field in body);
  if (unknown) return refusal(`Unknown parameter: '${unknown}'.`);
  if ("max_tokens" in body)
    return refusal(
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
  const sampler = ["temperature", "top_p", "presence_penalty"].find((field) => field in body);
  return sampler ? refusal(`Unsupported parameter: '${sampler}' is not supported with this model.`) : "4";
}

async function listening(spec: ModelSpec) {
  const told: string[] = [];
  const provider = await openProvider(spec, mockKeys, (line) => told.push(line));
  onTestFinished(() => provider.close?.());
  return { told, send: (settings = {}) => provider.send(modelRequest({ settings }), neverCancelled) };
}

test("refused fields are dropped for calls in flight and for later ones, and said once", async () => {
  const mock = await startMock("compatible", mistral);
  const { send, told } = await listening(mock.spec());

  const outcomes = [...(await Promise.all([send(), send(), send()])), await send()];

  const sent = { model: "mock", temperature: 0.7, top_p: 1, max_tokens: 64, presence_penalty: 0, frequency_penalty: 0 };
  for (const outcome of outcomes) expect(outcome).toHaveProperty("sent", sent);
  expect(mock.requests).toHaveLength(3 + 4);
  expect(told).toEqual([expect.stringContaining("does not take seed, top_k, min_p")]);
});

test("a reasoning model under any name gets its cap and its effort, and the lost temperature is told", async () => {
  const mock = await startMock("compatible", azure);
  const { send, told } = await listening(mock.spec("lab-deployment"));

  const outcome = await send({ reasoningTokens: 1000 });

  const sent = { model: "lab-deployment", seed: 7, max_completion_tokens: 1064, reasoning_effort: "medium" };
  expect(outcome).toHaveProperty("sent", { ...sent, frequency_penalty: 0 });
  expect(told).toContainEqual(expect.stringContaining("runs at its own temperature"));
});

test.each([
  ["a top-k that the researcher set", { settings: { topK: 5 } }, {}, "Unknown parameter: 'top_k'."],
  ["a temperature out of range", {}, {}, "temperature must be between 0 and 0.5"],
  ["a temperature declared as honoured", {}, { temperature: "honoured" }, "'temperature' is not supported"],
  ["too high a cap", {}, {}, "'max_tokens' or 'max_completion_tokens' is too large: 64"],
] as const)("%s is never given up", async (_name, asked, quirks, message) => {
  const mock = await startMock("compatible", [refusal(message), "4"]);
  expect(await ask(mock.spec("mock", { quirks }), asked)).toMatchObject({ kind: "stop", cause: "setting" });
});

test("a server that goes on refusing stops the model", async () => {
  const mock = await startMock("compatible", refusal("seed"));
  expect(await ask(mock.spec())).toMatchObject({ kind: "stop" });
  expect(mock.requests).toHaveLength(2);
});

const claude =
  (...takes: string[]) =>
  ({ body }: MockRequest) =>
    takes.includes(body.thinking.type)
      ? "4"
      : anthropicError(
          400,
          "invalid_request_error",
          `"thinking.type.${body.thinking.type}" is not supported for this model.`,
        );

test("Claude is told not to think in the word that it takes, and never thinks against the settings", async () => {
  const [sonnet, opus] = [
    await startMock("anthropic", claude("between_tools")),
    await startMock("anthropic", claude("adaptive")),
  ];
  const off = { settings: { reasoningTokens: 0 } };
  expect(await ask(sonnet.spec("claude-sonnet-5-5"), off)).toHaveProperty("sent.thinking", { type: "between_tools" });
  expect(await ask(opus.spec("claude-opus-5-5"), off)).toMatchObject({
    kind: "stop",
    advice: expect.stringContaining("cannot turn thinking off"),
  });
});

test("an alias that answers as a model without a temperature is told", async () => {
  const mock = await startMock("gemini", { text: "4", model: "gemini-3.6-flash" });
  const { send, told } = await listening(mock.spec("gemini-flash-latest"));
  await send();
  expect(told).toEqual([expect.stringMatching(/answers as gemini-3.6-flash, .* ignores them/)]);
});
