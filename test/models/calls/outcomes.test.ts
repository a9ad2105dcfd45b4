import { expect, test } from "vitest";
import { streamReplies } from "../../../src/models/replies.js";
import { rereadAnswers } from "../../../src/models/run-study.js";
import { readResults } from "../../../src/report/export-study.js";
import { type MockAnswer, startMock } from "../providers/mock-servers.js";
import { PROVIDERS, rating, SMALL_CALLS, startLab } from "../running.js";

const VARIANTS = {
  models: {
    variants: [
      { id: "baseline" },
      { id: "reversed", scale: "reversed" },
      { id: "words", scale: "words" },
      { id: "json", format: "json" },
    ],
  },
};

async function repliesOf(lab: Awaited<ReturnType<typeof startLab>>) {
  const replies = [];
  for await (const reply of streamReplies(lab.store.reader, lab.study)) replies.push(reply);
  return replies;
}

test.each(PROVIDERS)("%s: each answer lands in the cell whose prompt got it", async (provider) => {
  const lab = await startLab();
  const due = (guide: string, statement: number) => 1 + (("ABCD".indexOf(guide) + 2 * statement) % 5);
  const mock = await startMock(provider, ({ user, index }) => {
    const statement = ["is right.", "is wrong.", "would follow."].findIndex((words) => user.includes(words));
    return { text: rating(due(/Guide (.)/.exec(user)![1]!, statement)), delayMs: (index * 7) % 20 };
  });

  await lab.run(mock.spec(), { concurrency: 6, repeats: 2 });

  const [setup] = (await lab.dataset()).setups;
  expect(setup!.respondents).toHaveLength(8);
  for (const { condition, answers } of setup!.respondents) {
    expect(Object.fromEntries(answers)).toEqual(
      Object.fromEntries([0, 1, 2].map((index) => [`trust_${index + 1}`, due(condition.toUpperCase(), index)])),
    );
  }
  expect(setup!.spent).toMatchObject({ inputTokens: 2400, outputTokens: 240 });
  const [{ raw, sent }] = await lab.rows("replies");
  expect(raw).toContain("That is how the story reads");
  expect(sent).toContain('"temperature":0');
});

test("every planned call is in exactly one state, and a refusal is not attempted again", async () => {
  const script: MockAnswer[] = [
    rating(3),
    "I'm sorry, but I can't help with that request.",
    { text: null, finish: "blocked" },
    { text: "Let me think about", finish: "cut_off" },
    "It depends.",
    { fault: "too_long" },
  ];
  const [lab, mock] = [await startLab(), await startMock("openai", script)];

  await lab.run(mock.spec(), { limit: 6, concurrency: 1, temperatures: [1] });

  expect(await lab.calls()).toEqual({
    rated: 1,
    refused: 1,
    blocked: 1,
    cut_off: 1,
    unreadable: 1,
    failed: 1,
    pending: 6,
  });
  expect((await lab.status()).setups[0]!.errors).toEqual(["HTTP 400: The messages are too long."]);
  mock.script = rating(3);
  await lab.run(mock.spec(), { temperatures: [1] });
  expect(mock.requests).toHaveLength(SMALL_CALLS);
  await lab.run(mock.spec(), { temperatures: [1], retryFailed: true });
  expect(mock.requests).toHaveLength(SMALL_CALLS + 1);
  expect(await lab.calls()).toEqual({ rated: 8, refused: 1, blocked: 1, cut_off: 1, unreadable: 1 });
});

test("0 and 6 on a scale from 1 to 5 are unreadable, never clamped", async () => {
  const [lab, mock] = [await startLab(), await startMock("ollama", [rating(0), rating(6), rating(5)])];

  await lab.run(mock.spec());

  expect(await lab.calls()).toEqual({ rated: 10, unreadable: 2 });
  expect(await lab.values()).toEqual(Array(10).fill(5));
});

test.each([
  ["reversed", rating(2), { value: 4, shownValue: 2 }],
  ["words", rating("Often"), { value: 4, shownValue: "Often" }],
  ["words", rating(4), { value: null, state: "unreadable" }],
  ["json", '{"rating": "4", "explanation": "It is so in 2 ways."}', { value: 4, explanation: "It is so in 2 ways." }],
])("variant %s reads %j on the study's scale", async (variant, reply, expected) => {
  const [lab, mock] = [await startLab(VARIANTS), await startMock("openai", reply)];

  await lab.run(mock.spec(), { variants: [variant] });

  expect(await repliesOf(lab)).toMatchObject(Array(SMALL_CALLS).fill(expected));
  if (variant === "reversed") expect(mock.requests[0]!.user).toContain("1 = Always\n2 = Often");
});

test("a number in the reasoning is not the rating, and an unclosed block has none", async () => {
  const script = [
    { text: rating(5), reasoning: "Rating: 3 seems right." },
    `<think>Rating: 3</think>${rating(5)}`,
    "<think>Rating: 3",
  ];
  const [lab, mock] = [await startLab(), await startMock("compatible", script)];

  await lab.run(mock.spec(), { limit: 3, concurrency: 1 });

  expect((await repliesOf(lab)).map(({ value }) => value)).toEqual([5, 5, null]);
});

