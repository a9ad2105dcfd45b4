import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { remedy } from "../../src/base/remedy.js";
import { waitLines } from "../../src/cli/jobs/wait-lines.js";
import { inFlags } from "../../src/cli/remedies.js";
import type { JobEvent } from "../../src/jobs/events.js";
import { runJob } from "../../src/jobs/run-job.js";
import type { JobSpec } from "../../src/jobs/spec.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { startMock } from "../models/providers/mock-servers.js";
import { startCommand } from "../support/command.js";
import { eventually } from "../support/eventually.js";
import { scratchDatabase, scratchSqlite } from "../support/store.js";
import { smallStudy, studyFolder } from "../support/study.js";

const REPLY = "Rating: 4\nExplanation: It knows the town.";

async function start(spec: JobSpec, signal?: AbortSignal, cancel?: AbortSignal) {
  const events: JobEvent[] = [];
  const context = { study: await smallStudy(), database: await scratchDatabase(), env: {}, signal, cancel };
  return { events, ending: runJob(spec, (event) => events.push(event), context) };
}

test("a run tells its progress and its result", async () => {
  const { events, ending } = await start({ command: "run", models: [modelSpec("simulated:a")], limit: 5 });

  expect(await ending).toBe("finished");
  expect(events.filter((event) => event.kind === "progress" && event.step !== "goes_on")).toMatchObject([
    { step: "begins", progress: { done: 0, total: 5 } },
    { step: "ends", progress: { done: 5, total: 5 } },
  ]);
  expect(events.at(-1)).toMatchObject({ kind: "asked", settled: 5, setups: [{ planned: 12, calls: { pending: 7 } }] });
});

test("a wrong spec or role is refused before a database is made", async () => {
  const context = { study: await smallStudy(), database: scratchSqlite() };
  const run = { command: "run", models: [modelSpec("simulated:a")] };
  const refusal = (changes: object) => runJob({ ...run, ...changes } as JobSpec, () => {}, context);

  await expect(refusal({ budget: 5 })).rejects.toThrow(/"budget"/);
  await expect(refusal({ limit: -1 })).rejects.toThrow(/limit/);
  await expect(refusal({ roles: ["pirate"] })).rejects.toThrow(/pirate/);
  expect(existsSync(context.database)).toBe(false);
});

test("within 30 s a run says which model hangs, and not which answers, and then that the wait is over", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let release = (_reply: string) => {};
  const released = new Promise<string>((resolve) => {
    release = resolve;
  });
  const [slow, quick] = [await startMock("compatible", () => released), await startMock("compatible", REPLY)];
  const models = [slow.spec("slow", { concurrency: 3 }), quick.spec("quick")];
  const { events, ending } = await start({ command: "run", models });
  const waits = () => events.flatMap((event) => (event.kind === "waiting" ? [event.waits] : []));
  const done = () => events.findLast((event) => event.kind === "progress")?.progress.done;
  while (slow.requests.length < 3 || done() !== 12) await new Promise((wake) => setTimeout(wake, 20));

  vi.advanceTimersByTime(5000);
  expect(waits()).toEqual([]);
  vi.advanceTimersByTime(25_000);
  expect(waits().at(-1)).toMatchObject([{ model: "compatible:slow", cause: "reply", calls: 3, seconds: 30 }]);
  const said: string[] = [];
  waits().forEach(waitLines((line) => said.push(line)));
  expect(said).toEqual([expect.stringMatching(/^compatible:slow has sent no reply for 10 s, with 3 calls in flight/)]);

  release(REPLY);
  expect(await ending).toBe("finished");
  expect(waits().at(-1)).toEqual([]);
});

test("the terminal names a rate limit, and the flag that bounds it", { tags: "slow" }, async () => {
  const limited = { status: 429, body: { error: { message: "Slow down" } }, headers: { "retry-after": "200" } };
  const mock = await startMock("compatible", limited);
  const { output } = startCommand(["run", studyFolder(), "--model", "compatible:busy", "--base-url", mock.url]);

  await eventually(() => expect(output.stderr).toMatch(/compatible:busy .* rate limit .*--patience.*Slow down/));
});

test("a remedy is worded with its argument, and other text is left alone", () => {
  expect(inFlags(`Use ${remedy("restore", "role")}, ‹constructor› or ‹none›.`)).toBe(
    "Use --restore role, ‹constructor› or ‹none›.",
  );
});

test("no message of a job's layers names a flag that the dashboard would show", () => {
  const source = join(import.meta.dirname, "../../src");
  // These are reached from the command line alone.
  const ofCommands = /models-file\.ts|batch/;
  const named = ["jobs", "models", "protocol", "coding"]
    .flatMap((layer) => readdirSync(join(source, layer), { recursive: true }).map((file) => join(layer, String(file))))
    .filter((file) => file.endsWith(".ts") && !ofCommands.test(file))
    .flatMap((file) => readFileSync(join(source, file), "utf8").split("\n"))
    .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && /(?<![\w-]|&& )--[a-z]/.test(line));
  expect(named).toEqual([]);
});
