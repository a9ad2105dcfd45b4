import { expect, onTestFinished, test } from "vitest";
import { answerReader } from "../../../src/models/forms/answer-reader.js";
import { type PlanChoices, planSetups } from "../../../src/models/plan.js";
import type { ModelSpec } from "../../../src/models/providers/model-spec.js";
import { type FillOptions, fillQueues } from "../../../src/models/queue/fill-queues.js";
import { cancelQueues, queueStatuses } from "../../../src/models/queue/queue-status.js";
import { runWorker, type WorkerOptions } from "../../../src/models/queue/worker.js";
import { prepareStudy, runStudy } from "../../../src/models/run-study.js";
import { listSpending } from "../../../src/store/calls/attempts.js";
import { listQueues } from "../../../src/store/calls/dispatch.js";
import { CallQueue } from "../../../src/store/calls/queue.js";
import { eventually } from "../../support/eventually.js";
import { scratchStore } from "../../support/store.js";
import { smallStudy } from "../../support/study.js";
import { tally } from "../../support/survey.js";
import { outcomes } from "../batch/batches.js";
import { type MockRequest, startMock } from "../providers/mock-servers.js";

/** The small study has twelve calls in each repeat. */
async function startQueue(choices: PlanChoices, expirySeconds?: number, changes = {}) {
  const study = await smallStudy({ models: { retry: { attempts: 3 } }, ...changes });
  const store = await scratchStore();
  const jobs = await CallQueue.open(store.location, expirySeconds);
  onTestFinished(() => jobs.close());
  const planned = planSetups(study, choices);
  return {
    store,
    jobs,
    add: async (options: FillOptions = {}) =>
      fillQueues(store, jobs, (await prepareStudy(store, study, planned, options)).works, options),
    work: async (model: ModelSpec, options: Partial<WorkerOptions> = {}) =>
      (
        await runWorker(store, jobs, [model], {
          readers: [answerReader],
          untilDone: true,
          env: {},
          pollMs: 10,
          ...options,
        })
      )[0],
    run: (target = store, options = {}) => runStudy(target, study, planned, { env: {}, ...options }),
    status: async () => (await queueStatuses(store, jobs, study.id))[0],
    cancel: () => cancelQueues(store, jobs, study.id),
    states: async () => tally((await store.reader.selectFrom("calls").select("state").execute()).map((r) => r.state)),
  };
}

/** A mock that answers only once it is opened. */
async function gatedMock() {
  const gate = { open() {} };
  const opened = new Promise<void>((resolve) => Object.assign(gate, { open: resolve }));
  return Object.assign(await startMock("compatible", () => opened.then(() => "4")), gate);
}

