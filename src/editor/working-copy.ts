// A draft, parsed and checked. The last one is kept, since parsing takes longer than all the rest of saving an edit.
import { z } from "zod";
import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";
import { listSpentIds } from "../store/dashboard/drafts.js";
import { listRevisions, readInstrument } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { languages } from "../study/schema/languages.js";
import { parseYaml } from "../study/yaml-file.js";
import { StudyDocument } from "./document.js";
import type { Draft, Drafts } from "./drafts.js";
import { type IdHistory, idsOf } from "./edit.js";
import { mapFileOf, stateOf } from "./extras.js";
import { Layout } from "./layout.js";
import { Names } from "./references/names.js";
import { type Review, reviewDraft } from "./review.js";
import { readText } from "./study-files.js";
import { type Outcome, type Submission, submit } from "./submit.js";
import { followTexts } from "./translations/follow-texts.js";

interface Parsed {
  text: string;
  document: StudyDocument;
}

export interface WorkingCopy extends Parsed {
  file: string;
  state: string;
  names: Names;
  review: Promise<Review>;
}

/** Throws, with the line, if the text is no YAML that a study could be read from. */
export function parsed(text: string, file: string): Parsed {
  parseYaml(Buffer.from(text), file, z.looseObject({}));
  return { text, document: new StudyDocument(text.replace(/\r(?!\n)/g, "\n")) };
}

/** A step's description ends with its field's name in brackets, by which typing on in one field is one step. */
export const changeInWords = ({ change }: Draft) => (change ?? "").replace(/ \([^()]*\)$/, "");

export class WorkingCopies {
  private last?: WorkingCopy;
  private lastMap?: Parsed;
  /** By study: the steps that were undone on this server, each with the state that undoing it left. */
  private readonly undone = new Map<string, { step: Draft; left: string }[]>();
  private readonly publishedIds = new Map<string, string[]>();

  constructor(
    private readonly drafts: Drafts,
    private readonly db: Db,
  ) {}

  /** `afresh` checks it again, since its pictures, codebooks and sheets may have changed on disk. */
  open(draft: Draft, { afresh = false } = {}): WorkingCopy {
    const { text, file } = draft;
    const known = this.last?.text === text && this.last.file === file ? this.last : undefined;
    if (known?.state === stateOf(draft) && !afresh) return known;
    this.last = this.copyOf(draft, known ?? parsed(text, file), known?.names);
    return this.last;
  }

  private copyOf(draft: Draft, { text, document }: Parsed, names = new Names(new Layout(document.data))): WorkingCopy {
    const { data } = document;
    const further = languages.safeParse(data.languages).data?.slice(1) ?? [];
    const review = this.drafts.sheetsOf(draft, further).then((sheets) => reviewDraft(data, draft.file, sheets));
    // Whoever shows the draft awaits this and meets the failure. Until then it must not count as unhandled.
    review.catch(() => {});
    return { text, document, file: draft.file, state: stateOf(draft), names, review };
  }

  /** Applies what was sent. It is saved unless something would be lost and that is not `confirmed`. */
  async change(
    draft: Draft,
    at: string,
    submission: Submission,
    { confirmed = false, request = "" } = {},
  ): Promise<Outcome> {
    const history = await this.historyOf(draft.id);
    const { map, problem } = await this.mapOf(draft);
    const reviewed = await this.open(draft).review;
    const review = { ...reviewed, sheets: reviewed.sheets.copy() };
    const { document, names } = this.open(draft);
    // Both are changed in place, so nobody else may take them for the stored draft from here on.
    [this.last, this.lastMap] = [undefined, undefined];

    const data = {
      study: document.data,
      map: map?.document.data,
      setAside: structuredClone(draft.extras.setAside ?? {}),
    };
    const follow = followTexts(names.layout, review.sheets);
    const outcome = submit(data, names, history, at, submission, review);
    if (outcome.losses.length > 0 && !confirmed) return outcome;
    follow(outcome.names.layout);
    const [text, newMap] = [document.toString(), map?.document.toString()];
    const base = draft.extras.map?.base ?? digest(map?.text ?? "");
    const extras = {
      map: newMap && newMap !== map?.text ? { text: newMap, base } : draft.extras.map,
      translations: review.sheets.rows,
      setAside: data.setAside,
      request,
      at,
    };
    const change = `${outcome.change} (${submission.changed.map(([name]) => name)})`;
    const edited = { ...draft, text, extras };
    if (stateOf(edited) !== stateOf(draft))
      await this.drafts.save(draft, text, change, { typing: outcome.isTyping, extras, spent: outcome.spent });
    this.last = this.copyOf(edited, { text, document }, outcome.names);
    this.lastMap = map && newMap ? { text: newMap, document: map.document } : undefined;
    return { ...outcome, losses: [], remarks: [...outcome.remarks, ...(problem ? [problem] : [])] };
  }

  /** Takes back the last step, and says which that was and where. */
  async undo(draft: Draft) {
    if (draft.step === 0) return {};
    const earlier = this.canRedo(draft) ? (this.undone.get(draft.id) ?? []) : [];
    await this.drafts.undo(draft);
    const left = stateOf((await this.drafts.open(draft.id)) ?? draft);
    this.undone.set(draft.id, [...earlier, { step: draft, left }]);
    return { remarks: [`Undone: ${changeInWords(draft)}.`], ...(draft.extras.at && { at: draft.extras.at }) };
  }

  canRedo(draft: Draft): boolean {
    return this.undone.get(draft.id)?.at(-1)?.left === stateOf(draft);
  }

  async redo(draft: Draft) {
    const { step } = (this.canRedo(draft) && this.undone.get(draft.id)?.pop()) || {};
    if (!step) return {};
    await this.drafts.save(draft, step.text, step.change ?? "", { extras: step.extras });
    return { remarks: [`Done again: ${changeInWords(step)}.`] };
  }

  /** A map that cannot be read imports nothing as it is, and must not stop the study from being edited. */
  private async mapOf({ file, extras }: Draft): Promise<{ map?: Parsed; problem?: string }> {
    try {
      const text = extras.map?.text ?? (await readText(mapFileOf(file)));
      if (text === null) return {};
      return { map: this.lastMap?.text === text ? this.lastMap : parsed(text, mapFileOf(file)) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { problem: `New names do not reach the import map, which cannot be read. ${error.message}` };
    }
  }

  private async historyOf(study: string): Promise<IdHistory> {
    const published = new Set<string>();
    for (const { revision } of await listRevisions(this.db, study)) {
      const read = async () => [
        ...idsOf(new Names(new Layout((await readInstrument(this.db, revision)).definition))).values(),
      ];
      const ids = this.publishedIds.get(revision) ?? (await read());
      this.publishedIds.set(revision, ids);
      for (const id of ids) published.add(id);
    }
    return { published, spent: new Set(await listSpentIds(this.db, study)) };
  }
}
