import { basename, dirname, extname, join, resolve } from "node:path";
import { digest } from "../base/digest.js";
import type { Problem } from "../base/problem.js";
import { removeIfPermitted } from "../base/temporary-files.js";
import { UserError } from "../base/user-error.js";
import { IdSet } from "../base/words/names.js";
import { writeTogether, writeWhole } from "../base/write-whole.js";
import { pictureOf } from "../instrument/picture.js";
import { listDeletedStudies } from "../store/dashboard/deletion.js";
import {
  addSpentIds,
  addStep,
  dropSteps,
  hasStep,
  isInAnyDraft,
  lastStep,
  listStudyFiles,
  rebaseDraft,
  saveStudyFile,
} from "../store/dashboard/drafts.js";
import { saveRecruitmentState } from "../store/participants/places.js";
import { addPublication, lastPublication } from "../store/publications.js";
import type { Store } from "../store/store.js";
import { listStudies, requireJoinable } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { parseSheet, sheetPath } from "../study/languages/sheet-file.js";
import { BUNDLED, bundledStudies, loadStudyText, MAX_PICTURE_MEGABYTES, STUDY_FILE } from "../study/load.js";
import type { Study } from "../study/study.js";
import { FileErrors, MAX_YAML_MEGABYTES } from "../study/yaml-file.js";
import { type Extras, mapConflicts, mapFileOf, readExtras, stateOf } from "./extras.js";
import {
  claimFolder,
  currentText,
  editableFile,
  locateFile,
  markPublished,
  readText,
  restorePictures,
} from "./study-files.js";
import { CurrentSheets } from "./translations/current-sheets.js";
import { DraftSheets } from "./translations/draft-sheets.js";
import { unnamedUploads } from "./uploaded-pictures.js";

/** A study being edited: the file on disk until the first change, and from then on the draft in the database. */
export interface Draft {
  id: string;
  file: string;
  text: string;
  /** A hash of the study file when the draft began, to detect outside edits. */
  base: string;
  /** The position in the undo history; 0 until the first change. */
  step: number;
  /** A description of the last change, for the Undo button. */
  change: string | null;
  savedAt: string | null;
  extras: Extras;
}

export type Checked = { study: Study; errors: [] } | { study: null; errors: Problem[] };

interface Saving {
  /** Set if it only changed a field's words, so that it can be undone together with the last such change. */
  typing?: boolean;
  extras?: Extras;
  /** Ids that are never to be given out again. */
  spent?: string[];
}

/** Successive edits of one field are undone together, unless they are this far apart. */
const SAME_STEP_MS = 20_000;

/** Stores drafts in the database. Only `publish` changes a study file or what participants get. */
export class Drafts {
  private readonly sheets: CurrentSheets;

  constructor(
    private readonly store: Store,
    private readonly served: Map<string, Study>,
    /** The parent folder of new studies and of copies of built-in ones. */
    readonly workspace: string,
    private readonly now: () => Date,
  ) {
    this.sheets = new CurrentSheets(store.reader);
  }

  /** The draft's translations. `languages` are its further ones. */
  async sheetsOf({ id, file, extras }: Draft, languages: string[] = []): Promise<DraftSheets> {
    return new DraftSheets(await this.sheets.read(file, languages, this.served.get(id)), extras.translations);
  }

  async open(id: string): Promise<Draft | null> {
    const { reader } = this.store;
    const live = this.served.get(id);
    const file = await locateFile(reader, this.workspace, id, live);
    if (!file) return null;
    if (live) await restorePictures(file, live);
    const text = await currentText(reader, { id, file });
    const last = await lastStep(reader, id);
    if (last && text !== null && last.base !== digest(text) && (await hasStep(reader, id, text))) {
      // The file matches a saved state of this draft, so an interrupted Publish wrote it: no conflict.
      last.base = digest(text);
      await this.store.write((db) => rebaseDraft(db, id, last.base));
    }
    if (last) return { id, file, ...last, savedAt: last.saved_at, extras: readExtras(last.extras) };
    if (text === null) throw new UserError(`The study's file, ${file}, is not on this computer.`);
    return { id, file, text, base: digest(text), step: 0, change: null, savedAt: null, extras: {} };
  }