test("workers with their own addresses and keys send each attempt once, and come to a direct run's outcome", {
  tags: "slow",
}, async () => {
  const bySeed = ({ body: { seed } }: MockRequest) =>
    seed % 11 === 0 ? { fault: "too_long" as const } : { text: seed % 2 ? "Hm." : "Rating: 2", delayMs: 30 };
  const [planner, ...servers] = await Promise.all([0, 1, 2].map(() => startMock("compatible", bySeed)));
  const model = planner.spec("mock", { quirks: { samplers: "standard" }, price: { input: 1, output: 2 } });
  const queue = await startQueue({ models: [model], temperatures: [1], repeats: 10 });
  const direct = await scratchStore();
  await queue.run(direct);
  const sentDirectly = planner.requests.splice(0).map(({ body }) => JSON.stringify(body));

  expect(await queue.add()).toEqual([{ model: "compatible:mock", calls: 120 }]);
  await Promise.all(
    servers.map((server, n) => queue.work(server.spec(), { env: { COMPATIBLE_API_KEY: `key-of-worker-${n}` } })),
  );

  expect(await outcomes(queue.store)).toEqual(await outcomes(direct));
  const sent = servers.flatMap(({ requests }) => requests.map(({ body }) => JSON.stringify(body)));
  expect(sent.sort()).toEqual(sentDirectly.sort());
  for (const [n, { requests }] of servers.entries())
    expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer key-of-worker-${n}`]),
    );
  expect(await queue.status()).toMatchObject({ done: true, stops: [], workers: 0 });
});

test("a worker takes only its own models and deployments, and keeps to its own concurrency", async () => {
  const mock = await startMock("compatible", { text: "4", delayMs: 20 });
  const queue = await startQueue({ models: [mock.spec("a"), mock.spec("b"), mock.spec("a", { deployment: "4-bit" })] });
  await queue.add();
  expect(await queue.work(mock.spec("a", { concurrency: 2 }))).toMatchObject({ settled: 12 });
  expect([await queue.states(), mock.mostInFlight]).toEqual([{ rated: 12, pending: 24 }, 2]);
});

test("a worker with a bad key says so and leaves its calls to another, however often it is started", async () => {
  const [bad, good] = [await startMock("compatible", { fault: "bad_key" }), await startMock("compatible")];
  const queue = await startQueue({ models: [good.spec()] });
  await queue.add();
  for (let n = 0; n < 7; n++) expect(await queue.work(bad.spec())).toMatchObject({ stop: { cause: "key" } });
  expect(await queue.status()).toMatchObject({ done: false, waiting: 12, stops: [] });
  expect((await queue.status()).workerStops[0]).toMatch(/Worker \d+ on .*401/);

  await queue.work(good.spec());
  expect([await queue.states(), good.requests.length]).toEqual([{ rated: 12 }, 12]);
});

test("three workers together keep to one budget, use it up, and go on when it is raised", async () => {
  // A call can cost 256 tokens × $0.001 and does cost $0.20, so after the ninth, at $1.80, no other fits into $2.
  const mock = await startMock("compatible", { text: "4", outputTokens: 200, delayMs: 30 });
  const queue = await startQueue({ models: [mock.spec("mock", { price: { input: 0, output: 1000 } })], repeats: 5 });
  await queue.add({ budgetUsd: 2 });
  await Promise.all([0, 1, 2].map(() => queue.work(mock.spec())));

  expect(mock.requests).toHaveLength(9);
  expect(await listSpending(queue.store.reader, "small")).toMatchObject([{ usd: expect.closeTo(1.8) }]);
  expect(await queue.status()).toMatchObject({ done: true, stops: [expect.stringMatching(/budget of \$2.00/)] });

  await queue.add({ budgetUsd: 100 });
  await queue.work(mock.spec());
  expect([await queue.states(), mock.requests.length]).toEqual([{ rated: 60 }, 60]);
});

test("a setup with no readable reply stops after its pilot, and spares the others", async () => {
  const mock = await startMock("compatible", ({ body }) => (body.temperature === 0 ? "Hm." : "4"));
  const queue = await startQueue({ models: [mock.spec()], temperatures: [0, 1], repeats: 5 });
  await queue.add();
  await queue.work(mock.spec());
  expect(await queue.states()).toEqual({ unreadable: 20, pending: 40, rated: 60 });
  expect(await queue.status()).toMatchObject({ done: true, stops: [expect.stringMatching(/None of the first 20/)] });

  await queue.add({ pilot: false });
  await queue.work(mock.spec());
  expect(await queue.states()).toEqual({ unreadable: 60, rated: 60 });
});

test("a pilot that one worker has passed is passed for one that joins later", async () => {
  const stop = new AbortController();
  const first = await startMock("compatible", ({ index }) => (index === 15 && stop.abort()) || "4");
  const queue = await startQueue({ models: [first.spec()], repeats: 5 });
  await queue.add();
  await queue.work(first.spec(), { signal: stop.signal, concurrency: 1 });
  await queue.work((await startMock("compatible", "Hm.")).spec());
  expect(await queue.states()).toEqual({ rated: 16, unreadable: 44 });
});

test("adding the same calls while a worker holds some sends none twice", async () => {
  const mock = await gatedMock();
  const queue = await startQueue({ models: [mock.spec()], repeats: 5 });
  await queue.add({ limit: 30 });
  const working = queue.work(mock.spec());
  await eventually(() => expect(mock.requests).toHaveLength(8));

  expect(await queue.add()).toMatchObject([{ calls: 50 }]);
  mock.open();
  await working;

  expect([await queue.states(), mock.requests.length]).toEqual([{ rated: 60 }, 60]);
});

test("a direct run is refused while a worker is at work, and cancelling leaves the waiting calls to it", async () => {
  const mock = await gatedMock();
  const queue = await startQueue({ models: [mock.spec()], repeats: 5 });
  await queue.add();
  const working = queue.work(mock.spec());
  await eventually(() => expect(mock.requests).toHaveLength(8));
  expect((await queue.run()).models).toMatchObject([{ settled: 0, stops: [{ cause: "busy" }] }]);

  expect(await queue.cancel()).toBe(50);
  mock.open();
  expect(await working).toMatchObject({ settled: 10 });

  await queue.run();
  expect([await queue.states(), mock.requests.length]).toEqual([{ rated: 60 }, 60]);
});

test("a worker waits for a direct run, and sends nothing that the run has settled", async () => {
  const mock = await gatedMock();
  const queue = await startQueue({ models: [mock.spec()] });
  await queue.add();
  const running = queue.run();
  await eventually(() => expect(mock.requests).toHaveLength(8));
  const onNotice = (notice: string) => notice.includes("waits for it") && mock.open();
  expect(await queue.work(mock.spec(), { onNotice })).toMatchObject({ settled: 0 });
  await running;
  expect(mock.requests).toHaveLength(12);
});

test("a job that is not touched goes to another worker, and one that is touched does not", async () => {
  const mock = await startMock("compatible");
  const queue = await startQueue({ models: [mock.spec()] }, 1);
  const { jobs } = queue;
  await queue.add();
  const [{ name }] = await listQueues(queue.store.reader, { study: "small" });
  const [touched, abandoned] = [await jobs.take(name), await jobs.take(name)];

  // The database's clock decides the expiry, so its one second must pass.
  await eventually(async () => {
    await jobs.touch(name, [touched.id]);
    await jobs.reclaim();
    expect(await jobs.backlog(name)).toEqual({
      waiting: 12 - touched.calls.length,
      taken: touched.calls.length,
      givenUp: 0,
    });
  });
  expect(await jobs.take(name)).toEqual(abandoned);
  await jobs.giveBack(name, [touched.id, abandoned.id], { suspect: false });
  await queue.work(mock.spec());

  expect([await queue.states(), mock.requests.length]).toEqual([{ rated: 12 }, 12]);
});

test("rejected calls are queued again only on request", async () => {
  const mock = await startMock("compatible", [{ fault: "too_long" }, "4"]);
  const queue = await startQueue({ models: [mock.spec()] });
  await queue.add();
  await queue.work(mock.spec());
  expect(await queue.add()).toEqual([]);
  await queue.add({ retryFailed: true });
  await queue.work(mock.spec());
  expect([await queue.states(), mock.requests.length]).toEqual([{ rated: 12 }, 13]);
});

test("a call that always fails leaves the queue after five turns, and holds up no other", async () => {
  const fails = ({ user }: MockRequest) => user.includes("Guide D is right");
  const mock = await startMock("compatible", (request) => (fails(request) ? { status: 500, body: "Broken." } : "4"));
  const queue = await startQueue({ models: [mock.spec()] });
  await queue.add();
  for (let turn = 0; turn < 5 && !(await queue.status()).done; turn++)
    await queue.work(mock.spec(), { patienceSeconds: 0.2 });

  expect(await queue.states()).toEqual({ rated: 11, pending: 1 });
  expect(await queue.status()).toMatchObject({ done: true, stops: [expect.stringMatching(/gave up/)] });
  mock.script = "4";
  await queue.add();
  await queue.work(mock.spec());
  expect(await queue.status()).toMatchObject({ done: true, calls: 1, stops: [] });
});

test("a worker of an older release sends nothing", async () => {
  const mock = await startMock("compatible");
  const queue = await startQueue({ models: [mock.spec()] });
  await queue.add();
  const readers = [{ ...answerReader, version: answerReader.version - 1 }];
  await expect(queue.work(mock.spec(), { readers })).rejects.toThrow(/newer Twinpanel/);
  expect(mock.requests).toEqual([]);
});

test("a model with no readable reply in any setup closes its queue", async () => {
  const mock = await startMock("compatible", "Hm.");
  const queue = await startQueue({ models: [mock.spec()], temperatures: [1, 1.1, 1.2, 1.3, 1.4, 1.5], repeats: 2 });
  await queue.add();
  await queue.work(mock.spec(), { concurrency: 1 });
  expect(mock.requests).toHaveLength(60);
  expect(await queue.status()).toMatchObject({ done: true, stops: [expect.stringMatching(/first 60 replies/)] });
});

test("in a queue too, answers to an open question do not pass the pilot for ratings", async () => {
  const items = [
    { id: "why", type: "text", text: "Why?" },
    { id: "trust", text: "{name} is right." },
  ];
  const sections = [{ id: "main", pages: [{ id: "one", groups: [{ items }] }] }];
  const mock = await startMock("compatible", "It depends.");
  const queue = await startQueue({ models: [mock.spec()], repeats: 30 }, undefined, {
    scores: [],
    sections,
    models: {},
  });
  await queue.add();
  await queue.work(mock.spec(), { concurrency: 1 });
  expect(await queue.states()).toMatchObject({ unreadable: 20 });
  expect(await queue.status()).toMatchObject({ stops: [expect.stringMatching(/None of the first 20 replies/)] });
});
