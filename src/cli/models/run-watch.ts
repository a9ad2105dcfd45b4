import { setFlagsFromString } from "node:v8";
import type { RunOptions } from "../../models/calls/run-options.js";
import { type RunFlags, runOptionsOf } from "./run-options.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** npm passes Ctrl-C on to a process that the terminal has signalled already. */
const SAME_KEYPRESS_MS = 500;

/** The first signal ends `work` once its replies in flight are stored, and the second gives those up. */
export async function untilInterrupted<T>(
  work: (signals: { signal: AbortSignal; cancel: AbortSignal }) => Promise<T>,
  say: (line: string) => void = console.error,
): Promise<T> {
  const [finish, cancel] = [new AbortController(), new AbortController()];
  let firstAt = 0;
  const release = () => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = () => {
    if (!finish.signal.aborted) {
      firstAt = performance.now();
      say(
        "Stopping once the replies in flight are stored. Press Ctrl-C again to give them up, though they may be charged for.",
      );
      finish.abort();
    } else if (performance.now() - firstAt > SAME_KEYPRESS_MS) {
      cancel.abort();
      release();
    }
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work({ signal: finish.signal, cancel: cancel.signal });
  } finally {
    release();
  }
}

/**
 * Gives `work` the options of a run in a terminal: the flags, a progress bar that each `onStart` begins anew,
 * notices and stops on stderr, and Ctrl-C. A stop makes the exit code 2.
 */
export async function watchRun<T>(flags: RunFlags, work: (options: RunOptions) => Promise<T>): Promise<T> {
  const { Progress } = await import("./run-progress.js");
  const progress = new Progress();
  // Where memory is plentiful V8 lets garbage grow to four times the live heap, and a local model needs that room.
  setFlagsFromString("--heap-growing-percent=40");
  // A closed terminal or pipe must not end the process while paid replies are in flight.
  process.stderr.on("error", () => {});
  try {
    return await untilInterrupted(
      (signals) =>
        work({
          ...runOptionsOf(flags),
          ...signals,
          onStart: (calls) => progress.start(calls),
          onOutcome: (_model, state) => progress.count(state),
          onEnd: () => progress.end(),
          onNotice: (sentence) => progress.say(sentence),
          onStop: (model, { message, advice }) => {
            process.exitCode = 2;
            const name = model.label ?? model.id;
            progress.say(`${message.startsWith(`${name} `) ? "" : `${name}: `}${message} ${advice}`);
          },
        }),
      (line) => progress.say(line),
    );
  } finally {
    progress.end();
  }
}
