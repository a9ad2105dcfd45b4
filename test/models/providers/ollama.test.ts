import { expect, test } from "vitest";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { ask, picture } from "./asking.js";
import { startMock } from "./mock-servers.js";

test("the context is set, truncation is off, and no sampler is left to the Modelfile", async () => {
  const mock = await startMock("ollama");

  await ask(mock.spec("qwen3:14b", { contextSize: 2048 }), { settings: { reasoningEffort: "none" } });

  expect(mock.requests[0].body).toMatchObject({
    model: "qwen3:14b",
    truncate: false,
    shift: false,
    think: false,
    options: { num_ctx: 2048, num_predict: 64, seed: 7, top_k: 0, top_p: 1, min_p: 0, repeat_penalty: 1 },
  });
});

test("the reported model carries its digest, so other weights under one name show", async () => {
  const mock = await startMock("ollama");
  mock.routes["/api/tags"] = () => ({
    status: 200,
    body: { models: [{ name: "phi4:latest", digest: "ac896e5b8b34a1f4" }] },
  });
  expect(await ask(mock.spec("phi4"))).toHaveProperty("reportedModel", "phi4@ac896e5b8b34");
});

test("a picture is not sent to a model without vision, which would answer all the same", async () => {
  const mock = await startMock("ollama");
  mock.routes["/api/show"] = () => ({ status: 200, body: { capabilities: ["completion"] } });
  expect(await ask(mock.spec(), { images: [picture] })).toMatchObject({ kind: "stop", cause: "setting" });
  expect(mock.requests).toEqual([]);
});

test("the address may be a bare OLLAMA_HOST, or end in /v1", async () => {
  const mock = await startMock("ollama");
  await ask(modelSpec("ollama:a"), {}, { OLLAMA_HOST: new URL(mock.url).host });
  await ask(mock.spec("b", { baseUrl: `${mock.url}/v1/` }));
  expect(mock.requests).toMatchObject([{ model: "a" }, { model: "b" }]);
});

test("a model too large for the machine stops rather than being retried", async () => {
  const error = "model requires more system memory (40 GiB) than is available (8 GiB)";
  const mock = await startMock("ollama", { status: 500, body: { error } });
  expect(await ask(mock.spec())).toMatchObject({ kind: "stop", advice: expect.stringContaining("smaller model") });
});

test("without a role, a Modelfile's own is kept out by an empty system message", async () => {
  const mock = await startMock("ollama");
  await ask(mock.spec(), { system: null });
  mock.routes["/api/show"] = () => ({ status: 200, body: { system: "You are a helpful assistant." } });
  await ask(mock.spec(), { system: null });
  await ask(mock.spec());
  expect(mock.requests.map(({ system }) => system)).toEqual([null, "", "You are a participant."]);
});
