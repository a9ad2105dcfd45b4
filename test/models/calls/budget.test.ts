import { expect, test } from "vitest";
import { startMock } from "../providers/mock-servers.js";
import { rating, startLab } from "../running.js";

/** With 256 tokens allowed, a call can cost $2.56, and a reply of 250 tokens costs $2.50. */
const price = { input: 0, output: 10_000 };
const reply = { text: rating(4), outputTokens: 250 };

test("with 60% of a budget spent, a restart has 40% left", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", reply)];
  const asked = { repeats: 5, budgetUsd: 50.1 };
  await lab.run(mock.spec("mock", { price }), { ...asked, limit: 12 });

  const { stops } = await lab.run(mock.spec("mock", { price }), asked);

  expect(stops).toMatchObject([
    { cause: "budget", message: expect.stringContaining("$50.00 of its budget of $50.10") },
  ]);
  expect(mock.requests).toHaveLength(20);
  await lab.run(mock.spec("mock", { price }), asked);
  expect(mock.requests).toHaveLength(20);
});

test("calls in flight count, over all models together", async () => {
  const [lab, mock] = [await startLab(), await startMock("anthropic", { ...reply, delayMs: 50 })];
  const models = ["a", "b", "c"].map((name) => mock.spec(name, { price }));

  await lab.run(models, { repeats: 5, concurrency: 64, budgetUsd: 26 });

  expect(mock.requests).toHaveLength(10);
  expect((await lab.status()).spending.reduce((sum, { usd }) => sum + usd, 0)).toBe(25);
});

test("what a call did not use is free for the next", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", { ...reply, outputTokens: 10 })];

  const { stops } = await lab.run(mock.spec("mock", { price }), { budgetUsd: 4 });

  expect(stops).toEqual([]);
  expect((await lab.status()).setups[0]!.spent.usd).toBe(1.2);
});

test("two runs side by side see each other's spending and calls in flight", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", { ...reply, delayMs: 20 })];

  await Promise.all(
    ["a", "b"].map((name) => lab.run(mock.spec(name, { price }), { repeats: 5, concurrency: 8, budgetUsd: 26 })),
  );

  expect(mock.requests).toHaveLength(10);
});

test("an unknown price is unknown, and no budget is promised for it", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", reply)];

  await expect(lab.run(mock.spec(), { budgetUsd: 5 })).rejects.toThrow("price of openai:mock is unknown");
  expect(mock.requests).toEqual([]);

  await lab.run(mock.spec());
  expect((await lab.status()).setups[0]!.spent.usd).toBeNull();
  const { notices } = await lab.run(mock.spec("mock", { price }), { repeats: 2, budgetUsd: 5 });
  expect(notices).toEqual([expect.stringContaining("leaves out 12 earlier replies")]);
});

test("a reply without token counts uses up the most that it could have cost, also after a restart", async () => {
  const body = { choices: [{ finish_reason: "stop", message: { content: rating(4) } }] };
  const [lab, mock] = [await startLab(), await startMock("compatible", { status: 200, body })];

  for (const _run of [1, 2]) await lab.run(mock.spec("mock", { price }), { budgetUsd: 8 });

  expect(mock.requests).toHaveLength(3);
});
