import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, rmdir, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { digest } from "../base/digest.js";
import { flushing } from "../base/flushing.js";
import { withScratchFolder } from "../base/temporary-files.js";
import { messageOf, UserError } from "../base/user-error.js";

const MANIFEST = "manifest.json";
/** The write buffer holds several chunks, so that the next chunk is computed while the last is written. */
const BYTES_UNDER_WAY = 2 ** 20;

export type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;
export type WriteFile = (name: string, content: Content) => Promise<void>;

export interface Written {
  files: string[];
  /** Files of an earlier export that no longer matched the data. */
  removed: string[];
  /** Files of an earlier export that no longer match the data, but were left because someone has edited them. */
  outdated: string[];
  /** Edited files that this export would have replaced, each with the name that its replacement got instead. */
  kept: { name: string; replacement: string }[];
}

/** File names may hold no path separator, so that a manifest cannot make an export remove files outside its folder. */
const earlierManifest = z.object({
  software: z.object({ name: z.literal("twinpanel") }),
  dataDigest: z.string(),
  files: z.record(z.string().regex(/^\w[\w.-]*$/), z.string()),
});

/**
 * Writes an export whole or not at all: files are made in a hidden folder and then moved into place. The manifest lists
 * their SHA-256, so that the next export can tell them from files that the researcher added or edited.
 */
export async function writeFolder(
  folder: string,
  manifest: { dataDigest: string },
  fill: (write: WriteFile) => Promise<void>,
): Promise<Written> {
  async function writeThrough(staging: string): Promise<Written> {
    const earlier = await readEarlier(folder);
    const files = new Map<string, string>();
    const names: string[] = [];
    const kept: Written["kept"] = [];
    await fill(async (name, content) => {
      const hash = await writeHashed(join(staging, name), content);
      const { free, edited } = await placeFor(folder, name, hash, earlier?.files ?? {});
      for (const [file, original] of edited) files.set(file, original);
      if (free === null) return;
      if (free !== name) {
        await rename(join(staging, name), join(staging, free));
        kept.push({ name, replacement: free });
      }
      files.set(free, hash);
      names.push(free);
    });
    names.sort();

    // Other formats of the same data stay. Within a format, a file that was not written again has no place any more.
    const kinds = new Set(names.map((name) => extname(name)));
    const removed: string[] = [];
    const outdated: string[] = [];
    for (const [name, hash] of Object.entries(earlier?.files ?? {})) {
      if (files.has(name) || !existsSync(join(folder, name))) continue;
      if (earlier?.dataDigest === manifest.dataDigest && !kinds.has(extname(name))) files.set(name, hash);
      else (hash === (await hashOf(join(folder, name))) ? removed : outdated).push(name);
    }
    const listed = Object.fromEntries([...files].sort(([left], [right]) => (left < right ? -1 : 1)));
    await writeFile(join(staging, MANIFEST), `${JSON.stringify({ ...manifest, files: listed }, null, 2)}\n`);
    await swap(folder, staging, [...removed, ...names, MANIFEST], [MANIFEST, ...names]);
    return { files: [...names, MANIFEST], removed, outdated, kept };
  }

  let created: string | undefined;
  try {
    created = await mkdir(folder, { recursive: true });
    return await withScratchFolder(folder, ".unfinished-export", writeThrough);
  } catch (error) {
    if (created) await rmdir(folder).catch(() => {});
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`The export cannot be written to ${folder}: ${messageOf(error)}`, { cause: error });
  }
}

/**
 * Chooses a file name that overwrites none of the researcher's edits: if `analysis.R` was edited, the new one becomes
 * `analysis.new.R`. `free` is null if the new content equals the edited file's original, so nothing needs writing.
 * `edited` has each edited file's original hash, for the manifest.
 */
async function placeFor(folder: string, name: string, hash: string, earlier: Record<string, string>) {
  const edited = new Map<string, string>();
  const exported = new Set([hash, ...Object.values(earlier)]);
  for (let free = name; ; free = free.replace(/(\.\w+)?$/, ".new$1")) {
    if (!existsSync(join(folder, free))) return { free, edited };
    const original = earlier[free];
    if (!original) throw inTheWay(folder, free);
    if (exported.has(await hashOf(join(folder, free)))) return { free, edited };
    edited.set(free, original);
    if (original === hash) return { free: null, edited };
  }
}

function inTheWay(folder: string, name: string): UserError {
  return new UserError(
    `${join(folder, name)} is not from an earlier export, and would be overwritten. Move it, or choose another --out.`,
  );
}

async function readEarlier(folder: string) {
  if (!existsSync(join(folder, MANIFEST))) return null;
  const text = await readFile(join(folder, MANIFEST), "utf8");
  try {
    return earlierManifest.parse(JSON.parse(text));
  } catch {
    throw inTheWay(folder, MANIFEST);
  }
}

async function writeHashed(path: string, content: Content): Promise<string> {
  if (typeof content === "string" || content instanceof Uint8Array) {
    await writeFile(path, content);
    return digest(content);
  }
  const hash = createHash("sha256");
  async function* hashed(texts: AsyncIterable<string | Uint8Array>) {
    for await (const text of texts) {
      const bytes = Buffer.from(text);
      hash.update(bytes);
      yield bytes;
    }
  }
  await pipeline(flushing(path, hashed(content)), createWriteStream(path, { highWaterMark: BYTES_UNDER_WAY }));
  return hash.digest("hex");
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/**
 * Moves the old files out before any new one moves in, so that two exports never mix. If a move fails, as when Excel
 * has locked a file, every move is undone.
 */
async function swap(folder: string, staging: string, leaving: string[], arriving: string[]): Promise<void> {
  const moves = [
    ...leaving
      .filter((name) => existsSync(join(folder, name)))
      .map((name) => ({ from: join(folder, name), to: join(staging, `.old-${name}`) })),
    ...arriving.map((name) => ({ from: join(staging, name), to: join(folder, name) })),
  ];
  const done: typeof moves = [];
  try {
    for (const move of moves) {
      await rename(move.from, move.to);
      done.unshift(move);
    }
  } catch (error) {
    for (const { from, to } of done) await rename(to, from);
    throw error;
  }
}
