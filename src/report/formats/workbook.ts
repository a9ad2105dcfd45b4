import writeExcelFile, { type Cell as SheetCell } from "write-excel-file/node";
import { digitsOf, isRounded } from "../../analysis/prose/numbers.js";
import { listOf, withoutControls } from "../../analysis/prose/prose.js";
import { noticeOf } from "../../analysis/results.js";
import type { Cell, Column, Table } from "../../analysis/table.js";
import { hasRows } from "../../analysis/table.js";
import { entryOf } from "../../base/record.js";
import { percentDigits } from "../../base/words/percent.js";
import { codebookTables } from "../data/codebook.js";
import { respondentTables } from "../data/data-files.js";
import { type Export, fileName } from "../format.js";
import { undated } from "./undated-zip.js";

/** Excel's limits. A larger table is left to its CSV file. */
const MAX_ROWS = 1_048_575;
const MAX_COLUMNS = 16_384;
const MAX_CHARACTERS = 32_767;
/** Longer result tables get no sheet, as they would take most of an export's time and memory. */
const MAX_RESULT_ROWS = 10_000;
const WIDEST_COLUMN = 70;
/** Without an explicit font, bold cells would get a different one from the rest. */
const FONT = { fontFamily: "Calibri", fontSize: 11 };
const NOT_REAL = "#ffe9a8";

const CUT = " [cut here]";

function numberFormat(value: number, column: Column): string | undefined {
  if (!isRounded(column)) return undefined;
  const digits = digitsOf(column);
  if (column.type === "share") return `${(0).toFixed(percentDigits(value, digits))}%`;
  return column.type === "p" ? `[<0.001]0.0E+00;${(0).toFixed(digits)}` : (0).toFixed(digits);
}

const isTooLong = (cell: Cell | undefined) => typeof cell === "string" && cell.length > MAX_CHARACTERS;

/** Excel reads `_x0041_` as "A", so the first underscore is escaped as `_x005F_` (ECMA-376, part 1, 22.9.2.19). */
function sheetText(text: string): string {
  const fitted = isTooLong(text) ? text.slice(0, MAX_CHARACTERS - CUT.length) + CUT : text;
  const safe = withoutControls(fitted).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  // The library indexes strings in a plain object, so a text like "constructor" corrupts the file. Appending a NUL
  // changes the key, and the NUL is dropped from the XML.
  return safe in Object.prototype ? `${safe}\0` : safe;
}

/** A warning for each column with text that was cut to fit Excel's limit. */
function cutsIn({ id, columns, rows }: Table): string[] {
  return columns.flatMap((column) => {
    const cut = rows.flatMap((row, index) => (isTooLong(entryOf(row, column.id)) ? String(index + 2) : []));
    const where = `${cut.length > 1 ? "rows" : "row"} ${listOf(cut, 10)}`;
    return cut.length > 0
      ? `Column ${column.id} is cut in ${where}, as Excel holds 32,767 characters: ${id}.csv has all.`
      : [];
  });
}

/** Strings never become formulas, and numbers keep full precision whatever their format. */
function sheetCell(cell: Cell | undefined, column: Column): SheetCell {
  if (typeof cell === "number")
    return Number.isFinite(cell) ? { value: cell, format: numberFormat(cell, column) } : null;
  if (typeof cell !== "string") return cell ?? null;
  const value = sheetText(cell);
  return value.length > WIDEST_COLUMN ? { value, wrap: true } : value;
}

function sheet({ id, columns: all, rows }: Table, notice: string | null) {
  // Where data is not real, the column that says so comes first and is coloured.
  const marked = all.filter((column) => notice && column.id === "origin");
  const columns = [...marked, ...all.filter((column) => !marked.includes(column))];
  const body = rows.map((row) =>
    columns.map((column, index) =>
      index < marked.length && row.origin !== "real"
        ? { value: String(row.origin), backgroundColor: NOT_REAL }
        : sheetCell(entryOf(row, column.id), column),
    ),
  );
  const head = columns.map(({ id: name, type }) => {
    const align = type === "text" ? "left" : "right";
    return { value: sheetText(name), align, fontWeight: "bold", bottomBorderStyle: "thin" } as const;
  });
  const widths = columns.map((column) => {
    const lengths = rows
      .map((row) => entryOf(row, column.id))
      .map((cell) => (typeof cell === "string" ? cell.length : 7));
    const longest = lengths.reduce((most, length) => Math.max(most, length), column.id.length);
    return { width: Math.min(longest, WIDEST_COLUMN) + 3 };
  });
  return { sheet: id, data: [head, ...body], columns: widths, stickyRowsCount: 1, orientation: "landscape" as const };
}

export async function writeWorkbook(job: Export): Promise<void> {
  for (const results of job.versions) {
    const data = [
      ...results.tables.filter(hasRows),
      ...(job.db ? await respondentTables(results.dataset, job.db, job) : []),
    ].map((table) => ({
      table,
      notice: noticeOf(results, table.rows),
    }));
    const parts = [...data, ...codebookTables(results, job).map((table) => ({ table, notice: null }))];
    const fits = (table: Table) =>
      table.rows.length <= (results.tables.includes(table) ? MAX_RESULT_ROWS : MAX_ROWS) &&
      table.columns.length <= MAX_COLUMNS;
    const contents: Table = {
      id: "contents",
      title: "Contents",
      columns: ["sheet", "title", "notes"].map((id) => ({ id, label: id, type: "text" })),
      rows: parts.map(({ table, notice }) => {
        const tooLarge = fits(table) ? cutsIn(table) : `Too large for a sheet: see ${table.id}.csv.`;
        return { sheet: table.id, title: table.title, notes: [notice ?? [], tooLarge, table.notes].flat().join(" ") };
      }),
      notes: [],
    };
    const sheets = parts.filter(({ table }) => fits(table)).map(({ table, notice }) => sheet(table, notice));
    const workbook = await writeExcelFile([sheet(contents, null), ...sheets], FONT).toBuffer();
    await job.write(fileName("results.xlsx", results, job), await undated(workbook));
  }
}
