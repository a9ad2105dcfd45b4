// A killed process leaves temporary files, which can hold personal data. Each name contains the process id, so that a
// later process can remove those of dead ones.
import { readdirSync, rmSync, statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { isAlive, signOfLife } from "./live-process.js";

const SCRATCH_FOLDER = /^(?:twinpanel-download|twinpanel-package|twinpanel-trial|\.unfinished-export)-(?<pid>\d+)-\w+$/;

/**
 * Removes the entries of `folder` that ended processes left. `pattern` matches their names, and captures the process
 * id as `pid`; a match without one counts as abandoned. `accepts` can narrow the choice by the capture `name`.
 */
export function removeAbandoned(folder: string, pattern = SCRATCH_FOLDER, accepts = (_name: string) => true): void {
  for (const entry of ignoringErrors(() => readdirSync(folder)) ?? []) {
    const match = pattern.exec(entry)?.groups;
    if (!match || !accepts(match.name ?? entry)) continue;
    const path = join(folder, entry);
    const modified = statSync(path, { throwIfNoEntry: false })?.mtime;
    if (!match.pid || !isAlive({ ...signOfLife(modified), pid: Number(match.pid) }, Infinity)) removeIfPermitted(path);
  }
}

export function removeIfPermitted(path: string): void {
  ignoringErrors(() => rmSync(path, { recursive: true }));
}

/** A file may be absent, or belong to another user of a shared folder. Neither should stop the work at hand. */
function ignoringErrors<T>(cleanUp: () => T): T | undefined {
  try {
    return cleanUp();
  } catch {
    return undefined;
  }
}

type ScratchPrefix = "twinpanel-download" | "twinpanel-package" | "twinpanel-trial" | ".unfinished-export";

/** Makes a folder in `parent` that only this user can read. The caller removes it. */
export function makeScratchFolder(parent: string, prefix: ScratchPrefix): Promise<string> {
  removeAbandoned(parent);
  return mkdtemp(join(parent, `${prefix}-${process.pid}-`));
}

/** Runs `work` with a new scratch folder, and removes the folder afterwards. */
export async function withScratchFolder<T>(
  parent: string,
  prefix: ScratchPrefix,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await makeScratchFolder(parent, prefix);
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
