import { expect, onTestFinished, test } from "vitest";
import { answerReader } from "../../../src/models/forms/answer-reader.js";
import { planSetups } from "../../../src/models/plan.js";
import { fillQueues } from "../../../src/models/queue/fill-queues.js";
import { runWorker } from "../../../src/models/queue/worker.js";
import { prepareStudy } from "../../../src/models/run-study.js";
import { CallQueue } from "../../../src/store/calls/queue.js";
import { translatedStudy } from "../../support/languages.js";
import { startMock } from "../providers/mock-servers.js";
import { rating, SMALL_CALLS, startLab } from "../running.js";

test("a worker continues each conversation in its language, with the calls that a run would send", async () => {
  const [lab, mock] = [await startLab(await translatedStudy(["el"])), await startMock("compatible", rating(4))];
  const choices = { models: [mock.spec()], languages: ["all"], asking: "conversation" as const };
  const jobs = await CallQueue.open(lab.store.location);
  onTestFinished(() => jobs.close());
  const { works } = await prepareStudy(lab.store, lab.study, planSetups(lab.study, choices));
  await fillQueues(lab.store, jobs, works);

  await runWorker(lab.store, jobs, choices.models, { readers: [answerReader], untilDone: true, pollMs: 10, env: {} });

  expect(mock.requests.filter(({ user }) => /\p{sc=Greek}/u.test(user))).toHaveLength(SMALL_CALLS);
  await lab.run(choices.models, choices);
  expect(mock.requests).toHaveLength(2 * SMALL_CALLS);
});
