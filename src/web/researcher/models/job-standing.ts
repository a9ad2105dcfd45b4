import type { Progress } from "../../../jobs/events.js";
import type { StoredJob } from "../../../store/dashboard/jobs.js";
import { moment } from "../wording.js";

/** Without a heartbeat for this long, the server that started a job is taken to be gone. */
const LOST_MS = 60_000;

export const EXIT_CODES = { finished: 0, failed: 1, stopped: 2 };

const GOES_ON = "You can close this page. The work goes on as long as the server runs.";
const STATES = {
  running: { tone: "success", meaning: GOES_ON },
  waiting: { tone: "warning", meaning: GOES_ON },
  stopping: {
    tone: "warning",
    meaning:
      "The replies in flight are being stored, since they are paid for. If you stop without waiting they are lost: the provider may still charge for them, and going on asks for them again.",
  },
  stopped: {
    tone: "warning",
    meaning: "It ended with calls left. Every reply so far is stored, and going on sends only the rest.",
  },
  failed: { tone: "danger", meaning: "It could not do its work. The messages below say why." },
  finished: { tone: "", meaning: null },
};

function stateOf({ stop_requests, waiting, exit_code }: StoredJob, alive: boolean): keyof typeof STATES {
  if (alive) return stop_requests > 0 ? "stopping" : waiting ? "waiting" : "running";
  return exit_code === EXIT_CODES.finished ? "finished" : exit_code === EXIT_CODES.failed ? "failed" : "stopped";
}

/** A job as its pages show it. */
export function jobStanding(job: StoredJob, now: Date) {
  const alive = job.finished_at === null && now.getTime() - Date.parse(job.active_at) < LOST_MS;
  const state = stateOf(job, alive);
  const progress: Progress | null = job.progress === null ? null : JSON.parse(job.progress);
  const output = job.output.trim();
  return {
    ...job,
    alive,
    state,
    tone: STATES[state].tone,
    meaning: STATES[state].meaning ?? `It ended at ${moment(job.finished_at)}.`,
    progress,
    waits: alive && job.waiting ? job.waiting.split("\n") : [],
    /** Sentences wrap, and the lines of a table do not. */
    messages: output ? output.split("\n").map((text) => ({ text, tabular: /\S {2}/.test(text) })) : [],
  };
}
