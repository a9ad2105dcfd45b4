import { messageOf, UserError } from "../../../base/user-error.js";
import { openStore, type Store } from "../../../store/store.js";
import { readStudy } from "../../../store/studies.js";
import { type Study, withCorrections } from "../../../study/study.js";

import type { StudyReference } from "./task-runner.js";
import { TASKS, type TaskAnswer, type TaskName } from "./tasks.js";

let store: Store | undefined;
const studies = new Map<string, Study>();

/** Reads a task's uploaded file. The next task's is not sent until this one is answered. */
async function readUpload(size: number) {
  const bytes = Buffer.alloc(size);
  if (size === 0) return bytes;
  let filled = 0;
  for await (const piece of process.stdin.iterator({ destroyOnReturn: false })) {
    filled += piece.copy(bytes, filled);
    if (filled === size) return bytes;
  }
  throw new Error("The server stopped before it had passed on the whole file.");
}

async function answer({
  name,
  revision,
  corrections,
  input,
  size,
}: StudyReference & {
  name: TaskName;
  input: never;
  size: number;
}): Promise<TaskAnswer> {
  // Outside the `try`: after a failed read the process must end, or the next task would get the rest of this file.
  const bytes = await readUpload(size);
  try {
    store ??= await openStore(process.env.TWINPANEL_DB ?? "", { mustExist: true });
    const study = studies.get(revision) ?? (await readStudy(store.reader, revision));
    studies.set(revision, study);
    const task = await TASKS[name]();
    return { output: await task(store, corrections ? withCorrections(study, corrections) : study, input, bytes) };
  } catch (error) {
    return { error: messageOf(error), mendable: error instanceof UserError };
  }
}

process.on("message", async (task: Parameters<typeof answer>[0]) => process.send?.(await answer(task)));
process.on("disconnect", () => process.exit());
