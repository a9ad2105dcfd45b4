// The map's questions for the researcher. One stops an import only if its answer could change who is analysed.

import { remedy } from "../../base/remedy.js";
import { UserError } from "../../base/user-error.js";
import type { SheetRow } from "../../tables/sheet.js";
import { type ColumnFinder, type FileColumn, holdsValue } from "./layout.js";
import type { ImportMap } from "./map/map-file.js";
import { codeOf } from "./rows/cell-reader.js";

export interface OpenQuestion {
  ask: string;
  /** The column on which the answer turns. Null if it turns on the study's screen-out rules. */
  column: FileColumn | null;
}

export interface RowsAtStake {
  /** The rows that are analysed, or set aside for declining consent. */
  rows: SheetRow[];
  /** Whether the study's own rules screened anyone out. */
  screensOut: boolean;
}

export function openQuestions({ undecided }: ImportMap, { bindListed }: ColumnFinder): OpenQuestion[] {
  return (undecided ?? []).flatMap(({ ask, column: name }, index) => {
    const column = name === undefined ? null : bindListed(name, ["undecided", index, "column"]);
    return column === undefined ? [] : { ask, column };
  });
}

export function checkDecided(file: string, questions: OpenQuestion[], { rows, screensOut }: RowsAtStake): void {
  const varies = (column: FileColumn) =>
    new Set(rows.map((row) => (holdsValue(row, column) ? codeOf(row.cells[column.index] ?? "") : ""))).size > 1;
  const asks = new Set(questions.filter(({ column }) => (column ? varies(column) : screensOut)).map(({ ask }) => ask));
  if (asks.size === 0) return;
  throw new UserError(
    [
      `${file}: who is analysed depends on what you decide here:`,
      ...[...asks].map((ask) => `- ${ask}`),
      `Nothing was imported. To decide for a converted Qualtrics survey, ${remedy("decide")}.`,
      'If you have edited the study or the map, make them say what you decide, and delete the entry under "undecided:" in the map. Then import again.',
    ].join("\n"),
  );
}
