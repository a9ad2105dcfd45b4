export interface InputFile {
  /** The file's name is used only in messages; its bytes decide how it is read. */
  name: string;
  bytes: Uint8Array;
}

export interface SheetRow {
  /** The row's number as a spreadsheet shows it, from 1. */
  number: number;
  cells: string[];
  /** Set if the row was put together from several: the number of the row that each cell came from. */
  cellRows?: number[];
}

export interface Sheet {
  /** The sheet's name in its workbook. Null for a CSV or TSV file. */
  name: string | null;
  /** The delimiter of a CSV or TSV file. Null for a sheet of a workbook. */
  delimiter: string | null;
  /** The rows that are not blank. */
  rows: SheetRow[];
}

/** How many rows are looked at to find the delimiter and the headings. */
export const OPENING_ROWS = 30;
const TOTAL = /^(grand )?(totals?|sum|summe|gesamt|totale|totaal|suma|somme):?$/i;
const FIGURE = /^[-+\d.,%\s]*$/;

export const isFilled = (cell: string | undefined): cell is string => cell !== undefined && cell.trim() !== "";

/**
 * Separates a table from titles above it and totals below it. It starts at the first row that `isHeadings` accepts, or
 * else at the first that is over half as wide as the widest.
 */
export function findTable(rows: SheetRow[], isHeadings: (cells: string[]) => boolean) {
  const opening = rows.slice(0, OPENING_ROWS);
  const widths = opening.map(({ cells }) => cells.filter(isFilled).length);
  const widest = Math.max(...widths);
  const known = opening.findIndex(({ cells }) => isHeadings(cells));
  const start = known >= 0 ? known : widths.findIndex((width) => width > widest / 2);
  let end = rows.length;
  while (end > start + 2 && end > rows.length - OPENING_ROWS && endsInTotals(rows.slice(start + 1, end))) end--;
  return { titles: rows.slice(0, start), table: rows.slice(start, end), totals: rows.slice(end) };
}

/** The rows below a table's headings. Files that were pasted together repeat their headings, which are left out. */
export function rowsBelow(table: SheetRow[], headingRows: number): SheetRow[] {
  const above = table.slice(0, headingRows);
  const repeats = ({ cells }: SheetRow) => above.some((row) => row.cells.every((cell, index) => cell === cells[index]));
  return table.slice(headingRows).filter((row) => !repeats(row));
}

function endsInTotals(rows: SheetRow[]) {
  const cells = rows.at(-1)?.cells ?? [];
  const column = cells.findIndex(isFilled);
  const label = cells[column]?.trim() ?? "";
  if (!TOTAL.test(label) || !cells.slice(column + 1).every((cell) => FIGURE.test(cell))) return false;
  // If "Total" is in other rows too, it is data, such as a condition's name.
  return rows.findIndex((row) => row.cells[column]?.trim() === label) === rows.length - 1;
}

const NO_VALUE = /^\s*(na|#?n\/a|nan|null|#null!)\s*$/i;

/** Whether a cell is a code for a missing value, such as NA or NULL. In free text these could be real answers. */
export const meansNoValue = (cell: string) => NO_VALUE.test(cell);
