import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { removeIfPermitted } from "../base/temporary-files.js";
import { UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { countStudyData, listDeletedStudies, removeStudy } from "../store/dashboard/deletion.js";
import { listStudyFiles } from "../store/dashboard/drafts.js";
import type { Db } from "../store/tables.js";
import { bundledStudies, fileOf, STUDY_FILE } from "../study/load.js";
import type { Server } from "./target.js";

/** A job that has been silent for this long has crashed. */
const SILENT_JOB_MS = 60_000;

/** The files of the studies made in the dashboard, by id. An edited copy of a bundled study is not one of them. */
export async function studiesMadeHere({ store, studies, workspace }: Server): Promise<Map<string, string>> {
  const bundled = bundledStudies();
  const made = (await listStudyFiles(store.reader)).filter(({ study, file }) => {
    const live = studies.get(study);
    const served = (live && fileOf(live)) ?? file;
    return !bundled.includes(study) && [file, resolve(workspace, study, STUDY_FILE)].includes(served);
  });
  return new Map(made.map(({ study, file }) => [study, file]));
}

/** What a study holds that forbids deleting it, in words. */
export async function dataHeld(db: Db, id: string, now: Date): Promise<string[]> {
  const held = await countStudyData(db, id, new Date(now.getTime() - SILENT_JOB_MS));
  return [
    held.people > 0 && counted(held.people, "participant"),
    held.imports > 0 && counted(held.imports, "imported file"),
    held.models > 0 && "calls to models",
    held.spending > 0 && "a record of what models cost",
    held.codes > 0 && counted(held.codes, "coded explanation"),
    held.jobs > 0 && "a run under way",
  ].filter((part) => part !== false);
}

/** Deletes a study that was made in the dashboard and has no data. Returns the folders of it that remain. */
export async function deleteStudy(server: Server, id: string): Promise<string[]> {
  const file = (await studiesMadeHere(server)).get(id);
  if (!file) throw new UserError(`${id} was not made in the dashboard, so it cannot be deleted here.`);
  // One write checks and deletes, so whoever consents at this moment is either stored or turned away.
  await server.store.write(async (db) => {
    const held = await dataHeld(db, id, server.now());
    if (held.length > 0) throw new UserError(`The study is not deleted, since it has data: ${held.join(", ")}.`);
    await removeStudy(db, id);
  });
  dropStudy(server, id);
  return [...new Set([dirname(file), resolve(server.workspace, id)])].filter((folder) => existsSync(folder));
}

function dropStudy({ studies, workspace }: Server, id: string) {
  studies.delete(id);
  const folder = resolve(workspace, id);
  if (dirname(folder) === resolve(workspace)) removeIfPermitted(folder);
}

/**
 * Returns a function that drops the studies deleted since this call, on whichever server. Earlier ones are left alone:
 * the researcher may since have put a folder of their own under that name.
 */
export async function deletionFollower(server: Server): Promise<() => Promise<void>> {
  const read = async () => new Set(await listDeletedStudies(server.store.reader));
  let known = await read();
  return async () => {
    const deleted = await read();
    for (const id of deleted) if (!known.has(id) || server.studies.has(id)) dropStudy(server, id);
    known = deleted;
  };
}
