import { MEASURE_LABELS } from "../../analysis/choices/layout.js";
import { effectsPlan } from "../../analysis/effects/plan.js";
import { isRounded, printCell } from "../../analysis/prose/numbers.js";
import { spoken } from "../../analysis/prose/prose.js";
import { labelOf, noticeOf, type Results } from "../../analysis/results.js";
import type { Column, Row, Table } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { outcomesOf, repeatedOutcomesOf } from "../../study/outcomes.js";

/** A table marked `detail` is printed only up to this many rows. */
const MAX_DETAIL_ROWS = 200;
/** The most rows printed: about twenty pages. A table of all pairs of 200 conditions would fill thousands. */
const MAX_ROWS = 1000;
/** Columns that move to the note when all rows have the same value. */
const BACKGROUND =
  /^(other_)?(role|variant|temperature|images|asking)$|^(kind|(shared_)?cells|reference|factor|basis|caveat|mixed_hosts|readable_share|judge|labelled|complete|samples)$/;
/** Columns that only models fill. People's empty cells are ignored in deciding whether all rows are the same. */
const OF_MODELS = /^(role|variant|temperature|images|asking|caveat|readable_share)$/;
const UNKNOWN_IF_IMPORTED = ["variant", "temperature", "images", "asking"];
/** Numbers that only some studies have, left out where no row has one. */
const OPTIONAL = ["unweighted_estimate", "epsilon", "margin", "d_people"];
/** The ends of an interval, left out where no row has one. */
const INTERVAL_END = /_(low|high)$/;
/** A column on the left is omitted if the one on the right has its label or the same number. */
const STAND_INS: Record<string, string> = {
  yardstick: "label",
  gap: "label",
  shared_sae: "sae",
  shared_cells: "cells",
};
/** Columns of ids such as `highly_robust`, which are printed with spaces. */
const SPOKEN = ["reason", "stage", "robustness", "effect", "verdict"];
const MEASURES = new Map(Object.entries(MEASURE_LABELS));
const STATISTICS = /^(n|N|M|SD|SE|Mdn|df|p|t|z|F|H|r|d|k|SS)\b/;

export interface PrintedColumn {
  label: string;
  /** The label in two parts: a statistical symbol, which APA style sets in italics, and the rest. */
  symbol: string;
  rest: string;
  numeric: boolean;
  /** Whether the column labels the rows, and so is repeated when a wide table is split. */
  stub: boolean;
  intervalEnd: boolean;
  cells: string[];
}

/** A table as people read it, the same in the report, in Word and in LaTeX. */
export interface PrintedTable {
  id: string;
  /** Such as 2, or S2 in the supplement. */
  number: string;
  title: string;
  columns: PrintedColumn[];
  length: number;
  /** Such as "Simulated data". */
  warning: string | null;
  notes: string[];
}

export function isPrinted(table: Table): boolean {
  return table.rows.length > 0 && table.rows.length <= (table.detail ? MAX_DETAIL_ROWS : MAX_ROWS);
}

export function printTable(table: Table, number: string | number, results: Results): PrintedTable {
  const { rows } = table;
  const models = rows.filter(({ model }) => model);
  const rowsFor = ({ id }: Column) => (OF_MODELS.test(id) && models.length > 0 ? models : rows);
  const first = (column: Column) => rowsFor(column)[0]?.[column.id];
  const same = (column: Column) => {
    const value = first(column);
    return rowsFor(column).every((row) => row[column.id] === value);
  };
  const isImported = models.length > 0 && models.every(({ asking }) => asking === "unknown");
  const needless = (column: Column) => {
    if (column.unprinted) return true;
    if (column.id === "weighted")
      return rows.every((row) => !row.weighted || typeof row.unweighted_estimate === "number");
    if (isImported && UNKNOWN_IF_IMPORTED.includes(column.id)) return true;
    const standIn = entryOf(STAND_INS, column.id) ?? "";
    if (rows.every((row) => standIn in row && (standIn === "label" || row[standIn] === row[column.id]))) return true;
    const mayGo =
      !isRounded(column) || BACKGROUND.test(column.id) || INTERVAL_END.test(column.id) || OPTIONAL.includes(column.id);
    return same(column) && (column.id === "origin" || (first(column) === null && mayGo));
  };
  const needed = table.columns.filter((column) => !needless(column));
  const shared = needed.filter((column) => BACKGROUND.test(column.id) && same(column));
  const shown = needed.filter((column) => !shared.includes(column));
  const firstResult = shown.findIndex(isRounded);
  const settings = [...groupBy(shared, (column) => rowsFor(column).length === rows.length)].map(([all, columns]) => {
    const values = columns.map((column) => `${column.label} = ${printCell(first(column), column)}`);
    return `In every ${all ? "row" : "model's row"}: ${values.join("; ")}.`;
  });

  return {
    id: table.id,
    number: String(number),
    title: table.title,
    length: rows.length,
    columns: shown.map((column, index) => {
      const label = column.label.replace(/(t)emperature$/i, "$1emp.");
      const symbol = STATISTICS.exec(label)?.[0] ?? "";
      return {
        label,
        symbol,
        rest: label.slice(symbol.length),
        numeric: isRounded(column),
        stub: index < Math.max(1, firstResult),
        intervalEnd: INTERVAL_END.test(column.id),
        cells: rows.map((row) => readable(row, column, results)),
      };
    }),
    warning: noticeOf(results, rows)?.split(":")[0] ?? null,
    notes: [...table.notes, ...settings],
  };
}

function readable(row: Row, column: Column, { dataset: { study } }: Results): string {
  const cell = row[column.id];
  if (typeof cell !== "string") return printCell(cell, column);
  if (column.id === "score") return labelOf(study.scores, cell);
  if (["condition", "a", "b"].includes(column.id)) return labelOf([...study.conditions, ...study.scores], cell);
  if (column.id === "outcome") return labelOf([...outcomesOf(study), ...repeatedOutcomesOf(study)], cell);
  if (column.id === "contrast" && "outcome" in row)
    return labelOf(effectsPlan(study).outcomes.find(({ id }) => id === row.outcome)?.contrasts ?? [], cell);
  if (column.id === "measure") return MEASURES.get(cell) ?? cell;
  return SPOKEN.includes(column.id) ? spoken(cell) : cell;
}
