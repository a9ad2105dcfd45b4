import { collectSooner } from "../../../base/heap.js";
import { messageOf } from "../../../base/user-error.js";
import type { JobEnding, JobEvent } from "../../../jobs/events.js";
import { runJob } from "../../../jobs/run-job.js";
import type { JobSpec } from "../../../jobs/spec.js";
import { withStore } from "../../../store/store.js";
import { readStudy } from "../../../store/studies.js";

export type ToJob = { kind: "start"; spec: JobSpec; revision: string } | { kind: "stop"; now: boolean };
export type FromJob = JobEvent | { kind: "ended"; ending: JobEnding } | { kind: "failed"; error: string };

const [finish, cancel] = [new AbortController(), new AbortController()];

/** Messages the parent process. Errors are ignored, so that models' replies are still stored if it has died. */
const tell = (message: FromJob) => new Promise((sent) => process.send?.(message, sent));

/** Runs the job on the study as published, not on its file, so that models get the same wording as people. */
async function start(spec: JobSpec, revision: string): Promise<void> {
  const database = process.env.TWINPANEL_DB ?? "";
  try {
    const study = await withStore(database, ({ reader }) => readStudy(reader, revision), { mustExist: true });
    const ending = await runJob(spec, tell, { study, database, signal: finish.signal, cancel: cancel.signal });
    await tell({ kind: "ended", ending });
  } catch (error) {
    await tell({ kind: "failed", error: messageOf(error) });
  }
  process.exit();
}

collectSooner();
process.stderr.on("error", () => {});
process.on("message", (message: ToJob) => {
  if (message.kind === "start") return void start(message.spec, message.revision);
  finish.abort();
  if (message.now) cancel.abort();
});
// Stop with the server, or the job would keep spending unattended. Signals from a service manager arrive here too.
for (const event of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(event, () => finish.abort());
if (!process.connected) finish.abort();
