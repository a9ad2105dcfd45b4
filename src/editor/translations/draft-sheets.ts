// A draft's translations: the study's sheets, with the rows that were edited laid over them. Only those rows are saved
// with each step, and whatever a translator fills in on disk meanwhile is kept.
import { z } from "zod";
import { digest } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { UserError } from "../../base/user-error.js";
import { translationOf } from "../../study/languages/editions.js";
import { type SheetEntry, sheetRows, sheetText } from "../../study/languages/sheet-rows.js";
import type { Study } from "../../study/study.js";

export const editedRow = z.object({
  language: z.string(),
  source: z.string(),
  translation: z.string(),
  changed: z.literal(true).optional(),
  where: z.string().optional(),
  status: z.string().optional(),
  notes: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** The sheet's translation when the row was first edited, by which an edit on disk is noticed. */
  was: z.string(),
});
export type EditedRow = z.output<typeof editedRow>;

export interface Sheet {
  entries: SheetEntry[];
  delimiter?: string;
  /** Set if the study's folder has this sheet as it is here. */
  isOnDisk?: boolean;
}

/** A translation that was edited both in the draft and on disk. */
export interface Clash {
  language: string;
  source: string;
  inDraft: string;
  onDisk: string;
}

const bySource = <Row extends { source: string }>(rows: Row[] = []) => new Map(rows.map((row) => [row.source, row]));

export class DraftSheets {
  private readonly edited: Map<string, Map<string, EditedRow>>;
  private readonly written = new Map<string, Map<string, SheetEntry>>();

  /** `sheets` has the error in the place of a sheet that cannot be read. */
  constructor(
    private readonly sheets: ReadonlyMap<string, Sheet | UserError> = new Map(),
    rows: EditedRow[] = [],
  ) {
    this.edited = new Map([...groupBy(rows, ({ language }) => language)].map(([tag, own]) => [tag, bySource(own)]));
    for (const [tag, sheet] of sheets)
      if (!(sheet instanceof UserError)) this.written.set(tag, bySource(sheet.entries));
  }

  /** The languages whose sheets can be read. */
  get languages(): string[] {
    return [...this.written.keys()];
  }

  get rows(): EditedRow[] {
    return [...this.edited.values()].flatMap((own) => [...own.values()]);
  }

  copy(): DraftSheets {
    return new DraftSheets(this.sheets, this.rows);
  }

  entry(language: string, source: string): SheetEntry | undefined {
    const [row, written] = [this.edited.get(language)?.get(source), this.written.get(language)?.get(source)];
    if (!row) return written;
    const { translation, changed, status, where = written?.where } = row;
    const notes = new Map([...(written?.notes ?? []), ...(row.notes ?? [])]);
    return { source, translation, changed, status, where, notes };
  }

  entries(language: string): SheetEntry[] {
    const sources = [this.written, this.edited].flatMap((all) => [...(all.get(language)?.keys() ?? [])]);
    return [...new Set(sources)].flatMap((source) => this.entry(language, source) ?? []);
  }

  /** Stands in for the sheet's file while the draft is loaded. */
  readonly open = async (_studyFile: string, language: string): Promise<Sheet | null> => {
    const sheet = this.sheets.get(language);
    if (sheet instanceof UserError) throw sheet;
    const entries = this.entries(language);
    return sheet?.isOnDisk || entries.length > 0 ? { entries } : null;
  };

  set(language: string, { source, translation, changed, where, status, notes }: SheetEntry): void {
    const own = this.edited.get(language) ?? new Map<string, EditedRow>();
    const was = own.get(source)?.was ?? this.written.get(language)?.get(source)?.translation ?? "";
    const row = { language, source, translation, changed, where, status, was };
    this.edited.set(language, own.set(source, { ...row, notes: notes?.size ? [...notes] : undefined }));
  }

  /** Takes back the draft's edit of one row, or of all rows of a language. */
  forget(language: string, source?: string): void {
    if (source === undefined) this.edited.delete(language);
    else this.edited.get(language)?.delete(source);
  }

  get clashes(): Clash[] {
    return this.rows.flatMap(({ language, source, translation, was }) => {
      const onDisk = this.written.get(language)?.get(source)?.translation ?? "";
      const isClash = this.written.has(language) && onDisk !== was && onDisk !== translation;
      return isClash ? { language, source, inDraft: translation, onDisk } : [];
    });
  }

  /** Stands for these clashes and no others, so that agreeing to them replaces nothing that was not shown. */
  get clashMark(): string {
    return digest(JSON.stringify(this.clashes));
  }

  /** A language's sheet as a file, with a row for each of the study's texts. */
  text(study: Study, language: string): string {
    const sheet = this.sheets.get(language);
    if (sheet instanceof UserError) throw sheet;
    const rows = sheetRows(translationOf(study, language), this.entries(language));
    // A wording that was only a step in typing is of no use to a translator.
    const isPassing = ({ source, changed }: SheetEntry) => changed && !this.written.get(language)?.has(source);
    return sheetText(
      rows.filter((row) => row.text || !isPassing(row)),
      sheet?.delimiter,
    );
  }

  /** The languages whose files publishing has to write. */
  get unwritten(): string[] {
    const isOnDisk = (sheet?: Sheet | UserError) => !(sheet instanceof UserError) && sheet?.isOnDisk;
    return this.languages.filter((tag) => this.edited.get(tag)?.size || !isOnDisk(this.sheets.get(tag)));
  }
}
