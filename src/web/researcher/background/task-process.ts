import { messageOf, UserError } from "../../../base/user-error.js";
import { openStore, type Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";
import { referredStudy, type StudyReference } from "./study-reference.js";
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
  input,
  size,
  ...reference
}: StudyReference & {
  name: TaskName;
  input: never;
  size: number;
}): Promise<TaskAnswer> {
  // Outside the `try`: after a failed read the process must end, or the next task would get the rest of this file.
  const bytes = await readUpload(size);
  try {
    store ??= await openStore(process.env.TWINPANEL_DB ?? "", { mustExist: true });
    const study = await referredStudy(store.reader, reference, studies);
    const task = await TASKS[name]();
    return { output: await task(store, study, input, bytes) };
  } catch (error) {
    return { error: messageOf(error), mendable: error instanceof UserError };
  }
}

process.on("message", async (task: Parameters<typeof answer>[0]) => process.send?.(await answer(task)));
process.on("disconnect", () => process.exit());
