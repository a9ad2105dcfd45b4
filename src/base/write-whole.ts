import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { flushing } from "./flushing.js";
import { removeAbandoned, removeIfPermitted } from "./temporary-files.js";
import { messageOf, UserError } from "./user-error.js";

/** `NAME.PID.UUID.partial`, or SQLite's files beside one. Files of earlier releases may lack the PID or the UUID. */
const PARTIAL = /^(?<name>.+?)(?=\.[\da-f])(\.(?<pid>\d+))?(\.[\da-f]{8}-[\da-f-]{27})?\.partial(-wal|-shm|-journal)?$/;

/** Removes the half-written files that killed processes left in `folder`, if `accepts` their intended names. */
export function clearPartials(folder: string, accepts: (name: string) => boolean): void {
  removeAbandoned(folder, PARTIAL, accepts);
}

/** Creates a file or folder atomically: `make` writes it under a temporary name, which is then renamed to `path`. */
export async function makeWhole<T>(path: string, make: (partial: string) => Promise<T>): Promise<T> {
  const partial = `${path}.${process.pid}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    clearPartials(dirname(path), (name) => name === basename(path));
    const result = await make(partial);
    await rename(partial, path);
    return result;
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`${path} cannot be written: ${messageOf(error)}`, { cause: error });
  } finally {
    for (const ending of ["", "-wal", "-shm", "-journal"]) removeIfPermitted(partial + ending);
  }
}

/** Writes a file atomically: even after a power failure, `path` has either its old content or all of the new. */
export function writeWhole(path: string, content: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
  const isWhole = typeof content === "string" || content instanceof Uint8Array;
  return makeWhole(path, (partial) =>
    writeFile(partial, isWhole ? content : flushing(partial, content), { flush: true }),
  );
}

/** Puts finished files in their places, all in one moment. If one fails, the others are put back. */
export function swapIn(pairs: [from: string, to: string][]): void {
  const earlier = new Map(pairs.map(([, to]) => [to, existsSync(to) ? readFileSync(to) : null]));
  for (const [index, [from, to]] of pairs.entries())
    try {
      renameSync(from, to);
    } catch (error) {
      for (const [path, bytes] of [...earlier].slice(0, index))
        if (bytes) writeFileSync(path, bytes);
        else rmSync(path);
      throw error;
    }
}

/** Writes files that belong together, by their paths. None takes its place until all are on disk. */
export async function writeTogether(files: ReadonlyMap<string, string>): Promise<void> {
  const pairs: [string, string][] = [];
  try {
    for (const [path, content] of files) {
      const partial = `${path}.${process.pid}.${randomUUID()}.partial`;
      await mkdir(dirname(path), { recursive: true });
      clearPartials(dirname(path), (name) => name === basename(path));
      pairs.push([partial, path]);
      await writeFile(partial, content, { flush: true });
    }
    swapIn(pairs);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`${[...files.keys()].join(" and ")} cannot be written: ${messageOf(error)}`, { cause: error });
  } finally {
    for (const [partial] of pairs) removeIfPermitted(partial);
  }
}
