import { unescape as percentDecoded } from "node:querystring";
import PQueue from "p-queue";
import { digest } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { shortList } from "../base/words/short-list.js";
import { mediaTypeOf } from "../instrument/picture.js";
import { MAX_PICTURE_MEGABYTES } from "../study/load.js";
import { downloadPicture } from "./picture-download.js";
import type { OpenFiles, PictureFiles } from "./picture-files.js";

export { type PictureFiles, picturesAt, picturesInZip } from "./picture-files.js";

export interface WantedPicture {
  /** As the survey has it, such as `https://x.qualtrics.com/CP/Graphic.php?IM=IM_abc`. */
  address: string;
  /** What else the survey calls it, such as the name of the uploaded file. */
  names: string[];
}

export interface PictureSupply {
  files?: PictureFiles;
  /** Whether to fetch from Qualtrics what the files lack. */
  download?: boolean;
  /** Replaces the network in tests. */
  fetch?: typeof fetch;
}

export interface GatheredPictures {
  /** By address. `file` is a path in the study's folder, shared only by addresses of the same picture. */
  found: Map<string, { file: string; bytes: Uint8Array }>;
  /** By address: why there is no picture, and which file name would supply it. */
  missing: Map<string, string>;
}

const MAX_TOTAL_MEGABYTES = 500;
const DOWNLOADS_AT_ONCE = 4;
const DOWNLOAD_MINUTES = 5;
const EXTENSION = /\.(png|jpe?g|jfif|gif|webp|svg|bmp|tiff?|avif|heic|php)$/i;

/** One picture, which a survey may show under several addresses. */
interface Sought {
  /** Its own name, which no other picture has: its Qualtrics id, or else one made from its address. */
  id: string;
  addresses: string[];
  /** The surest first. */
  names: string[];
}

type Outcome = { bytes: Uint8Array } | { why: string };

/** Finds a survey's pictures among the researcher's files and, if asked, downloads the rest from Qualtrics. */
export async function gatherPictures(wanted: WantedPicture[], supply: PictureSupply): Promise<GatheredPictures> {
  const sought = soughtPictures(wanted);
  const outcomes = new Map<Sought, Outcome>();
  let room = MAX_TOTAL_MEGABYTES * 1e6;
  const settle = async (picture: Sought, find: () => Promise<Outcome>) => {
    const outcome = room > 0 ? await find() : { why: `the pictures pass ${MAX_TOTAL_MEGABYTES} MB in all` };
    if ("bytes" in outcome) room -= outcome.bytes.length;
    outcomes.set(picture, outcome);
  };

  const files = await supply.files?.();
  try {
    const find = files ? finderIn(files, sought) : async () => ({ why: "no picture files were given" });
    for (const picture of sought) await settle(picture, () => find(picture));
  } finally {
    files?.close();
  }

  if (supply.download) {
    const deadline = AbortSignal.timeout(DOWNLOAD_MINUTES * 60_000);
    const lacking = [...outcomes].flatMap(([picture, outcome]) => ("why" in outcome ? picture : []));
    await new PQueue({ concurrency: DOWNLOADS_AT_ONCE }).addAll(
      lacking.map((picture) => () => settle(picture, () => download(picture, deadline, supply.fetch ?? fetch))),
    );
  }

  const gathered: GatheredPictures = { found: new Map(), missing: new Map() };
  for (const [{ id, addresses }, outcome] of outcomes)
    for (const address of addresses) {
      if ("why" in outcome)
        gathered.missing.set(address, `${outcome.why} (a file named ${id}.png or .jpg would match)`);
      else gathered.found.set(address, { file: `pictures/${id}.${extensionOf(outcome.bytes)}`, bytes: outcome.bytes });
    }
  return gathered;
}

