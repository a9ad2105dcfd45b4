import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "../../../base/user-error.js";
import type { ModelSpec } from "../../../models/providers/model-spec.js";
import { addJob, changeJob, findJob, listJobs, type StoredJob } from "../../../store/dashboard/jobs.js";
import { STUDY_FILE } from "../../../study/load.js";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import { startProgram } from "../background/programs.js";
import { flagsOf, type Order } from "./orders.js";

const LOOK_MS = 500;
const HEARTBEAT_MS = 10_000;
/** Without a heartbeat for this long, the server that started a job is taken to be gone. */
const LOST_MS = 60_000;
/** How long a server that shuts down waits for replies in flight, and then again for the process to end. */
const GRACE_MS = 10_000;
const KEPT_OUTPUT = 50_000;
export const LISTED_JOBS = 8;

const PROGRESS_LINE = /^(\d+) of (\d+) calls, (\d+) without an answer\n?/gm;

/** A job as its pages show it. */
export function jobStanding(job: StoredJob, now: Date) {
  const alive = job.finished_at === null && now.getTime() - Date.parse(job.active_at) < LOST_MS;
  const ending = job.exit_code === 0 ? "finished" : job.exit_code === 1 ? "failed" : "stopped";
  const [, done, total, unanswered] = [...job.output.matchAll(PROGRESS_LINE)].at(-1) ?? [];
  return {
    ...job,
    alive,
    state: alive ? (job.stop_requests > 0 ? "stopping" : "running") : ending,
    progress: total ? { done: Number(done), total: Number(total), unanswered: Number(unanswered) } : null,
    output: job.output
      .replace(PROGRESS_LINE, "")
      .replace(/ Press Ctrl-C.*/, "")
      .trim(),
  };
}

/** The commands that this server has started. Any server on the database can show them and ask them to stop. */
export class Jobs {
  private readonly watched = new Set<Promise<void>>();
  private closingSince = Number.POSITIVE_INFINITY;

  constructor(private readonly context: WebContext) {}

  async start(study: Study, order: Order, form: string, budgetUsd: number | undefined): Promise<number> {
    const { store, now, log } = this.context;
    const { command, models } = order;
    const number = await store.write(async (db) => {
      const latest = await listJobs(db, study.id, command, LISTED_JOBS);
      if (latest.some((job) => job.form === form && jobStanding(job, now()).alive))
        throw new UserError("This is running already.");
      const time = now().toISOString();
      return addJob(db, {
        ...{ study: study.id, command, form, output: "", started_at: time, active_at: time, stop_requests: 0 },
        title: models.map(({ label, id }) => label ?? id).join(", "),
        simulated: models.some(({ provider }) => provider === "simulated") ? 1 : 0,
      });
    });
    const watching = this.run(study, order, number, budgetUsd)
      .catch((error) => ({ exit_code: 1, output: messageOf(error) }))
      .then((ending) => store.write((db) => changeJob(db, number, { ...ending, finished_at: now().toISOString() })))
      .catch((error) => log(`The end of a job could not be stored: ${messageOf(error)}`))
      .finally(() => this.watched.delete(watching));
    this.watched.add(watching);
    return number;
  }

  async close(): Promise<void> {
    this.closingSince = performance.now();
    await Promise.all(this.watched);
  }

  private async run(study: Study, order: Order, number: number, budgetUsd: number | undefined) {
    const folder = await mkdtemp(join(tmpdir(), "twinpanel-job-"));
    try {
      const [studyFolder, modelsFile] = [join(folder, "study"), join(folder, "models.yaml")];
      await writeStudy(studyFolder, study);
      await writeFile(modelsFile, JSON.stringify({ models: order.models.map(entryOf) }));
      const args = [order.command, studyFolder, `--models=${modelsFile}`, ...flagsOf(order, budgetUsd)];
      const child = startProgram(this.context, "cli/supervised.js", args, { stdio: ["ignore", "pipe", "pipe", "ipc"] });
      return await this.watch(child, study.id, number, (text) => text.replaceAll(studyFolder, study.id));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Stores the output as it comes, and passes on each request to stop. */
  private async watch(child: ChildProcess, study: string, number: number, tidy: (text: string) => string) {
    const { store, now, log } = this.context;
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        // Only the latest count is kept, or a night's counts would push out what matters.
        output = ((text.match(PROGRESS_LINE) ? output.replace(PROGRESS_LINE, "") : output) + text).slice(-KEPT_OUTPUT);
      });
    }
    const ended = once(child, "close");
    let [stored, storedAt, interrupts, interruptedAt] = ["", 0, 0, Number.NEGATIVE_INFINITY];
    while (!(await Promise.race([ended, sleep(LOOK_MS)]))) {
      const closing = performance.now() - this.closingSince;
      let wanted = closing > GRACE_MS ? 2 : closing >= 0 ? 1 : 0;
      if (closing > 2 * GRACE_MS) child.kill("SIGKILL");
      try {
        wanted = Math.max(wanted, (await findJob(store.reader, study, number))?.stop_requests ?? 0);
        if (output !== stored || performance.now() - storedAt > HEARTBEAT_MS) {
          [stored, storedAt] = [output, performance.now()];
          await store.write((db) => changeJob(db, number, { output: tidy(stored), active_at: now().toISOString() }));
        }
      } catch (error) {
        log(`A job's progress could not be stored: ${messageOf(error)}`);
      }
      // Two interrupts close together would be taken for one keypress, so the second is repeated until it is heard.
      if (interrupts < wanted || (wanted === 2 && performance.now() - interruptedAt > GRACE_MS)) {
        [interrupts, interruptedAt] = [interrupts + 1, performance.now()];
        child.send("interrupt", () => {});
      }
    }
    return { exit_code: child.exitCode, output: tidy(output) };
  }
}

/** The study as it is served, so that models get the very words that people do, whatever its folder holds by now. */
async function writeStudy(folder: string, { definition, pictures }: Study): Promise<void> {
  const files = [...pictures].map(([name, { bytes }]): [string, Uint8Array | string] => [name, bytes]);
  for (const [name, content] of [...files, [STUDY_FILE, JSON.stringify(definition)] as const]) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

function entryOf({ provider, name, ...entry }: ModelSpec) {
  return entry;
}
