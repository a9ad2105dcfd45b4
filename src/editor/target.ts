// The target number of participants is kept only in the study file's `fielding.target`. The Recruiting page edits that
// line and publishes it.
import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";
import { writeWhole } from "../base/write-whole.js";
import { addStep, lastStep, rebaseDraft } from "../store/dashboard/drafts.js";
import { forgetStoredTarget } from "../store/participants/places.js";
import { addPublication, lastPublication } from "../store/publications.js";
import type { Store } from "../store/store.js";
import { withFileOf } from "../study/load.js";
import { type Study, withPictures } from "../study/study.js";
import { StudyDocument } from "./document.js";
import { CHANGED_ELSEWHERE } from "./drafts.js";
import { currentText, editableFile, locateFile, markPublished, restorePictures } from "./study-files.js";

const MAX_TARGET = 1e9;

export interface Server {
  store: Store;
  studies: Map<string, Study>;
  workspace: string;
  now(): Date;
}

function withTargetLine(text: string, target: number | undefined) {
  const document = new StudyDocument(text);
  if (document.get(["fielding", "target"]) === target) return text;
  document.set(["fielding", "target"], target);
  return document.toString();
}

/**
 * Sets the target sample size in the served study, its file and any draft, and publishes no other edit. It takes effect
 * even if the file cannot be written. Returns a message saying whether the file was saved.
 */
export async function publishTarget(server: Server, live: Study, target: number | undefined): Promise<string> {
  if (target !== undefined && !(Number.isInteger(target) && target >= 1 && target <= MAX_TARGET))
    throw new UserError(`The target must be a whole number from 1 to ${MAX_TARGET}.`);
  if (target === undefined && live.definition.population?.quotas)
    throw new UserError("The quotas are shares of the target, so the study needs one. Turn the quotas off first.");
  const { store, studies, workspace } = server;
  const { id, definition, pictures } = live;
  const located = await locateFile(store.reader, workspace, id, live);
  const published = await lastPublication(store.reader, id);
  const current = located ? await currentText(store.reader, { id, file: located }) : null;
  const draft = await lastStep(store.reader, id);

  const changed = new Map<string | null | undefined, string>();
  for (const text of new Set([published?.text, current, draft?.text]))
    if (text) changed.set(text, withTargetLine(text, target));
  const [text = null, fileText, draftText] = [published?.text, current, draft?.text].map((old) => changed.get(old));
  const isNew = target !== definition.fielding.target;
  const fielding = { ...definition.fielding, target };
  const study = isNew ? withPictures({ ...live, definition: { ...definition, fielding } }, pictures) : live;

  const now = server.now();
  await store.write(async (db) => {
    if ((await lastPublication(db, id))?.revision !== live.revision)
      throw new UserError("The study was published anew a moment ago. Set the target again.");
    if ((await lastStep(db, id))?.text !== draft?.text) throw new UserError(CHANGED_ELSEWHERE);
    if (isNew) await addPublication(db, study, { source: "dashboard", text, now });
    await forgetStoredTarget(db, id);
    if (draft && draftText && draftText !== draft.text) {
      const step = { step: draft.step + 1, text: draftText, change: "set the target", saved_at: now.toISOString() };
      await addStep(db, { ...draft, ...step });
    }
    if (current && fileText && draft?.base === digest(current)) await rebaseDraft(db, id, digest(fileText));
  });
  studies.set(id, withFileOf(live, study));
  if (!located || !fileText || fileText === current) return "";

  try {
    const file = await editableFile(store, workspace, { id, file: located });
    await restorePictures(file, study);
    await writeWhole(file, fileText);
    await store.write((db) => markPublished(db, workspace, { id, file }));
    return `It is saved in ${file}.`;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return `It holds, but write it into the study file yourself. ${error.message}`;
  }
}
