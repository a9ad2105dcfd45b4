import { capitalised, punctuated } from "../../analysis/prose/apa.js";
import { noticeOf, type Results, warningOf } from "../../analysis/results.js";
import type { Table } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import type { PrintedTable } from "../document/blocks.js";
import { type PrintedColumn, printedColumns } from "./printed-columns.js";

/** Columns whose values can head a group of rows without the column's name before them. */
const SELF_EXPLAINING =
  /^(model|outcome|contrast|score|item|variable|attribute|label|code_label|measure|category|term)$/;

export function withWarning<T extends { title: string }>(table: T, warning: string | undefined): T {
  return warning ? { ...table, title: `${table.title} (${warning.toLowerCase()})` } : table;
}

function headingOf(columns: PrintedColumn[], row: number): string {
  const parts = columns.flatMap(({ id, label, cells }) => {
    const cell = cells[row];
    return !cell ? [] : SELF_EXPLAINING.test(id) ? capitalised(cell) : `${label}: ${cell}`;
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
  const others = all.filter((column) => !origin.includes(column));
  const firstNumber = others.findIndex(({ numeric }) => numeric);
  const names = others.slice(0, firstNumber < 0 ? 1 : firstNumber);
  // What all rows share heads the whole table.
  const varying = names.filter(({ cells }) => new Set(cells).size > 1);
  const stubs = varying.length > 0 ? varying : names.slice(-1);
  const shared = names.filter((column) => !stubs.includes(column));
  const { taken, groups } = groupsOf(stubs, table.rows.length);
  const columns = [...stubs.slice(taken), ...origin, ...others.slice(names.length)];
  const printed = {
    id: table.id,
    title: table.title,
    head: columns.map(({ label }) => label),
    rows: [
      ...(shared.length > 0 ? [[headingOf(shared, 0)]] : []),
      ...groups.flatMap(([heading, places]) => [
        ...(heading === null ? [] : [[heading]]),
        ...places.map((row) => columns.map(({ cells }, place) => cells[row] || (place === 0 ? "All" : ""))),
      ]),
    ],
    words: columns.flatMap(({ numeric }, place) => (numeric ? [] : place)),
    stubs: Math.max(1, stubs.length - taken + origin.length),
    note: punctuated(notes.join(" ")),
  };
  return withWarning(printed, warningOf(noticeOf(results, table.rows)));
}
