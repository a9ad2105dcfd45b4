import { unzipSync, zipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { messageOf, UserError } from "../base/user-error.js";
import { MAX_CELLS, MAX_ROWS, MAX_UNPACKED_MEGABYTES, pastLimit } from "./limits.js";
import { type InputFile, isFilled, type Sheet } from "./sheet.js";

/** The opening tag of a row or a cell, with its address: `<row r="7">`, `<c r="B7">`, or `<c r="B7"/>` if empty. */
const ADDRESS = /<(?:\w+:)?(?:row|c)\s(?:[^<>]{0,500}\s)?r=["']([A-Z]*)(\d+)["'][^<>]{0,500}?(\/?)>/g;
/** An empty row takes about as much memory as this many empty cells. */
const ROW_WEIGHT = 4;

/** Each sheet's cells as text, as a CSV file saved from it would hold them. */
export async function readWorkbook({ name, bytes }: InputFile): Promise<Sheet[]> {
  const textOf = (cell: unknown) => (cell instanceof Date ? (cell.toJSON() ?? "a date") : String(cell ?? ""));
  try {
    const sheets = await readExcelFile(Buffer.from(prepared(name, bytes)), { trim: false });
    return sheets.map(({ sheet, data }) => {
      const rows = data.flatMap((row, index) => {
        const cells = row.map(textOf);
        return cells.some(isFilled) ? [{ number: index + 1, cells }] : [];
      });
      if (rows.length > MAX_ROWS) throw pastLimit(name, MAX_ROWS, "rows");
      return { name: sheet, delimiter: null, rows };
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(
      `${name}: this is a damaged workbook, or no .xlsx workbook (${messageOf(error)}). If it is a zip archive, unpack it first.`,
    );
  }
}

/**
 * The library fills in every empty cell up to a sheet's farthest one, so the size is checked first. It also reads a
 * formula's error, such as #REF!, as an empty cell, which would pass for a skipped question.
 */
function prepared(name: string, bytes: Uint8Array): Uint8Array {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter({ originalSize }) {
      unpacked += originalSize;
      if (unpacked <= MAX_UNPACKED_MEGABYTES * 1e6) return true;
      throw new UserError(`${name}: the workbook unpacks to over ${MAX_UNPACKED_MEGABYTES} MB. Save it as CSV.`);
    },
  });
  let size = 0;
  for (const [path, part] of Object.entries(parts)) {
    const content = Buffer.from(part.buffer, part.byteOffset, part.length);
    if (!content.includes("sheetData")) continue;
    const xml = content.toString();
    const { cells, corner } = extentOf(xml);
    size += cells;
    if (size > MAX_CELLS) {
      const advice = `A sheet reaches to ${corner}. Delete any stray cells, or split the rows over several files.`;
      throw pastLimit(name, MAX_CELLS, "cells, with the empty ones", advice);
    }
    if (xml.includes(' t="e"')) parts[path] = Buffer.from(xml.replace(/(<(?:\w+:)?c\b[^<>]*) t="e"/g, '$1 t="str"'));
  }
  return zipSync(parts, { level: 0 });
}

function extentOf(xml: string): { cells: number; corner: string } {
  let [lastRow, lastFilledRow, width, lastColumn] = [0, 0, 0, "A"];
  for (const [, letters = "", digits, empty] of xml.matchAll(ADDRESS)) {
    lastRow = Math.max(lastRow, Number(digits));
    if (letters === "" || empty) continue;
    lastFilledRow = Math.max(lastFilledRow, Number(digits));
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    if (column > width) [width, lastColumn] = [column, letters];
  }
  return { cells: Math.max(lastFilledRow * width, lastRow * ROW_WEIGHT), corner: `${lastColumn}${lastRow}` };
}
