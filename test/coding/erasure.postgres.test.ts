import { expect, onTestFinished, test } from "vitest";
import { prepareJudges } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { verdictReader } from "../../src/coding/judge/verdict-reader.js";
import { eraseParticipant } from "../../src/humans/withdrawal.js";
import { fillQueues } from "../../src/models/queue/fill-queues.js";
import { runWorker } from "../../src/models/queue/worker.js";
import { CallQueue } from "../../src/store/calls/queue.js";
import { startMock } from "../models/providers/mock-servers.js";
import { startCoding, verdictOn } from "./explained.js";

test("a worker sends no more of the calls that it has taken once their writer withdraws", async () => {
  const { store, study, write, writers } = await startCoding();
  const { id } = await write(["Knows the streets.", "Was right before.", "Seems sure of it."]);
  const mock = await startMock("compatible", async (request) => {
    await eraseParticipant(store, study.id, id);
    return verdictOn(request, "Skill");
  });
  const jobs = await CallQueue.open(store.location);
  onTestFinished(() => jobs.close());
  const judges = await planJudges(store.reader, study, await writers(), { models: [mock.spec()] });
  const queued = await fillQueues(store, jobs, (await prepareJudges(store, judges)).works, {});

  await runWorker(store, jobs, [mock.spec()], { readers: [verdictReader], untilDone: true, env: {}, concurrency: 1 });

  expect(queued).toMatchObject([{ calls: 3 }]);
  expect(mock.requests).toHaveLength(1);
});
