import { readdir, readFile, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { messageOf, UserError } from "../base/user-error.js";
import { openArchive } from "../base/zip-archive.js";

const MAX_FILES = 20_000;

export interface OpenFiles {
  /** Each file's size in bytes, by its path inside the folder or zip file. */
  sizes: ReadonlyMap<string, number>;
  whole(path: string): Promise<Uint8Array>;
  close(): void;
}

/** The researcher's picture files. Whoever opens them closes them, and reads only those that a survey needs. */
export type PictureFiles = () => Promise<OpenFiles>;

/** The files in a folder and its subfolders, or in a zip file. */
export function picturesAt(path: string): PictureFiles {
  return async () => {
    const facts = await stat(path).catch((error: NodeJS.ErrnoException) => {
      throw new UserError(
        `${path}: ${error.code === "ENOENT" ? "there is no such folder or file." : messageOf(error)}`,
      );
    });
    return facts.isDirectory() ? openFolder(path) : openZip(path, path);
  };
}

/** The files in an uploaded zip file. `name` is for messages. */
export function picturesInZip(bytes: Uint8Array, name: string): PictureFiles {
  return () => openZip(bytes, name);
}

function openZip(source: string | Uint8Array, name: string) {
  return openArchive(source, name, (cause) => new UserError(`${name}: this is not a readable zip file (${cause}).`));
}

/** Links are not followed, so a colleague's folder cannot bring in this computer's other files. */
async function openFolder(folder: string): Promise<OpenFiles> {
  const sizes = new Map<string, number>();
  const folders = [folder];
  for (const parent of folders) {
    const entries = await readdir(parent, { withFileTypes: true }).catch((error) => {
      throw new UserError(`${parent}: ${messageOf(error)}`);
    });
    for (const entry of entries) {
      const path = join(parent, entry.name);
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile()) sizes.set(relative(folder, path), (await stat(path)).size);
      if (sizes.size + folders.length > MAX_FILES)
        throw new UserError(`${folder}: it holds more than the limit of ${MAX_FILES.toLocaleString("en")} files.`);
    }
  }
  return { sizes, whole: (path) => readFile(join(folder, path)), close() {} };
}
