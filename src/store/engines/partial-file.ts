import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const PARTIAL = /^(?<name>.+)\.(?<pid>\d+)\.partial(-wal|-shm|-journal)?$/;
const DATABASE_NAME = /\.(db|sqlite3?)$/;

/** A SQLite file that only its owner can read, and that gets its name only when it is whole. */
export class PartialFile {
  readonly path: string;

  constructor(private readonly target: string) {
    this.path = `${target}.${process.pid}.partial`;
  }

  /** Also removes what killed runs left in the folder, which holds answers that nobody would think to delete. */
  begin(): void {
    const folder = dirname(this.target);
    mkdirSync(folder, { recursive: true });
    for (const file of readdirSync(folder)) {
      const { name = "", pid } = PARTIAL.exec(file)?.groups ?? {};
      const ours = name === basename(this.target) || DATABASE_NAME.test(name);
      if (ours && !isAnotherProcess(Number(pid))) removeIfPermitted(join(folder, file));
    }
    writeFileSync(this.path, "", { flag: "wx", mode: 0o600 });
  }

  finish(): void {
    const file = openSync(this.path, "r+");
    fsyncSync(file);
    closeSync(file);
    renameSync(this.path, this.target);
  }

  discard(): void {
    for (const ending of ["", "-wal", "-shm", "-journal"]) removeIfPermitted(this.path + ending);
  }
}

/** In a container, every run may have the same process id. */
export function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function removeIfPermitted(path: string): void {
  try {
    rmSync(path, { recursive: true });
  } catch {
    // It is absent, or another user's in a shared folder. Neither is a reason to go without a backup.
  }
}
