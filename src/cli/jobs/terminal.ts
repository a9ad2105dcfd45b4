import { collectSooner } from "../../base/heap.js";
import type { JobEvent } from "../../jobs/events.js";
import { runJob } from "../../jobs/run-job.js";
import { sentencesOf } from "../../jobs/sentences.js";
import type { JobSpec } from "../../jobs/spec.js";
import type { Study } from "../../study/study.js";
import { setupsText } from "../models/status-text.js";
import { inFlags } from "../remedies.js";
import { SECOND_INTERRUPT, untilInterrupted } from "./interrupts.js";
import { ProgressBar } from "./progress-bar.js";
import { waitLines } from "./wait-lines.js";

/** Lets a command replace the text printed for an event. Returning undefined keeps `sentences`. */
export type Printer = (event: JobEvent, sentences: string) => string | undefined;

/** Runs a job with results on stdout and all else on stderr. Ctrl-C stops it; a stopped job exits with code 2. */
export async function runInTerminal(study: Study, spec: JobSpec, database: string, print?: Printer) {
  const bar = new ProgressBar();
  const onWaits = waitLines((line) => bar.say(line));
  const onEvent = (event: JobEvent) => {
    const sentences = inFlags(sentencesOf(event, study).join("\n"));
    switch (event.kind) {
      case "progress":
        bar.show(event.progress);
        return event.step === "ends" ? bar.end() : undefined;
      case "waiting":
        return onWaits(event.waits);
      case "notice":
      case "stop":
      case "embedding":
        return bar.say(sentences);
      case "stopping":
        return bar.say(`The work was interrupted. ${sentences} ${SECOND_INTERRUPT}`);
      case "asked":
        return console.log(`${setupsText(event.setups)}\n\n${sentences}`);
      default:
        return console.log(print?.(event, sentences) ?? sentences);
    }
  };
  collectSooner();
  try {
    const ending = await untilInterrupted((signals) => runJob(spec, onEvent, { study, database, ...signals }));
    if (ending === "stopped") process.exitCode = 2;
  } finally {
    bar.end();
  }
}
