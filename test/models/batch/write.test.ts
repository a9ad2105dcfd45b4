import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { listSpending } from "../../../src/store/calls/attempts.js";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";
import { replyTo, requestsIn, startBatches } from "./batches.js";

const priced = modelSpec("openai:gpt-4o", { price: { input: 2, output: 10 } });

test("each model gets files of its own, split by the number of requests", async () => {
  const models = [modelSpec("compatible:Qwen/Qwen2.5-7B"), modelSpec("compatible:qwen:qwen2.5-7b"), priced];
  const { out, requests } = await (await startBatches({ models })).write({ limits: { requests: 7 } });

  expect(readdirSync(out)).toHaveLength(6);
  expect(readdirSync(out)).toContain("small-qwen-qwen2.5-7b-002.jsonl");
  expect(new Set(requests.map(({ custom_id }) => custom_id)).size).toBe(36);
  for (const request of requests) {
    expect(Object.keys(request)).toEqual(["custom_id", "method", "url", "body"]);
    expect(request).toMatchObject({ custom_id: expect.stringMatching(/^[\w-]{1,64}$/), url: "/v1/chat/completions" });
  }
  expect(requests.slice(0, 12).map(({ body }) => body.model)).toEqual(Array(12).fill("gpt-4o"));
});

test("no file exceeds the limit in bytes, and a request that alone would leaves no file", async () => {
  const batches = await startBatches();
  const { models, requests } = await batches.write({ limits: { megabytes: 0.002 } });
  expect(requests).toHaveLength(12);
  expect(models[0].files.length).toBeGreaterThan(3);
  for (const { path } of models[0].files) expect(statSync(path).size).toBeLessThanOrEqual(2000);

  const out = scratchFolder();
  const fresh = await startBatches();
  await expect(fresh.write({ out, limits: { megabytes: 0.0001 } })).rejects.toThrow(/One request has \d+ bytes/);
  expect(readdirSync(out)).toEqual([]);
  expect((await fresh.write()).requests).toHaveLength(12);
});

test("an earlier round's files are never replaced", async () => {
  const batches = await startBatches();
  const { out, models, requests } = await batches.write();
  await expect(batches.write({ out, limit: 1 })).rejects.toThrow(`${basename(models[0].files[0].path)} exists already`);
  expect(requestsIn(out)).toEqual(requests);
});

test.each([
  [undefined, 0.5],
  [0.8, 0.8],
])("with the price factor %s, OpenAI's replies cost %s of its price", async (priceFactor, share) => {
  const batches = await startBatches({ models: [priced] });
  const { requests } = await batches.write({ priceFactor });
  await batches.read([requests.map((request) => replyTo(request))]);
  const [{ usd }] = await listSpending(batches.store.reader, "small");
  expect(usd).toBeCloseTo((12 * share * (100 * 2 + 10 * 10)) / 1e6, 12);
});

test("a budget lets in only requests that are sure to fit beside what was spent", async () => {
  const batches = await startBatches({ models: [modelSpec("openai:gpt-4o", { price: { input: 0, output: 1000 } })] });
  // At half price a request can cost 256 tokens × $0.0005 = $0.128, and each reply does cost $0.005.
  const first = await batches.write({ budgetUsd: 0.39 });
  expect([first.requests.length, first.overBudget]).toEqual([3, true]);
  await batches.read([first.requests.map((request) => replyTo(request))]);
  expect((await batches.write({ budgetUsd: 0.39 })).requests).toHaveLength(2);
});

test.each([
  [["--model", "anthropic:claude-haiku-4-5"], /takes no OpenAI batch files/],
  [["--model", "openai:gpt-4o", "--budget", "5"], /price of openai:gpt-4o is unknown/],
  [["--model", "openai:gpt-4o", "--codebook", "ethics"], /--codebook needs --judge/],
])("batch write %j is refused before anything is stored", async (flags, message) => {
  const cwd = scratchFolder();
  const { code, stderr } = await twinpanel(["batch", "write", "pma", "--out", join(cwd, "out"), ...flags], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readdirSync(cwd)).toEqual([]);
});
