// The dashboard does its tasks and jobs in other processes, which take about a second to load. These stand-ins do the
// same work in the test's own process. Tests that start `serve` or the dashboard's thread get the real ones.
import type { ChildProcess } from "node:child_process";
import { EventEmitter } from "node:events";
import { deserialize, serialize } from "node:v8";
import PQueue from "p-queue";
import { messageOf } from "../../src/base/user-error.js";
import { runJob } from "../../src/jobs/run-job.js";
import { openStore, type Store } from "../../src/store/store.js";
import { readStudy } from "../../src/store/studies.js";
import type { WebContext } from "../../src/web/context.js";
import { referredStudy } from "../../src/web/researcher/background/study-reference.js";
import type { TaskRunner } from "../../src/web/researcher/background/task-runner.js";
import { TASKS } from "../../src/web/researcher/background/tasks.js";

/** The copy that a message to another process makes. */
const copyOf = (value: unknown) => deserialize(serialize(value));

export function localRunner({ store: { location } }: WebContext): TaskRunner {
  const queue = new PQueue({ concurrency: 1 });
  let store: Store | undefined;
  return {
    run: (name, reference, input, bytes = new Uint8Array()) =>
      queue.add(async () => {
        store ??= await openStore(location);
        const study = await referredStudy(store.reader, { ...reference, whole: copyOf(reference.whole) });
        const task: any = await TASKS[name]();
        return copyOf(await task(store, study, copyOf(input), Buffer.from(bytes)));
      }),
    async close() {
      await queue.onIdle();
      await store?.close();
      // A test that restarts its server closes it once more when it ends.
      store = undefined;
    },
  };
}

export function localJob({ store, environment: env }: WebContext): ChildProcess {
  const [child, finish, cancel] = [new EventEmitter(), new AbortController(), new AbortController()];
  const tell = (message: unknown) => void child.emit("message", copyOf(message));
  async function run({ spec, revision }) {
    const study = await readStudy(store.reader, revision);
    return runJob(spec, tell, { study, env, database: store.location, signal: finish.signal, cancel: cancel.signal });
  }
  function send(message) {
    if (message.kind === "start") {
      run(copyOf(message))
        .then(
          (ending) => tell({ kind: "ended", ending }),
          (error) => tell({ kind: "failed", error: messageOf(error) }),
        )
        .finally(() => child.emit("close", 0));
      return;
    }
    finish.abort();
    if (message.now) cancel.abort();
  }
  return Object.assign(child, { send, kill: () => cancel.abort() }) as unknown as ChildProcess;
}
