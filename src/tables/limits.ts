import { UserError } from "../base/user-error.js";

export const MAX_TEXT_MEGABYTES = 50;
/** A workbook is compressed, so the same size holds far more. */
export const MAX_WORKBOOK_MEGABYTES = 20;
export const MAX_UNPACKED_MEGABYTES = 250;
export const MAX_CELLS = 10_000_000;
export const MAX_ROWS = 500_000;
/** The size of a sheet in Excel, which may save every blank row of one. */
export const SHEET_ROWS = 1_048_576;
export const SHEET_COLUMNS = 16_384;

export function pastLimit(file: string, limit: number, unit: string, advice = "Split the rows over several files.") {
  return new UserError(`${file}: the limit is ${limit.toLocaleString("en")} ${unit}. ${advice}`);
}
