// Workers on a throw-away PostgreSQL server, against a mock that answers after a fixed time and counts each request.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../dist/base/digest.js";
import { createDatabase, runSql, startPostgres } from "../test/support/postgres.mjs";
import { report, scaled, scratchFolder, seconds } from "./measure.mjs";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const MODEL = ["--model", "compatible:mock"];
/** The comparison of speeds must be bound by latency, not by the CPU. */
const [QUICK_MS, SLOW_MS] = [200, 1000];
let latencyMs = QUICK_MS;
const cwd = scratchFolder();

/** Every request in the order of arrival. A worker's address is /NUMBER/v1. */
let requests = [];
const mock = createServer(async (request, response) => {
  const body = await text(request).catch(() => "");
  if (!body) return response.writeHead(404).end();
  const entry = { worker: Number(request.url.split("/")[1]), call: digest(body), at: performance.now() };
  requests.push(entry);
  await sleep(latencyMs);
  const choice = { message: { content: "Rating: 4\nExplanation: It fits best." }, finish_reason: "stop" };
  response.end(JSON.stringify({ model: "mock", choices: [choice] }));
}).listen(0, "127.0.0.1");
await once(mock, "listening");
const postgres = await startPostgres({ durable: true });
const children = [];

function start(database, args) {
  const env = { TWINPANEL_DB: database };
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  children.push(child);
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { child, succeeds: () => ended.then(([[code], stderr]) => assert.equal(code, 0, stderr)) };
}

async function queued(calls) {
  const database = await createDatabase(postgres.url);
  await start(database, ["queue", "add", "pma", ...MODEL, "--repeats", "200", "--limit", String(calls)]).succeeds();
  requests = [];
  return database;
}

function startWorkers(database, length, concurrency) {
  return Array.from({ length }, (_, number) => {
    const address = ["--base-url", `http://127.0.0.1:${mock.address().port}/${number}/v1`];
    return start(database, ["worker", ...MODEL, ...address, "--concurrency", String(concurrency), "--until-done"]);
  });
}

async function survival(calls, concurrency) {
  const database = await queued(calls);
  const [victim, ...others] = startWorkers(database, 3, concurrency);
  const reach = async (share) => {
    while (requests.length < calls * share && others.some(({ child }) => child.exitCode === null)) await sleep(5);
  };
  await reach(0.3);
  victim.child.kill("SIGKILL");
  await once(victim.child, "exit");
  await reach(0.6);
  await postgres.crash();
  await sleep(3000);
  await postgres.start();
  await Promise.all(others.map(({ succeeds }) => succeeds()));
  await start(database, ["queue", "watch", "pma"]).succeeds();

  const { rows } = await runSql(
    database,
    `SELECT count(*)::int FROM calls WHERE state = 'rated' AND (SELECT count(*) FROM attempts WHERE call = number) = 1`,
  );
  const senders = new Map();
  for (const { call, worker } of requests) senders.set(call, [...(senders.get(call) ?? []), worker]);
  const repeated = [...senders.values()].filter(({ length }) => length > 1);
  assert.equal(senders.size, calls);
  report("Calls with exactly one outcome, after a killed worker and a crashed database", rows[0].count, {
    atLeast: calls,
    detail: `${rows[0].count} of ${calls}`,
  });
  report("Calls sent twice", repeated.length, { atMost: concurrency, detail: "the killed worker's concurrency" });
  const needless = repeated.filter((workers) => workers.length > 2 || workers[0] !== 0);
  report("Of those, not in flight from the killed worker", needless.length, { atMost: 0 });
}

/** Seconds from the first request to the last reply, and from starting the workers until all have exited. */
async function timed(workers, calls) {
  const database = await queued(calls);
  const whole = await seconds(() => Promise.all(startWorkers(database, workers, 8).map(({ succeeds }) => succeeds())));
  assert.equal(requests.length, calls);
  return { sending: (requests.at(-1).at + latencyMs - requests[0].at) / 1000, whole };
}

try {
  await survival(scaled(20_000), 32);
  latencyMs = SLOW_MS;
  const calls = scaled(1200);
  const [one, three] = [await timed(1, calls), await timed(3, calls)];
  const times = (field) => `${one[field].toFixed(1)} s and ${three[field].toFixed(1)} s`;
  report("Three workers against one", one.whole / three.whole, {
    unit: "times as fast",
    atLeast: 2.7,
    detail: `${calls} calls of ${latencyMs} ms, 8 at once in each: ${times("whole")} from start to exit, ${times("sending")} of it sending`,
  });
} finally {
  for (const child of children) child.kill("SIGKILL");
  await postgres.stop();
  mock.close();
}
