// The sheet that a translator fills in: one row for each text, which keeps what an earlier sheet held.
import { groupBy } from "../../base/group-by.js";
import type { Definition } from "../schema/definition.js";
import type { TranslationEntry } from "../schema/languages.js";
import type { Translation } from "./editions.js";
import { isEnglish } from "./shipped-words.js";
import { entryFor, guarded } from "./spreadsheet-cells.js";
import { inReadingOrder, isBuiltIn, placeInWords } from "./text-places.js";
import { sheetForm, type TranslatedText } from "./translator.js";

export interface SheetEntry extends TranslationEntry {
  where?: string;
  /** One of `STATUS`, or the translator's own remark. */
  status?: string;
  /** The cells of columns that the translator added, by their headings. */
  notes?: ReadonlyMap<string, string>;
}

export interface TranslationRow extends SheetEntry {
  where: string;
  status: string;
  /** Absent if the study no longer has this text. */
  text?: TranslatedText;
}

/** `where` is last because it is never empty: a comma that was typed without quotes then shows as a cell too many. */
export const COLUMNS = ["source", "translation", "status", "where"] as const;

export const STATUS = {
  missing: "to translate",
  shipped: "model-translated",
  changed: "changed: delete this note once the translation fits",
  unused: "no longer used",
};

export const saysChanged = (status: string) => /\bchanged\b/i.test(status);

const isFilled = (entry: SheetEntry | undefined) => Boolean(entry?.translation);

/** An entry's status, without what each writing works out anew. Its `changed` decides whether it has that mark. */
function lastingStatus({ status = "", changed }: SheetEntry): string {
  const own = status.replace(new RegExp(`^(${STATUS.unused}|${STATUS.missing})(; |$)`, "i"), "");
  if (saysChanged(own)) return changed ? own : "";
  return changed ? STATUS.changed : own;
}

/** The study's texts in reading order, then buttons and prompt words, then translations that are no longer used. */
export function sheetRows(
  {
    language,
    edition: { definition },
    texts,
  }: Pick<Translation, "language" | "texts"> & { edition: { definition: Definition } },
  earlier: SheetEntry[] = definition.translations?.[language] ?? [],
): TranslationRow[] {
  const entries = new Map(earlier.map((entry) => [sheetForm(entry.source), entry]));
  const used = new Set(texts.flatMap(({ source }) => entryFor(entries, source)?.source ?? []));
  const spare = new Set(earlier.filter((entry) => !used.has(entry.source) && (isFilled(entry) || entry.notes?.size)));
  const wasInUse = (entry: SheetEntry) => isFilled(entry) && !entry.status?.startsWith(STATUS.unused);
  const byPlace = groupBy([...spare].filter(wasInUse), ({ where }) => where);

  const rows = inReadingOrder(texts).map((text): TranslationRow => {
    const { source, isShipped } = text;
    const [where, entry] = [placeInWords(definition, text), entryFor(entries, source)];
    const row = { source, where, text, notes: entry?.notes };
    const remark = entry ? lastingStatus(entry) : "";
    // Twinpanel's English words are the originals.
    const label = isShipped && !isEnglish(language) ? STATUS.shipped : "";
    if (entry && isFilled(entry)) {
      const isRewritten = remark === STATUS.shipped && isBuiltIn(text.path) && !isShipped;
      const status = isRewritten ? "" : remark || label;
      return { ...row, translation: entry.translation, status, ...(entry.changed && { changed: true }) };
    }
    if (isShipped) return { ...row, translation: text.translation, status: label };
    // The text at this place may be another one altogether, so the pairing is always marked.
    const old = byPlace.get(where)?.shift();
    if (!old) {
      const kept = remark === STATUS.shipped || saysChanged(remark) ? "" : remark;
      return { ...row, translation: "", status: [STATUS.missing, kept].filter(Boolean).join("; ") };
    }
    spare.delete(old);
    const status = old.changed ? lastingStatus(old) : `${STATUS.changed}. The text was: ${old.source}`;
    return { ...row, translation: old.translation, status, changed: true, notes: old.notes };
  });
  const unused = [...spare].map((entry) => ({
    ...entry,
    where: entry.where ?? "",
    status: [STATUS.unused, lastingStatus(entry)].filter(Boolean).join("; "),
    text: undefined,
  }));
  return [...rows, ...unused];
}

/** The rows as a CSV file. Without its byte order mark, Excel would not read it as UTF-8. */
export function sheetText(rows: SheetEntry[], delimiter = ","): string {
  const added = [...new Set(rows.flatMap(({ notes }) => [...(notes?.keys() ?? [])]))];
  const lines = rows.map(({ source, translation, status = "", changed, where, notes }) => {
    const mark = changed && !saysChanged(status) ? STATUS.changed : status;
    const others = [mark, where, ...added.map((name) => notes?.get(name))];
    return [guarded(source), guarded(translation, source), ...others.map((text = "") => guarded(text))];
  });
  // LibreOffice splits at commas, semicolons and tabs alike.
  const field = (text: string) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const table = [[...COLUMNS, ...added], ...lines].map((cells) => `${cells.map(field).join(delimiter)}\r\n`);
  return `\uFEFF${table.join("")}`;
}
