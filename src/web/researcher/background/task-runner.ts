import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import PQueue from "p-queue";
import { UserError } from "../../../base/user-error.js";
import type { WebContext } from "../../context.js";
import { startProgram } from "./programs.js";
import type { StudyReference } from "./study-reference.js";
import type { TaskAnswer, TaskInput, TaskName, TaskOutput } from "./tasks.js";

export type TaskRunner = Pick<ProcessRunner, "run" | "close">;

const IDLE_MS = 5 * 60_000;
/** A larger upload gets a new process, so that its memory does not come on top of what earlier tasks left. */
const LARGE_UPLOAD_BYTES = 10e6;

/** Runs tasks one at a time in a child process, so that long reads and analyses do not delay participants. */
export class ProcessRunner {
  private readonly queue = new PQueue({ concurrency: 1 });
  private child: ChildProcess | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly context: WebContext) {}

  /** `bytes` are an uploaded file's. They go to the child's standard input, since a message would copy them whole. */
  run<Name extends TaskName>(
    name: Name,
    { revision, corrections, languages, whole }: StudyReference,
    input: TaskInput<Name>,
    bytes: Uint8Array = new Uint8Array(),
  ) {
    return this.queue.add(async () => {
      clearTimeout(this.idle);
      try {
        const answer = await this.ask(
          { name, revision, corrections, languages, whole, input, size: bytes.length },
          bytes,
        );
        if ("error" in answer) throw new (answer.mendable ? UserError : Error)(answer.error);
        return answer.output as TaskOutput<Name>;
      } finally {
        this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
      }
    });
  }

  async close(): Promise<void> {
    this.queue.clear();
    await this.end();
  }

  private async ask(task: object, bytes: Uint8Array): Promise<TaskAnswer> {
    if (bytes.length > LARGE_UPLOAD_BYTES) await this.end();
    if (!this.child?.connected) this.child = startProgram(this.context, "task-process");
    const settled = new AbortController();
    const { signal } = settled;
    const ended = once(this.child, "exit", { signal }).then(([code, cause]) => {
      throw new Error(`The background process ended with ${cause ?? code}. It may have run out of memory.`);
    });
    this.child.send(task);
    if (bytes.length > 0) this.child.stdin?.write(bytes);
    const [answer] = await Promise.race([once(this.child, "message", { signal }), ended]).finally(() =>
      settled.abort(),
    );
    return answer;
  }

  private async end(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.connected && child.kill()) await once(child, "exit");
  }
}

/** Two runners, so that a list of participants never waits behind an export. */
export interface TaskRunners {
  quick: TaskRunner;
  slow: TaskRunner;
}
