import { existsSync, mkdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { decodeText, readBytes } from "../base/input-file.js";
import { messageOf, UserError } from "../base/user-error.js";
import { clearPartials, makeWhole, writeWhole } from "../base/write-whole.js";
import { listStudyFiles, saveStudyFile } from "../store/dashboard/drafts.js";
import { fileDigest, lastPublication, listPublications } from "../store/publications.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import { BUNDLED, fileOf, STUDY_FILE } from "../study/load.js";
import type { Study } from "../study/study.js";
import { MAX_YAML_MEGABYTES } from "../study/yaml-file.js";

interface StudyFile {
  id: string;
  file: string;
}

export async function readText(file: string): Promise<string | null> {
  return existsSync(file) ? decodeText(await readBytes(file, MAX_YAML_MEGABYTES), file) : null;
}

/** Makes a new study's folder. False if the name is taken, so that two studies made at one moment never share one. */
export function claimFolder(folder: string): boolean {
  try {
    return !existsSync(folder) && mkdirSync(folder, { recursive: true }) !== undefined;
  } catch (error) {
    throw new UserError(`${folder} cannot be written: ${messageOf(error)}`, { cause: error });
  }
}

/** The path of a study's file. One made in the dashboard on another machine gets a path in this workspace. */
export async function locateFile(db: Db, workspace: string, id: string, live?: Study): Promise<string | undefined> {
  const named = live && fileOf(live);
  if (named && !named.startsWith(BUNDLED)) return named;
  const made = (await listStudyFiles(db)).find(({ study }) => study === id)?.file;
  if (!made) return named;
  return existsSync(made) ? made : resolve(workspace, id, STUDY_FILE);
}

/** The text that an edit starts from: the file's, or the last published text if the file is missing or outdated. */
export async function currentText(db: Db, { id, file }: StudyFile): Promise<string | null> {
  const onDisk = await readText(file);
  const digest = onDisk === null ? null : fileDigest(onDisk);
  const history = await listPublications(db, id);
  const isBehind = digest === null || history.some((row) => row.digest === digest || row.replaced === digest);
  return isBehind && history.at(-1)?.digest !== digest ? ((await lastPublication(db, id))?.text ?? onDisk) : onDisk;
}

/** Writes missing pictures from the database into the study's folder, such as those uploaded to another server. */
export async function restorePictures(file: string, { pictures }: Study): Promise<void> {
  for (const [name, { bytes }] of file.startsWith(BUNDLED) ? [] : pictures) {
    const path = join(dirname(file), name);
    if (!existsSync(path)) await writeWhole(path, bytes);
  }
}

/** The file to edit. A built-in study is part of the installation, so it is first copied to the workspace. */
export async function editableFile(store: Store, workspace: string, { id, file }: StudyFile): Promise<string> {
  if (!file.startsWith(BUNDLED)) return file;
  const copy = resolve(workspace, id, STUDY_FILE);
  const copyTo = (folder: string) => cp(dirname(file), folder, { recursive: true, force: false });
  await (existsSync(dirname(copy)) ? copyTo(dirname(copy)) : makeWhole(dirname(copy), copyTo));
  await store.write((db) => saveStudyFile(db, { study: id, file: copy, published: 0 }));
  return copy;
}

/** Marks a file made in the dashboard as published, so that every later start of the server serves it. */
export async function markPublished(db: Db, workspace: string, { id, file }: StudyFile): Promise<void> {
  const made = (await listStudyFiles(db)).find(({ study }) => study === id);
  if (made && [made.file, resolve(workspace, id, STUDY_FILE)].includes(file))
    await saveStudyFile(db, { ...made, published: 1 });
}

export async function clearLeftovers(db: Db, workspace: string, served: Iterable<Study>): Promise<void> {
  const made = (await listStudyFiles(db)).map(({ file }) => file);
  for (const file of [...made, ...[...served].flatMap((study) => fileOf(study) ?? [])])
    clearPartials(dirname(file), (name) => /\.(ya?ml|png|jpe?g)$/i.test(name));
  clearPartials(workspace, () => true);
}
