import { existsSync, readFileSync, statSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { messageOf, UserError } from "../base/user-error.js";
import { swapIn } from "../base/write-whole.js";
import { ID_PATTERN } from "../instrument/schema/fields.js";
import { BUNDLED, bundledStudies, STUDY_FILE } from "./load.js";
import { definitionSchema } from "./schema/definition.js";

export const SCHEMA_FILE = "study.schema.json";
export const SCHEMA_HINT = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

export function idForFolder(folder: string): string {
  const name = basename(resolve(folder)).replace(/[^\w-]+/g, "-");
  return ID_PATTERN.test(name) ? name : "study";
}

/** Creates a study in `folder`: the starter study, or a copy of the bundled study `from`. */
export async function createStudy(folder: string, from?: string): Promise<string> {
  if (from !== undefined && !bundledStudies().includes(from))
    throw new UserError(
      `"${from}" is neither a .qsf file nor a bundled study. They are ${bundledStudies().join(", ")}.`,
    );
  const original = from === undefined ? join(BUNDLED, "starter.yaml") : join(BUNDLED, from, STUDY_FILE);
  const text = await textFor(folder, original);
  const others = new Map<string, Uint8Array>();
  const source = dirname(original);
  for (const entry of from === undefined ? [] : await readdir(source, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && path !== original) others.set(relative(source, path), await readFile(path));
  }
  return writeStudy(folder, text, others);
}

export async function createBlankStudy(folder: string): Promise<string> {
  return writeStudy(folder, await textFor(folder, join(BUNDLED, "blank.yaml")), new Map());
}

async function textFor(folder: string, original: string) {
  return (await readFile(original, "utf8")).replace(/^id: .*\n/m, stringify({ id: idForFolder(folder) }));
}

/**
 * Writes a study file, its JSON Schema and the `others` files. Overwrites only those named in `replaceable`, and leaves
 * the folder as it was on failure.
 */
export async function writeStudy(
  folder: string,
  text: string,
  others: ReadonlyMap<string, string | Uint8Array>,
  replaceable: string[] = [],
): Promise<string> {
  // Translations are written in sheets, so an editor should not propose the setting that holds them once loaded.
  const schema = z.toJSONSchema(definitionSchema.omit({ translations: true }), { io: "input", target: "draft-7" });
  const files = new Map<string, string | Uint8Array>([
    [STUDY_FILE, text.startsWith(SCHEMA_HINT) ? text : SCHEMA_HINT + text],
    ...others,
    [SCHEMA_FILE, `${JSON.stringify(schema, null, 2)}\n`],
  ]);
  const present = [...files].filter(([name]) => existsSync(join(folder, name)));
  for (const [name, content] of present) {
    const path = join(folder, name);
    const isFile = statSync(path).isFile();
    if (isFile && replaceable.includes(name)) continue;
    if (!isFile || typeof content === "string") throw new UserError(`${path} exists already. Choose another folder.`);
    if (!readFileSync(path).equals(content))
      throw new UserError(`${path} exists already, with other contents. Move it away, or choose another folder.`);
    files.delete(name);
  }

  const replaced = present.map(([name]) => name).filter((name) => replaceable.includes(name));
  const partial = (name: string) => join(folder, `${name}.${process.pid}.partial`);
  const written: string[] = [];
  try {
    // The study file is written last, so that an interruption never leaves a study without its pictures.
    for (const [name, content] of [...files].reverse()) {
      const flush = replaced.includes(name);
      const path = flush ? partial(name) : join(folder, name);
      written.push((await mkdir(dirname(path), { recursive: true })) ?? path);
      await writeFile(path, content, { flush });
    }
    swapIn(replaced.map((name) => [partial(name), join(folder, name)]));
  } catch (error) {
    for (const path of written) await rm(path, { recursive: true, force: true });
    throw new UserError(`${folder} cannot be written: ${messageOf(error)}`, { cause: error });
  }
  return join(folder, STUDY_FILE);
}
