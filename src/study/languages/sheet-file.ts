// Reading a translator's sheet, as a spreadsheet program may have saved it.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBytes } from "../../base/input-file.js";
import { UserError } from "../../base/user-error.js";
import { findTable, type InputFile, isFilled, rowsBelow } from "../../tables/sheet.js";
import type { TranslationEntry } from "../schema/languages.js";
import { COLUMNS, type SheetEntry, saysChanged } from "./sheet-rows.js";
import { unguarded } from "./spreadsheet-cells.js";
import { sheetForm } from "./translator.js";

const MAX_SHEET_MEGABYTES = 10;
const NEEDED = ["source", "translation"];

export interface TranslationSheet {
  /** Each source once, translated or not, with its row as a spreadsheet numbers it. */
  entries: (SheetEntry & { row: number })[];
  delimiter: string;
}

/** A sheet's path within its study's folder. */
export const sheetName = (language: string) => `translations/${language}.csv`;

export const sheetPath = (studyFile: string, language: string) => join(dirname(studyFile), sheetName(language));

/** The study's sheet for a language, or null if it has none. */
export async function openSheet(studyFile: string, language: string): Promise<TranslationSheet | null> {
  const name = sheetPath(studyFile, language);
  return existsSync(name) ? parseSheet({ name, bytes: await readBytes(name, MAX_SHEET_MEGABYTES) }) : null;
}

export async function parseSheet(file: InputFile): Promise<TranslationSheet> {
  const refuse = (row: number, cause: string) => new UserError(`${file.name}: row ${row}: ${cause}.`);
  const { readSheets } = await import("../../tables/read-sheets.js");
  const [sheet] = await readSheets(file, { encodingAdvice: 'In Excel, choose "CSV UTF-8".' });
  const namesOf = (cells: string[]) => cells.map((cell) => cell.trim().toLowerCase());
  const isHeadings = (cells: string[]) => NEEDED.every((name) => namesOf(cells).includes(name));
  const { table, totals } = findTable(sheet?.rows ?? [], isHeadings);
  const { number: top = 1, cells: headings = [] } = table[0] ?? {};
  const names = namesOf(headings);
  if (!isHeadings(headings))
    throw refuse(top, 'the headings "source" and "translation" are needed, each in its own column');
  const twice = names.find((name, index) => name !== "" && names.indexOf(name) < index);
  if (twice) throw refuse(top, `two columns have the heading "${twice}". Rename one`);

  const entries = new Map<string, TranslationSheet["entries"][number]>();
  // "Total" is a text like any other here.
  for (const { number: row, cells } of rowsBelow([...table, ...totals], 1)) {
    if (cells.slice(headings.length).some(isFilled))
      throw refuse(row, "it has more cells than there are headings. Put quotes around a text that holds a comma");
    const beside = (index: number) => (names[index] === "translation" ? cells[names.indexOf("source")] : "");
    const texts = cells.map((cell, index) => unguarded(sheetForm(cell), sheetForm(beside(index) ?? "")));
    const [source = "", translation = "", status = "", where] = COLUMNS.map((name) => texts[names.indexOf(name)]);
    if (!source && translation) throw refuse(row, "it has a translation but no source");
    const known = entries.get(source);
    if (known?.translation && translation && known.translation !== translation)
      throw refuse(row, `row ${known.row} has the same source with another translation. Delete one of the two`);
    const changed = translation !== "" && saysChanged(status);
    if (!source || (known?.translation && !changed)) continue;
    const added = texts.flatMap((text, index): [string, string][] =>
      text && !COLUMNS.some((name) => name === names[index])
        ? [[headings[index]?.trim() || `column ${index + 1}`, text]]
        : [],
    );
    entries.set(source, {
      source,
      translation,
      status,
      where,
      notes: new Map(added),
      row,
      ...(changed && { changed }),
    });
  }
  return { entries: [...entries.values()], delimiter: sheet?.delimiter === ";" ? ";" : "," };
}

/** What a study keeps of a sheet. It is sorted, so that sorting the sheet or adding a remark makes no new revision. */
export function storedEntries(entries: SheetEntry[]): TranslationEntry[] {
  return entries
    .filter(({ translation }) => translation !== "")
    .map(({ source, translation, changed }) => ({ source, translation, ...(changed && { changed }) }))
    .sort((a, b) => (a.source < b.source ? -1 : 1));
}