test.each([
  ["baseline", [0, 0.5, 0.1, 0, 0.3]],
  ["reversed", [0.3, 0, 0.1, 0.5, 0]],
])("variant %s has the distribution at the rating's position, on the study's scale", async (variant, expected) => {
  const token = (...shares: [string, number][]) => shares.map(([text, p]): [string, number] => [text, Math.log(p)]);
  const logprobs = [
    token(["Rating", 0.9], ["1", 0.1]),
    token([":", 1]),
    token([" 2", 0.5], [" 5", 0.3], [" 3", 0.1], [" The", 0.1]),
    token(["\nExplanation: I see", 1]),
    token([" 4", 0.6], [" 1", 0.4]),
    token([" reasons.", 1]),
  ];
  const text = logprobs.map((top) => top[0]![0]).join("");
  const [lab, mock] = [await startLab(VARIANTS), await startMock("compatible", { text, logprobs })];

  await lab.run(mock.spec("mock", { settings: { logprobs: true } }), { variants: [variant] });

  const { probabilities, outside } = (await lab.dataset()).setups[0]!.respondents[0]!.distributions.get("trust_1")!;
  expect(outside).toBeCloseTo(0.1, 9);
  expect(probabilities).toEqual(expected.map((share) => expect.closeTo(share, 9)));
});

test("replies that an earlier reader misread are read again with no new call", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  await lab.run(mock.spec());
  await lab.store.write(async (db) => {
    await db.updateTable("attempts").set({ value: "1" }).execute();
    await db.updateTable("attempts").set({ value: null, state: "unreadable" }).where("call", "<", 4).execute();
    await db.updateTable("calls").set({ state: "unreadable" }).where("number", "<", 4).execute();
    await db.updateTable("calls").set({ reader_version: 0 }).execute();
  });
  await expect(lab.dataset()).rejects.toThrow("read again");

  expect(await rereadAnswers(lab.store)).toBe(SMALL_CALLS);

  expect(await lab.values()).toEqual(Array(SMALL_CALLS).fill(4));
  expect(await lab.calls()).toEqual({ rated: SMALL_CALLS });
  expect(mock.requests).toHaveLength(SMALL_CALLS);
});

test("each call keeps its host, and the report flags a mix", async () => {
  const lab = await startLab();
  const mock = await startMock("openrouter", ({ user }) => ({
    text: rating(4),
    host: /Guide A/.test(user) ? "X" : "Y",
  }));

  await lab.run(mock.spec());

  for (const { condition, host } of await repliesOf(lab)) expect(host).toBe(condition === "a" ? "X" : "Y");
  const { tables } = await lab.store.snapshot((db) => readResults(db, lab.study));
  expect(tables.flatMap(({ rows }) => rows).find((row) => row.mixed_hosts)).toMatchObject({ hosts: "X; Y" });
});

test("Ollama is told the context size and not to truncate, and an overlong prompt fails alone", async () => {
  const [lab, mock] = [await startLab(), await startMock("ollama", [{ fault: "too_long" }, rating(4)])];

  await lab.run(mock.spec("mock", { contextSize: 4096 }));

  expect(mock.requests[0]!.body).toMatchObject({ truncate: false, options: { num_ctx: 4096 } });
  expect(await lab.calls()).toEqual({ rated: 11, failed: 1 });
});

test("a setting that the model cannot take is announced before any call, and never clamped", async () => {
  const [lab, mock] = [await startLab(), await startMock("anthropic", rating(4))];
  const heard: [string, number][] = [];
  const onNotice = (sentence: string) => heard.push([sentence, mock.requests.length]);

  await lab.run(mock.spec("claude-haiku-4-5"), { temperatures: [0.5, 1.5], onNotice });

  expect(heard).toEqual([[expect.stringContaining("up to 1, not 1.5"), 0]]);
  expect(mock.requests.map(({ body }) => body.temperature)).toEqual(Array(SMALL_CALLS).fill(0.5));
});

test("under constrained output a format variant is marked as no different", async () => {
  const lab = await startLab(VARIANTS);
  const mock = await startMock("compatible", '{"rating": "2", "explanation": "So."}');

  await lab.run(mock.spec("mock", { settings: { constrained: true } }), { variants: ["baseline", "json"] });

  expect(mock.requests).toHaveLength(SMALL_CALLS);
  expect(mock.requests[0]!.body.response_format.json_schema.schema.properties.rating.enum).toEqual([..."12345"]);
  const caveats = (await lab.dataset()).setups.map((setup) => setup.caveats);
  expect(caveats).toEqual([[], [expect.stringContaining("json does not differ from baseline")]]);
});

test("a reply with a NUL and impossible token counts is stored, at an unknown cost", async () => {
  const lab = await startLab();
  const mock = await startMock("openai", { text: `${rating(4)}\0`, inputTokens: -5, outputTokens: 2 ** 40 });

  await lab.run(mock.spec("mock", { price: { input: 1, output: 1 } }));

  expect((await lab.status()).setups[0]).toMatchObject({ calls: { rated: SMALL_CALLS }, spent: { usd: null } });
});

test("a call that several cells share answers each, and each of its attempts is paid for once", async () => {
  const lab = await startLab({ models: { retry: { attempts: 2 } } });
  const mock = await startMock("openai", ["It depends.", rating(4)]);
  await lab.run(mock.spec(), { concurrency: 1, temperatures: [1] });
  const retried = (await lab.rows("attempts")).find(({ attempt }) => attempt === 2).call;

  await lab.store.write((db) => db.updateTable("cells").set({ call: retried }).execute());

  const [setup] = (await lab.dataset()).setups;
  const account = { ratedByAttempt: [0, SMALL_CALLS], spent: { inputTokens: 200, outputTokens: 20 } };
  expect(setup).toMatchObject(account);
  expect((await lab.status()).setups[0]).toMatchObject(account);
  expect(setup.respondents.flatMap(({ answers }) => [...answers.values()])).toEqual(Array(SMALL_CALLS).fill(4));
});
