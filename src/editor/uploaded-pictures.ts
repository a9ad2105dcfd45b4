import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../base/digest.js";

/** The name that `Drafts.addPicture` gives ends in a mark: the start of the picture's digest. */
const UPLOADED = /-([0-9a-f]{12})\.(?:png|jpg)$/;

/**
 * The pictures that the editor stored in `folder`, and that no YAML file there names. A researcher's own picture is
 * never among them, since its name does not hold its digest. Only the mark is looked for, as a placeholder may supply
 * the rest of a name. If anything cannot be read, none is listed.
 */
export async function unnamedUploads(folder: string): Promise<{ path: string; mark: string }[]> {
  try {
    const names = await readdir(folder);
    const texts = await Promise.all(
      names.filter((name) => /\.ya?ml$/i.test(name)).map((name) => readFile(join(folder, name), "utf8")),
    );
    const unnamed = [];
    for (const name of names) {
      const [path, mark] = [join(folder, name), UPLOADED.exec(name)?.[1]];
      if (!mark || texts.some((text) => text.includes(mark))) continue;
      if (digest(await readFile(path)).startsWith(mark)) unnamed.push({ path, mark });
    }
    return unnamed;
  } catch {
    return [];
  }
}
