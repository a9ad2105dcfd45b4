import { z } from "zod";
import { sumOf } from "../base/sum-of.js";
import { UserError } from "../base/user-error.js";
import { runJudges } from "../coding/judge/judge.js";
import { judgeProgress } from "../coding/progress.js";
import type { ModelResult } from "../models/calls/run-calls.js";
import type { RunOptions } from "../models/calls/run-options.js";
import { nameOf } from "../models/providers/model-spec.js";
import { runStudy } from "../models/run-study.js";
import { setupStatuses } from "../models/status.js";
import { type Store, withStore } from "../store/store.js";
import type { Study } from "../study/study.js";
import type { JobEnding, OnEvent } from "./events.js";
import { judgesOf, planRun } from "./plans.js";
import { type JobSpec, jobSpecSchema, needsAnswers, type SpecOf } from "./spec.js";
import { watchWaits } from "./waits.js";

/** A simulated model settles thousands of calls a second, and nobody reads that fast. */
const PROGRESS_MS = 100;

export interface JobContext extends Pick<RunOptions, "env" | "signal" | "cancel"> {
  study: Study;
  /** A path or an address, as `openStore` takes it. */
  database: string;
}

/** What each kind of job works with. */
export interface OpenJob {
  store: Store;
  study: Study;
  options: RunOptions;
  onEvent: OnEvent;
}

/** Does a job to its end, or until `signal` or a stop leaves the rest for the next one. */
export async function runJob(given: JobSpec, onEvent: OnEvent, context: JobContext): Promise<JobEnding> {
  const parsed = jobSpecSchema.safeParse(given);
  if (!parsed.success) throw new UserError(`The job cannot be started.\n${z.prettifyError(parsed.error)}`);
  const spec = parsed.data;
  const { study, database, ...control } = context;
  // Planned first, so that a mistyped role makes no empty database.
  const work = await workOf(study, spec);

  let stopped = false;
  const onStop: RunOptions["onStop"] = (model, stop) => {
    stopped = true;
    onEvent({ kind: "stop", model: nameOf(model), stop });
  };
  const onAbort = () => onEvent({ kind: "stopping" });
  control.signal?.addEventListener("abort", onAbort);
  try {
    const ending = await watchWaits(
      (waits) => onEvent({ kind: "waiting", waits }),
      (hooks) => {
        const onNotice = (text: string) => onEvent({ kind: "notice", text });
        const options = { ...spec, ...control, ...hooks, ...progressHooks(onEvent), onStop, onNotice };
        const mustExist = needsAnswers(spec);
        return withStore(database, (store) => work({ store, study, options, onEvent }), { mustExist });
      },
    );
    return stopped ? "stopped" : ending;
  } finally {
    control.signal?.removeEventListener("abort", onAbort);
  }
}

/** The protocol's code is loaded only for its own jobs, since it brings all the analyses with it. */
async function workOf(study: Study, spec: JobSpec): Promise<(job: OpenJob) => Promise<JobEnding>> {
  switch (spec.command) {
    case "run":
      return askModels(study, spec);
    case "judge":
      return (job) => judgeTexts(job, spec);
    case "protocol":
      return async (job) => (await import("./protocol-job.js")).followProtocol(job, spec);
    case "embed":
      return async (job) => (await import("./protocol-job.js")).embed(job, spec.embedder);
  }
}

function progressHooks(onEvent: OnEvent): Pick<RunOptions, "onStart" | "onOutcome" | "onEnd"> {
  let progress = { done: 0, total: 0, unanswered: 0 };
  let due: NodeJS.Timeout | undefined;
  const tell = (step: "begins" | "goes_on" | "ends") => {
    clearTimeout(due);
    due = undefined;
    if (progress.total > 0) onEvent({ kind: "progress", progress: { ...progress }, step });
  };
  return {
    onStart(total) {
      progress = { done: 0, total, unanswered: 0 };
      tell("begins");
    },
    onOutcome(_model, state) {
      progress.done++;
      if (state !== "rated") progress.unanswered++;
      due ??= setTimeout(() => tell("goes_on"), PROGRESS_MS);
    },
    onEnd: () => tell("ends"),
  };
}

const settledBy = (models: ModelResult[]) => (models.length > 0 ? sumOf(models, ({ settled }) => settled) : null);

async function askModels(study: Study, spec: SpecOf<"run">) {
  const plan = await planRun(study, spec);
  return async ({ store, options, onEvent }: OpenJob): Promise<JobEnding> => {
    const { planned, notices } = await plan(store);
    for (const text of notices) onEvent({ kind: "notice", text });
    const { setups, models } = await runStudy(store, study, planned, options);
    onEvent({ kind: "asked", setups: await setupStatuses(store.reader, setups), settled: settledBy(models) });
    return "finished";
  };
}

async function judgeTexts({ store, study, options, onEvent }: OpenJob, spec: SpecOf<"judge">): Promise<JobEnding> {
  const planned = await judgesOf(store, study, spec);
  const { coders, models } = await runJudges(store, planned, options);
  const judges = [];
  for (const [index, coder] of coders.entries()) {
    const judge = planned[index];
    if (judge) judges.push({ codebook: judge.codebook.id, ...(await judgeProgress(store.reader, coder, judge)) });
  }
  onEvent({ kind: "judged", judges, settled: settledBy(models) });
  return "finished";
}
