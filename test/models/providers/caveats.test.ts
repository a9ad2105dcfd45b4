import { expect, test } from "vitest";
import { caveatsFor } from "../../../src/models/providers/caveats.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";

function kinds(id: string, settings = {}, entry = {}, uses = { system: true, images: false }) {
  return caveatsFor(modelSpec(id, entry), { temperature: 0.7, maxTokens: 256, ...settings }, uses).map(
    ({ kind }) => kind,
  );
}

test.each([
  ["openai:gpt-4o", {}, []],
  ["openai:gpt-4o", { temperature: 2.5, topK: 5 }, ["temperature_out_of_range", "top_k_unavailable"]],
  ["openai:gpt-5-mini", {}, ["temperature_rejected", "no_reasoning_allowance"]],
  ["openai:gpt-5.1", { reasoningEffort: "none" }, []],
  ["openai:gpt-5.1", { reasoningTokens: 2000 }, ["temperature_rejected"]],
  ["openai:gpt-5.5", { logprobs: true }, ["temperature_rejected", "logprobs_unavailable", "no_reasoning_allowance"]],
  ["anthropic:claude-haiku-5-5", {}, ["temperature_rejected", "no_reasoning_allowance"]],
  ["openrouter:anthropic/claude-opus-5.5", {}, ["temperature_rejected", "no_reasoning_allowance", "host_not_pinned"]],
  ["compatible:google/gemini-3.6-flash", { reasoningTokens: 2000 }, ["temperature_ignored"]],
  ["anthropic:claude-3-5-haiku-20241022", { logprobs: true }, ["logprobs_unavailable"]],
  ["anthropic:claude-sonnet-4-20250514", {}, []],
  ["anthropic:claude-opus-4-6", {}, []],
  ["anthropic:claude-opus-4-7", {}, ["temperature_rejected"]],
  ["openrouter:anthropic/claude-sonnet-4.5", {}, ["host_not_pinned"]],
  ["gemini:gemini-2.5-pro", {}, ["no_reasoning_allowance"]],
  ["gemini:gemini-3.6-flash", { reasoningTokens: 2000 }, ["temperature_ignored"]],
  ["compatible:microsoft/phi-4", { temperature: 0.0001 }, ["temperature_may_be_clamped"]],
  ["compatible:microsoft/phi-4", { temperature: 0 }, []],
  ["compatible:google/gemma-2-27b-it", {}, ["system_moved"]],
  ["compatible:google/gemma-3-27b-it", {}, []],
  ["ollama:qwen3:14b", {}, ["no_reasoning_allowance"]],
  ["ollama:qwen3:14b", { reasoningEffort: "none", temperature: 0.0001 }, []],
  ["simulated:anything", { temperature: 9 }, []],
])("%s with %j has the caveats %j", (id, settings, expected) => {
  expect(kinds(id, settings)).toEqual(expected);
});

test("the models file overrules the table, both ways", () => {
  expect(kinds("compatible:m", { temperature: 0.0001 }, { quirks: { temperatureFloor: 0 } })).toEqual([]);
  expect(kinds("openai:gpt-4o", {}, { quirks: { temperature: "ignored" } })).toEqual(["temperature_ignored"]);
});

test("a caveat is raised only for what the run uses", () => {
  expect(kinds("compatible:gemma-2-9b", {}, {}, { system: false, images: false })).toEqual([]);
  expect(kinds("local:model.gguf", {}, { images: true }, { system: true, images: true })).toEqual(["images_rejected"]);
});