  /** Creates an unpublished study under an unused id. `write` fills its folder. */
  async begin<T>(wanted: string, write: (folder: string) => Promise<T>): Promise<{ id: string; made: T }> {
    const { reader } = this.store;
    const known = (await listStudyFiles(reader)).map(({ study }) => study);
    // A deleted study's id stays taken, so that its old links never lead to another study.
    const stored = [...(await listStudies(reader)), ...(await listDeletedStudies(reader))];
    const names = new IdSet([...this.served.keys(), ...known, ...stored, ...bundledStudies(), "new"]);
    let id = names.claim(wanted.toLowerCase(), "study", 40);
    while (!claimFolder(join(this.workspace, id))) id = names.claim(id, "study");
    const folder = resolve(this.workspace, id);
    const made = await write(folder).catch((error) => {
      removeIfPermitted(folder);
      throw error;
    });
    const file = join(folder, STUDY_FILE);
    const text = (await readText(file)) ?? "";
    await this.store.write(async (db) => {
      await saveStudyFile(db, { study: id, file, published: 0 });
      // Step 0 is nothing to undo. It lets a server that lacks the folder open the study.
      await addStep(db, {
        study: id,
        step: 0,
        base: digest(text),
        text,
        change: "",
        saved_at: this.now().toISOString(),
        extras: null,
      });
    });
    return { id, made };
  }

  /** Call it before `publish`, so that a study's first publication takes no participant until it is opened. */
  keepShutAtFirst({ id }: Draft): Promise<void> {
    return this.store.write(async (db) => {
      if (!(await lastPublication(db, id))) await saveRecruitmentState(db, id, "notOpen");
    });
  }

  /** Removes the pictures that `addPicture` stored, and that nothing names any more. */
  async removeUnusedPictures(draft: Draft): Promise<void> {
    const { reader } = this.store;
    const file = await locateFile(reader, this.workspace, draft.id, this.served.get(draft.id));
    if (!file || file.startsWith(BUNDLED)) return;
    const served = [...this.served.values()].flatMap(({ pictures }) => [...pictures.keys()]);
    for (const { path, mark } of await unnamedUploads(dirname(file)))
      if (!served.some((name) => name.includes(mark)) && !(await isInAnyDraft(reader, mark))) removeIfPermitted(path);
  }

  /** Saves the draft's new text for undo. Throws if the draft was changed meanwhile, as in another tab. */
  async save(
    draft: Draft,
    text: string,
    change: string,
    { typing, extras = draft.extras, spent = [] }: Saving = {},
  ): Promise<void> {
    if (Buffer.byteLength(text) > MAX_YAML_MEGABYTES * 1e6)
      throw new UserError(`A study file may have ${MAX_YAML_MEGABYTES} MB.`);
    await editableFile(this.store, this.workspace, draft);
    const now = this.now();
    const sameStep =
      typing && change === draft.change && now.getTime() - Date.parse(draft.savedAt ?? "") < SAME_STEP_MS;
    const step = {
      study: draft.id,
      step: draft.step + (sameStep ? 0 : 1),
      base: draft.base,
      text,
      change,
      saved_at: now.toISOString(),
      extras: JSON.stringify(extras),
    };
    await this.store.write(async (db) => {
      if (await hasMovedOn(db, draft)) throw new UserError(CHANGED_ELSEWHERE);
      await addStep(db, step);
      await addSpentIds(db, draft.id, spent);
    });
  }

  undo({ id, step }: Draft): Promise<void> {
    return this.store.write((db) => dropSteps(db, id, step));
  }

  discard({ id }: Draft): Promise<void> {
    return this.store.write((db) => dropSteps(db, id));
  }

