import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { z } from "zod";
import type { Results } from "../../analysis/results.js";
import { FIRST_MISTAKE_ONLY } from "../../base/first-mistake.js";
import { checkFileSize } from "../../base/input-file.js";
import { sumOf } from "../../base/sum-of.js";
import { withScratchFolder } from "../../base/temporary-files.js";
import { messageOf, UserError } from "../../base/user-error.js";
import { openArchive, type ZipArchive } from "../../base/zip-archive.js";
import { type ExportOptions, resultsFrom, writeExportFolder } from "../../report/export-study.js";
import { FORMATS } from "../../report/format.js";
import { SOFTWARE } from "../../report/software.js";
import { loadStudyWith, MAX_PICTURE_MEGABYTES } from "../../study/load.js";
import type { Study } from "../../study/study.js";
import { DATASETS, isPlainPath, PACKAGE_FORMAT, PACKAGED_FILES } from "./contents.js";
import { readDatasetFile } from "./dataset-file.js";

const MAX_MEGABYTES = 500;
const MAX_UNPACKED_MEGABYTES = 2000;
const MAX_MANIFEST_MEGABYTES = 2;
const MANIFEST = "manifest.json";

const checksums = z.record(z.string().refine(isPlainPath), z.string());
const manifestSchema = z.object({
  software: z.object({ name: z.literal("twinpanel"), version: z.string() }),
  package: z.object({ format: z.int().positive(), studyFiles: checksums }),
  versions: z.tuple([z.object({ version: z.string(), revision: z.string() })]),
  files: checksums,
});

const sizeOf = ({ sizes }: ZipArchive, name: string) => sizes.get(name) ?? 0;

async function manifestIn(path: string, zip: ZipArchive) {
  const isThere = zip.sizes.has(MANIFEST) && sizeOf(zip, MANIFEST) <= MAX_MANIFEST_MEGABYTES * 1e6;
  const text = isThere ? String(await zip.whole(MANIFEST)) : "";
  try {
    return manifestSchema.parse(JSON.parse(text), FIRST_MISTAKE_ONLY);
  } catch {
    throw new UserError(
      `${path}: this is no replication package, since it lacks the ${MANIFEST} that twinpanel package writes.`,
    );
  }
}

/** Checks the total size and each file's SHA-256. Files are streamed, so none has to fit into memory. */
async function checkFiles(path: string, zip: ZipArchive, checksums: Map<string, string | undefined>) {
  if (sumOf([...checksums.keys()], (name) => sizeOf(zip, name)) > MAX_UNPACKED_MEGABYTES * 1e6)
    throw new UserError(`${path}: it unpacks to more than the limit of ${MAX_UNPACKED_MEGABYTES} MB.`);
  for (const [name, checksum] of checksums) {
    const hash = createHash("sha256");
    for await (const piece of zip.pieces(name)) hash.update(piece);
    if (hash.digest("hex") !== checksum)
      throw new UserError(`${path}: ${name} was changed or damaged after the package was made.`);
  }
}

/** Checks and analyses a replication package. Its study files are unpacked into the scratch `folder`. */
async function readPackage(path: string, zip: ZipArchive, folder: string) {
  const { software, package: about, versions, files: listed } = await manifestIn(path, zip);
  if (about.format > PACKAGE_FORMAT)
    throw new UserError(`${path}: it was made by Twinpanel ${software.version}, which is newer than this one.`);
  const raw = PACKAGED_FILES.map(({ id }) => `${id}.csv`).filter((name) => name in listed);
  const datasets = DATASETS.filter((name, index) => index === 0 || name in listed);
  const oversized = Object.keys(about.studyFiles).find((name) => sizeOf(zip, name) > MAX_PICTURE_MEGABYTES * 1e6);
  if (oversized)
    throw new UserError(`${path}: ${oversized} is over ${MAX_PICTURE_MEGABYTES} MB, as no file of a study is.`);
  const data = [...raw, ...datasets].map((name) => [name, listed[name]] as const);
  await checkFiles(path, zip, new Map([...Object.entries(about.studyFiles), ...data]));

  const studies = new Map<string, Study>();
  async function studyIn(name: string): Promise<Study> {
    const study = studies.get(name) ?? (await loadStudyWith({ fielded: true }, join(folder, name)));
    studies.set(name, study);
    const [{ version, revision }] = versions;
    if (study.version === version) return { ...study, revision };
    if (name !== "study" && (await studyIn("study")).versions.includes(study.version)) return study;
    throw new UserError(
      `${path}: its data are answers to version ${version}, but ${name} holds version ${study.version}.`,
    );
  }
  try {
    for (const name of Object.keys(about.studyFiles)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), zip.pieces(name));
    }
    const read = (name: string) => readDatasetFile(() => zip.pieces(name), `${path}/${name}`, studyIn);
    const results = resultsFrom([await read(DATASETS[0]), datasets[1] && (await read(datasets[1]))]);
    return { results, raw: raw.map((name) => [name, zip.pieces(name)] as const), madeBy: software.version };
  } catch (error) {
    if (!(error instanceof UserError || (error instanceof Error && "syscall" in error))) throw error;
    throw new UserError(messageOf(error).replaceAll(folder, path), { cause: error });
  }
}

/** Analyses a replication package's data afresh, and writes an export. It needs no database and no model. */
export async function exportPackage(path: string, { out, formats = FORMATS }: Pick<ExportOptions, "out" | "formats">) {
  await checkFileSize(path, MAX_MEGABYTES);
  const damaged = (cause: string) => new UserError(`${path}: this is a damaged archive, or no zip file (${cause}).`);
  const zip = await openArchive(path, path, damaged);
  try {
    const { results, raw, madeBy } = await withScratchFolder(tmpdir(), "twinpanel-package", (folder) =>
      readPackage(path, zip, folder),
    );
    const versions: Results[] = [results];
    const dataFiles = PACKAGED_FILES.filter(({ id }) => raw.some(([name]) => name === `${id}.csv`));
    const job = { db: null, versions, panelIds: false, dataFiles };
    const written = await writeExportFolder(out, job, formats, formats.includes("csv") ? raw : []);
    return { ...written, versions, otherRelease: madeBy === SOFTWARE.version ? null : madeBy };
  } finally {
    zip.close();
  }
}
