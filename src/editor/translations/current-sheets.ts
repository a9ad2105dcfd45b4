// Finds the sheets that a draft starts from. Another server may have published newer ones than this one's folder has.
import { digest } from "../../base/digest.js";
import { entryOf } from "../../base/record.js";
import { UserError } from "../../base/user-error.js";
import { listPublications } from "../../store/publications.js";
import { readInstrument } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import { openSheet, storedEntries } from "../../study/languages/sheet-file.js";
import type { SheetEntry } from "../../study/languages/sheet-rows.js";
import type { Study } from "../../study/study.js";
import type { Sheet } from "./draft-sheets.js";

const digestOf = (entries: SheetEntry[] = []) => digest(JSON.stringify(storedEntries(entries)));

export class CurrentSheets {
  /** By revision and language, a digest of the translations that were published. */
  private readonly digests = new Map<string, Map<string, string>>();

  constructor(private readonly db: Db) {}

  async read(file: string, languages: string[], live: Study | undefined): Promise<Map<string, Sheet | UserError>> {
    const sheets = new Map<string, Sheet | UserError>();
    for (const language of languages) {
      const sheet = await this.sheet(file, language, live).catch((error: unknown) =>
        error instanceof UserError ? error : Promise.reject(error),
      );
      sheets.set(language, sheet);
    }
    return sheets;
  }

  private async sheet(file: string, language: string, live: Study | undefined): Promise<Sheet> {
    const onDisk = await openSheet(file, language);
    const published = entryOf(live?.definition.translations, language);
    if (!onDisk) return { entries: published ?? [] };
    const own = digestOf(onDisk.entries);
    if (!live || !published || own === digestOf(published) || !(await this.wasReplaced(live.id, language, own)))
      return { ...onDisk, isOnDisk: true };
    const notes = new Map(onDisk.entries.map((entry) => [entry.source, entry.notes]));
    return { ...onDisk, entries: published.map((entry) => ({ ...entry, notes: notes.get(entry.source) })) };
  }

  /** Whether these translations were live before the dashboard last published the study. */
  private async wasReplaced(study: string, language: string, wanted: string): Promise<boolean> {
    const history = await listPublications(this.db, study);
    const last = history.findLastIndex(({ source }) => source === "dashboard");
    for (const { revision } of history.slice(0, Math.max(last, 0))) {
      if (!this.digests.has(revision)) {
        const { translations = {} } = (await readInstrument(this.db, revision)).definition;
        this.digests.set(revision, new Map(Object.entries(translations).map(([tag, own]) => [tag, digestOf(own)])));
      }
      if (this.digests.get(revision)?.get(language) === wanted) return true;
    }
    return false;
  }
}
