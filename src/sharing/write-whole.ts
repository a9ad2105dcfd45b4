import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, UserError } from "../base/user-error.js";
import { removeIfPermitted } from "../store/engines/partial-file.js";

/** The file gets its name only when it is whole, so a failure leaves an earlier one as it was. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, content);
    await rename(partial, path);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`${path} cannot be written: ${messageOf(error)}`, { cause: error });
  } finally {
    removeIfPermitted(partial);
  }
}
