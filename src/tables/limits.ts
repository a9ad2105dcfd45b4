import { UserError } from "../base/user-error.js";
import { OPENING_ROWS } from "./sheet.js";

export const MAX_TEXT_MEGABYTES = 50;
/** A workbook is compressed, so the same size holds far more. */
export const MAX_WORKBOOK_MEGABYTES = 20;
export const MAX_UNPACKED_MEGABYTES = 250;
export const MAX_CELLS = 10_000_000;
export const MAX_ROWS = 500_000;
export const MAX_PERSONAS = 2000;
/** The most rows of an Excel sheet. Excel may save them all, even if blank. */
export const SHEET_ROWS = 1_048_576;
export const SHEET_COLUMNS = 16_384;

export function pastLimit(file: string, limit: number, unit: string, advice = "Split the rows over several files.") {
  return new UserError(`${file}: the limit is ${limit.toLocaleString("en")} ${unit}. ${advice}`);
}

/** A caller's stricter limit on rows. `unit` follows the number in the error message. */
export interface RowLimit {
  rows: number;
  unit: string;
}

/** Throws if there are too many rows. `filledRows` includes titles, headings and totals, so some slack is allowed. */
export function checkRows(file: string, filledRows: number, { rows, unit }: RowLimit): void {
  if (filledRows > MAX_ROWS) throw pastLimit(file, MAX_ROWS, "rows");
  if (filledRows > rows + 3 * OPENING_ROWS) throw pastLimit(file, rows, unit);
}
