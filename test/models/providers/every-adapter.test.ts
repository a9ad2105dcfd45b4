import { describe, expect, test } from "vitest";
import { ask, modelRequest, opened, picture } from "./asking.js";
import { MOCK_KEY, startMock } from "./mock-servers.js";
import { type MockedProvider, wireFormats } from "./wire-formats.js";

describe.each(Object.keys(wireFormats) as MockedProvider[])("%s", (provider) => {
  test("carries role and question, and keeps answer, reasoning, model and counts apart", async () => {
    const reply = { text: "6", reasoning: "Perhaps 3.", model: "mock-2026", inputTokens: 31, outputTokens: 12 };
    const mock = await startMock(provider, reply);

    const outcome = await ask(mock.spec(), { user: "Noté « 1–7 » 🙂" });

    expect(mock.requests).toMatchObject([{ model: "mock", system: "You are a participant.", user: "Noté « 1–7 » 🙂" }]);
    expect(outcome).toMatchObject({
      kind: "reply",
      text: "6",
      reasoning: "Perhaps 3.",
      finish: "finished",
      reportedModel: "mock-2026",
      usage: { inputTokens: 31, outputTokens: 12, costUsd: null },
      logprobs: null,
      raw: expect.stringContaining("Perhaps 3."),
    });
  });

  test("carries a conversation's earlier turns in order, each picture with its own turn", async () => {
    const mock = await startMock(provider);
    const earlier = [
      { user: "First?", images: [picture], reply: "One." },
      { user: "Second?", images: [], reply: "Two." },
    ];

    await ask(mock.spec(), { earlier, user: "Third?" });

    const { messages, contents } = mock.requests[0].body;
    const turns = (contents ?? messages).filter(({ role }) => role !== "system");
    const own = provider === "gemini" ? "model" : "assistant";
    expect(turns.map(({ role }) => role)).toEqual(["user", own, "user", own, "user"]);
    const sent = turns.map((turn) => JSON.stringify(turn));
    expect(sent).toEqual(["First?", "One.", "Second?", "Two.", "Third?"].map((text) => expect.stringContaining(text)));
    expect(sent.map((turn) => turn.includes(picture.bytes.toString("base64")))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  test("records the settings as sent, without prompt, picture or key", async () => {
    const mock = await startMock(provider);

    const outcome = await ask(mock.spec(), { images: [picture], settings: { temperature: 0.35 } });

    const pixels = picture.bytes.toString("base64");
    expect(JSON.stringify(mock.requests[0].body)).toContain(pixels);
    expect(JSON.stringify(mock.requests[0].body)).toContain('"temperature":0.35');
    expect(JSON.stringify(outcome)).toContain('"temperature":0.35');
    for (const absent of ["participant", "Rate it", pixels, MOCK_KEY]) {
      expect(JSON.stringify(outcome)).not.toContain(absent);
    }
  });

  test("a temperature of zero is sent, not dropped", async () => {
    const mock = await startMock(provider);
    await ask(mock.spec(), { settings: { temperature: 0 } });
    expect(JSON.stringify(mock.requests[0].body)).toMatch(/"temperature":0[,}]/);
  });

  test("thinking that uses up the allowance is a cut-off reply whose tokens count", async () => {
    const mock = await startMock(provider, { text: null, reasoning: "Hmm", finish: "cut_off", outputTokens: 256 });
    expect(await ask(mock.spec())).toMatchObject({ text: "", finish: "cut_off", usage: { outputTokens: 256 } });
  });

  test.each(
    (
      [
        ["rate_limit", { kind: "retry", rateLimited: true }],
        ["overloaded", { kind: "retry" }],
        ["bad_key", { kind: "stop", cause: "key", advice: expect.stringMatching(/_API_KEY|keyVariable/) }],
        ["unknown_model", { kind: "stop", cause: "model" }],
        ["quota", { kind: "stop", cause: "quota" }],
        ["too_long", { kind: "rejected" }],
      ] as const
    ).filter(([fault]) => fault in wireFormats[provider].faults),
  )("%s is classified after a single request", async (fault, expected) => {
    const mock = await startMock(provider, { fault });
    expect(await ask(mock.spec())).toMatchObject(expected);
    expect(mock.requests).toHaveLength(1);
  });

  test("a requested wait of over a minute is passed on whole", async () => {
    const mock = await startMock(provider, { status: 429, body: "", headers: { "retry-after": "120" } });
    expect(await ask(mock.spec())).toMatchObject({ kind: "retry", rateLimited: true, waitMs: 120_000 });
  });

  test.each(["", "{}", "null", '{"choices":[{"mess', "<html>Sign in</html>"])(
    "200 with body %j is no reply",
    async (body) => {
      const mock = await startMock(provider, { status: 200, body });
      expect(await ask(mock.spec())).toMatchObject({
        kind: "retry",
        message: expect.stringContaining("without an answer"),
      });
    },
  );

  test("a cut connection may be retried, and the message names the server", async () => {
    const mock = await startMock(provider, { drop: true });
    expect(await ask(mock.spec())).toMatchObject({ kind: "retry", message: expect.stringContaining(mock.url) });
    expect(mock.requests).toHaveLength(1);
  });

  test("a silent server is given up at our deadline, which the message names", async () => {
    const mock = await startMock(provider, { hang: true });
    const outcome = await ask(mock.spec("mock", { deadlineSeconds: 0.05 }));
    expect(outcome).toMatchObject({ kind: "retry", message: expect.stringContaining("deadline of 0.05 s") });
  });

  test("cancelling ends a call in flight", async () => {
    const cancel = new AbortController();
    const mock = await startMock(provider, () => {
      cancel.abort();
      return { hang: true };
    });
    const outcome = await (await opened(mock.spec())).send(modelRequest(), cancel.signal);
    expect(outcome).toMatchObject({ kind: "retry", message: "The call was cancelled." });
  });

  test("the key is sent, and is removed wherever the server echoes it", async () => {
    const echo = `You sent ${MOCK_KEY}, or sk-mock-********cdef`;
    const mock = await startMock(provider, [{ status: 401, body: { error: { message: echo } } }, `4 ${MOCK_KEY}`]);
    const spec = mock.spec("mock", { keyVariable: "LAB_KEY" });

    const outcomes = [await ask(spec, {}, { LAB_KEY: MOCK_KEY }), await ask(spec, {}, { LAB_KEY: MOCK_KEY })];

    expect(JSON.stringify(mock.requests[0].headers)).toContain(MOCK_KEY);
    expect(outcomes).toMatchObject([
      { message: "HTTP 401: You sent [redacted], or [redacted]" },
      { text: "4 [redacted]" },
    ]);
    expect(JSON.stringify(outcomes)).not.toContain("cdef");
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await startMock(provider);
    const mock = await startMock(provider, ({ url }) => ({
      status: 307,
      body: "",
      headers: { location: new URL(url, elsewhere.url).href },
    }));
    expect(await ask(mock.spec())).toMatchObject({ kind: "stop", advice: expect.stringContaining("redirects") });
    expect(elsewhere.requests).toEqual([]);
  });

  test("a picture is never sent to a model declared blind", async () => {
    const mock = await startMock(provider);
    const outcome = await ask(mock.spec("mock", { images: false }), { images: [picture] });
    expect(outcome).toMatchObject({ kind: "stop", cause: "setting" });
    expect(mock.requests).toEqual([]);
  });
});
