import { punctuated } from "../../analysis/prose/apa.js";
import { noticeOf, type Results, warningOf } from "../../analysis/results.js";
import type { Table } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import type { PrintedTable } from "../document/blocks.js";
import { type PrintedColumn, printedColumns } from "./printed-columns.js";

/** Columns whose values can head a group of rows without the column's name before them. */
const SELF_EXPLAINING = /^(model|outcome|contrast|score|item|variable|attribute|label|code_label|measure|term)$/;

/** Columns that name a row even if numbers come before them. */
const NAMING = /^(model|score|item)$/;
const BLANK_IS_ALL = /^(condition|dimension|balance|group)$/;

export function withWarning(table: PrintedTable, warning: string | undefined): PrintedTable {
  return warning ? { ...table, title: `${table.title} (${warning.toLowerCase()})`, listedAs: table.title } : table;
}

/** Joins the columns of conditions and contrasts where each row has one or the other. */
function withOneName(columns: PrintedColumn[]): PrintedColumn[] {
  const [condition, contrast] = ["condition", "contrast"].map((id) => columns.find((column) => column.id === id));
  if (!condition || !contrast || condition.cells.some((cell, row) => cell && contrast.cells[row])) return columns;
  const cells = contrast.cells.map((cell, row) => cell || (condition.cells[row] ?? ""));
  return columns.flatMap((one) =>
    one === condition ? [] : one === contrast ? { ...one, label: "Condition or contrast", cells } : one,
  );
}

/** Puts each verdict under the gap that it is about, so that splitting a table cannot part them. */
function withVerdictUnderGap(columns: PrintedColumn[]): PrintedColumn[] {
  const [gap, verdict] = ["gap", "verdict"].map((id) => columns.find((column) => column.id === id));
  if (!gap || !verdict) return columns;
  const cells = gap.cells.map((cell, row) => (verdict.cells[row] ? `${cell}\n${verdict.cells[row]}` : cell));
  return columns.flatMap((one) => (one === verdict ? [] : one === gap ? { ...gap, cells } : one));
}

function headingOf(columns: PrintedColumn[], row: number): string {
  const parts = columns.flatMap(({ id, label, cells }) => {
    const cell = cells[row];

    return !cell ? [] : SELF_EXPLAINING.test(id) ? cell : `${label}: ${cell}`;
  });
  return parts.join(" · ") || "All";
}

/**
 * Turns the first of the columns that name the rows into headings over groups of rows, which saves their width. It
 * takes as many as leave two rows to a group on average. At least one column stays.
 */
function groupsOf(stubs: PrintedColumn[], length: number) {
  const places = [...Array(length).keys()];
  for (let taken = stubs.length - 1; taken > 0; taken--) {
    const groups = [...groupBy(places, (row) => headingOf(stubs.slice(0, taken), row))];
    if (2 * groups.length <= length) return { taken, groups };
  }
  return { taken: 0, groups: [[null, places] as const] };
}

/** A table of results as the supplement shows it. */
export function printTable(table: Table, results: Results): PrintedTable {
  const { columns: all, notes } = printedColumns(table, results.dataset);
  // Where real and simulated rows are mixed, that is part of a row's name, so that every panel has it.
  const origin = all.filter(({ id }) => id === "origin");
  const others = withVerdictUnderGap(withOneName(all.filter((column) => !origin.includes(column))));
  const end = Math.max(
    others.findIndex(({ numeric }) => numeric),
    others.findLastIndex(({ id }) => NAMING.test(id)) + 1,
  );
  const names = others.slice(0, others.some(({ numeric }) => numeric) ? end : 1).filter(({ numeric }) => !numeric);
  // What all rows share heads the whole table.
  const varying = names.filter(({ cells }) => new Set(cells).size > 1);
  const stubs = varying.length > 0 ? varying : names.slice(-1);
  const shared = names.filter((column) => !stubs.includes(column));
  const { taken, groups } = groupsOf(stubs, table.rows.length);
  const columns = [...stubs.slice(taken), ...origin, ...others.filter((column) => !names.includes(column))];
  const printed = {
    id: table.id,
    title: table.title,
    head: columns.map(({ label }) => label),
    rows: [
      ...(shared.length > 0 ? [[headingOf(shared, 0)]] : []),
      ...groups.flatMap(([heading, places]) => [
        ...(heading === null ? [] : [[heading]]),
        ...places.map((row) => columns.map(({ id, cells }) => cells[row] || (BLANK_IS_ALL.test(id) ? "All" : ""))),
      ]),
    ],
    words: columns.flatMap(({ numeric }, place) => (numeric ? [] : place)),
    stubs: Math.max(1, stubs.length - taken + origin.length),
    note: punctuated(notes.join(" ")),
  };
  return withWarning(printed, warningOf(noticeOf(results, table.rows)));
}
