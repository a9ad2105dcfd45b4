import { counted } from "../../base/words/counted.js";
import type { SheetRow } from "../../tables/sheet.js";
import type { FileColumn } from "./layout.js";
import { excerpt } from "./map/wording.js";

const MOST_SHOWN = 20;

/** Collects the errors in a file's rows so that all are reported at once, identical ones on a single line. */
export class ImportErrors {
  private readonly found = new Map<string, { row: number; count: number }>();

  constructor(private readonly file: string) {}

  /** `cause` completes a sentence about the cell's value, such as "is not a condition". */
  inCell(row: SheetRow, column: FileColumn, cause: string): void {
    const cell = (row.cells[column.index] ?? "").trim();
    const { index, name } = column.madeFrom ?? column;
    const place = `column ${letterOf(index)} (${excerpt(name)})`;
    this.add(
      row.cellRows?.[column.index] ?? row.number,
      `, ${place}: ${cell === "" ? "an empty cell" : excerpt(cell)} ${cause}`,
    );
  }

  inRow(row: number, sentence: string): void {
    this.add(row, `: ${sentence}`);
  }

  lines(): string[] {
    const lines = [...this.found]
      .slice(0, MOST_SHOWN)
      .map(([text, { row, count }]) => `${this.file}: row ${row}${text} (${counted(count, "row")}).`);
    return this.found.size > MOST_SHOWN ? [...lines, `and ${this.found.size - MOST_SHOWN} more.`] : lines;
  }

  private add(row: number, text: string) {
    const error = this.found.get(text);
    if (error) error.count++;
    else this.found.set(text, { row, count: 1 });
  }
}

/** A, B, … Z, AA, as in a spreadsheet. */
function letterOf(index: number): string {
  return (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}