  /** Saves an upload in the study's folder and returns its name. A hash in the name prevents overwriting. */
  async addPicture(draft: Draft, name: string, bytes: Uint8Array): Promise<string> {
    if (bytes.length > MAX_PICTURE_MEGABYTES * 1e6)
      throw new UserError(`${name} is over ${MAX_PICTURE_MEGABYTES} MB, which is the limit.`);
    const picture = pictureOf(bytes, name);
    const stem = new IdSet().claim(basename(name, extname(name)), "picture", 40);
    const stored = `${stem}-${picture.digest.slice(0, 12)}.${picture.mediaType === "image/png" ? "png" : "jpg"}`;
    await writeWhole(join(dirname(await editableFile(this.store, this.workspace, draft)), stored), bytes);
    return stored;
  }

  async check(draft: Draft): Promise<Checked> {
    const { id, text, file } = draft;
    const sheetOf = async (_file: string, language: string) =>
      (await this.sheetsOf(draft, [language])).open(file, language);
    try {
      const study = await loadStudyText(text, file, { sheetOf });
      return study.id === id
        ? { study, errors: [] }
        : { study: null, errors: [{ path: ["id"], message: `must stay ${id}` }] };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const errors =
        error instanceof FileErrors && error.file === file ? error.problems : [{ path: [], message: error.message }];
      return { study: null, errors };
    }
  }

  /** Whether the study file was changed elsewhere since the draft began. A file equal to the draft is no conflict. */
  async conflicts(draft: Draft): Promise<boolean> {
    const current = (await currentText(this.store.reader, draft)) ?? "";
    return (digest(current) !== draft.base && current !== draft.text) || (await mapConflicts(draft));
  }

  /**
   * Writes the files before the database, so that after a crash the draft survives and can be published again.
   * `replacing` is the mark of the translations on disk that the researcher has agreed to replace.
   */
  async publish(draft: Draft, checked: Study, replacing = ""): Promise<void> {
    const { id, file, text } = draft;
    await this.store.write(async (db) => {
      if (await hasMovedOn(db, draft)) throw new UserError(CHANGED_ELSEWHERE);
    });
    if (await this.conflicts(draft))
      throw new UserError(
        `${file}, or its import map, was changed elsewhere after this draft began, so it is not overwritten.`,
      );
    const sheets = await this.sheetsOf(draft, checked.definition.languages?.slice(1));
    const [clash] = sheets.clashes;
    if (clash && replacing !== sheets.clashMark)
      throw new UserError(
        `${sheetPath(file, clash.language)} was changed elsewhere in a row that this draft changes too, so nothing is published. The Publish page shows both translations.`,
      );
    const sheetTexts = new Map(sheets.unwritten.map((language) => [language, sheets.text(checked, language)]));
    // Writing a sheet fills in the shipped words, and the study that is served must be the one that its files give.
    const sheetOf = (name: string, language: string) =>
      sheetTexts.has(language)
        ? parseSheet({ name: sheetPath(name, language), bytes: Buffer.from(sheetTexts.get(language) ?? "") })
        : sheets.open(name, language);
    const study = sheetTexts.size > 0 ? await loadStudyText(text, file, { sheetOf }) : checked;
    await requireJoinable(this.store.reader, study);
    const replaces = await readText(file);
    const isAsItWas = replaces === text && sheetTexts.size === 0;
    const written = isAsItWas ? file : await editableFile(this.store, this.workspace, draft);
    const files = new Map([...sheetTexts].map(([language, sheet]) => [sheetPath(written, language), sheet]));
    if (draft.extras.map) files.set(mapFileOf(written), draft.extras.map.text);
    if (replaces !== text) files.set(written, text);
    await writeTogether(files);
    await this.store.write(async (db) => {
      await addPublication(db, study, { source: "dashboard", text, replaces, now: this.now() });
      await markPublished(db, this.workspace, { id, file: written });
      await rebaseDraft(db, id, digest(text));
      if (!(await hasMovedOn(db, draft))) await dropSteps(db, id);
    });
    this.served.set(id, study);
  }
}

/** Whether the stored draft is no longer this one. */
async function hasMovedOn(db: Db, draft: Draft): Promise<boolean> {
  const last = await lastStep(db, draft.id);
  return last !== undefined && stateOf({ text: last.text, extras: readExtras(last.extras) }) !== stateOf(draft);
}

export const CHANGED_ELSEWHERE = "The draft has been changed in another tab since this page was opened.";
