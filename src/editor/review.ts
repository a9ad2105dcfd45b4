// A draft's errors, and as much of its study as can be shown in spite of them.
import { dirname, sep } from "node:path";
import type { Problem } from "../base/problem.js";
import { assembleStudy } from "../study/load.js";
import { studyFileSchema } from "../study/schema/definition.js";
import type { Study } from "../study/study.js";
import { checkSettings, FileErrors } from "../study/yaml-file.js";
import { DraftSheets } from "./translations/draft-sheets.js";
import { isHolder, type Key, type Part, put, valueAt } from "./tree.js";

/** Each round takes out one more level around what is wrong, and a study's parts are nested no deeper than this. */
const MOST_ROUNDS = 12;
/** A study cannot be without these, so a blank one is shown as a space. */
const NEEDED = ["title", "consent", "debriefing"];

export interface Review {
  /** Null if not even a part of it can be shown. With errors, it is fit only for the live view. */
  study: Study | null;
  errors: Problem[];
  sheets: DraftSheets;
}

/** Takes out each value that has a problem, or where that is a missing value, what lacks it. */
function takeOut(data: Part, problems: Problem[]) {
  const wrong = problems.map(({ path }) => (valueAt(data, path) === undefined ? path.slice(0, -1) : path));
  const found = wrong.map((path) => ({
    holder: valueAt(data, path.slice(0, -1)),
    key: path.at(-1) as Key | undefined,
    value: valueAt(data, path),
  }));
  for (const { holder, key, value } of found) {
    const at = Array.isArray(holder) ? holder.indexOf(value) : key;
    if (isHolder(holder) && at !== undefined && at !== -1) put(holder, at, undefined);
  }
  for (const key of NEEDED) data[key] ??= " ";
}

export async function reviewDraft(data: Part, file: string, sheets = new DraftSheets()): Promise<Review> {
  let checked = checkSettings(data, studyFileSchema);
  const malformed = "problems" in checked ? checked.problems : null;
  const rest = malformed ? structuredClone(data) : data;
  for (let round = 0; "problems" in checked && round < MOST_ROUNDS; round++) {
    takeOut(rest, checked.problems);
    checked = checkSettings(rest, studyFileSchema);
  }
  if ("problems" in checked) return { study: null, errors: malformed ?? [], sheets };
  try {
    const refuse = (problems: Problem[]) => new FileErrors("", file, problems);
    const { study, problems } = await assembleStudy({ value: checked.value, refuse }, file, {
      despiteErrors: true,
      sheetOf: sheets.open,
    });
    // What is wrong with a draft from which parts were taken out may be only that they are gone.
    const brief = problems.map(({ path, message }) => ({ path, message: message.replace(dirname(file) + sep, "") }));
    return { study, errors: malformed ?? brief, sheets };
  } catch (error) {
    if (error instanceof FileErrors) return { study: null, errors: malformed ?? error.problems, sheets };
    throw error;
  }
}