const extensionOf = (bytes: Uint8Array) => (mediaTypeOf(bytes) === "image/png" ? "png" : "jpg");
const urlOf = (address: string) => (URL.canParse(address) ? new URL(address) : null);
const libraryIdOf = (address: string) => /[?&;]IM=(IM_\w{1,40})(?:[&#]|$)/.exec(address.trim())?.[1];
const lastPartOf = (path: string) => path.split(/[/\\]/).at(-1) ?? "";

/** Qualtrics describes the upload `red_car.png` as "Red car", so case, extension and word separators are ignored. */
function keyOf(name: string): string {
  const stem = name.normalize("NFC").trim().replace(EXTENSION, "").toLowerCase();
  return stem.replace(/(?<=[^\s_-])[\s_-]+/g, " ");
}

function soughtPictures(wanted: WantedPicture[]): Sought[] {
  const taken = new Set<string>();
  return [...groupBy(wanted, ({ address }) => libraryIdOf(address) ?? address)].map(([identity, uses]) => {
    const addresses = [...new Set(uses.map(({ address }) => address))];
    const inLibrary = addresses.some(libraryIdOf);
    const fileName = inLibrary ? identity : percentDecoded(lastPartOf(identity.split(/[?#]/)[0] ?? ""));
    const stem = fileName.replace(EXTENSION, "").slice(0, 43).replace(/\W/g, "_") || "picture";
    // Some disks ignore case, so two ids that differ only in it need different files.
    const id = inLibrary && !taken.has(keyOf(stem)) ? stem : `${stem}_${digest(identity).slice(0, 8)}`;
    taken.add(keyOf(id));
    return { id, addresses, names: [...new Set([id, fileName, ...uses.flatMap(({ names }) => names)])].filter(keyOf) };
  });
}

function finderIn(files: OpenFiles, sought: Sought[]) {
  const paths = groupBy(
    [...files.sizes.keys()].filter((path) => !path.endsWith("/")),
    (path) => keyOf(lastPartOf(path)),
  );
  const bearers = groupBy(
    sought.flatMap(({ names }) => [...new Set(names.map(keyOf))]),
    (key) => key,
  );
  return async ({ id, names }: Sought): Promise<Outcome> => {
    if (paths.has(keyOf(id))) return onlyPictureOf(files, paths.get(keyOf(id)) ?? []);
    const matching = [...new Set(names.map(keyOf))].filter((key) => paths.has(key));
    const own = matching.filter((key) => bearers.get(key)?.length === 1).flatMap((key) => paths.get(key) ?? []);
    if (own.length > 0) return onlyPictureOf(files, own);
    const [shared] = matching.flatMap((key) => paths.get(key) ?? []);
    return { why: shared ? `${shared} fits several of the survey's pictures` : "none of the files has its name" };
  };
}

/** Copies count as one file, and so do a GIF and the PNG that was made of it. */
async function onlyPictureOf(files: OpenFiles, paths: string[]): Promise<Outcome> {
  const large = paths.find((path) => (files.sizes.get(path) ?? 0) > MAX_PICTURE_MEGABYTES * 1e6);
  if (large) return { why: `${large} is larger than ${MAX_PICTURE_MEGABYTES} MB` };
  let found: Uint8Array | undefined;
  for (const path of paths) {
    const bytes = await files.whole(path);
    if (!mediaTypeOf(bytes)) continue;
    if (found && Buffer.compare(found, bytes) !== 0) return { why: `several files fit it: ${shortList(paths)}` };
    found = bytes;
  }
  return found ? { bytes: found } : { why: `${paths[0]} is neither a PNG nor a JPEG picture` };
}

async function download({ addresses }: Sought, deadline: AbortSignal, send: typeof fetch): Promise<Outcome> {
  let outcome: Outcome = { why: "its address is incomplete" };
  for (const url of addresses.flatMap((address) => urlOf(address) ?? [])) {
    outcome = await downloadPicture(url, deadline, send);
    if ("why" in outcome) continue;
    if (mediaTypeOf(outcome.bytes)) break;
    outcome = { why: "the download is neither a PNG nor a JPEG picture" };
  }
  return outcome;
}
