import { ANALYSES } from "../analysis/analyse.js";
import { setupKey } from "../analysis/prose/setup-names.js";
import type { Results } from "../analysis/results.js";
import { saeRows } from "../analysis/sae/tables.js";
import type { Table } from "../analysis/table.js";
import { isPrinted, type PrintedTable, printTable } from "./print/printed-table.js";

export interface FilledSection {
  id: string;
  title: string;
  printed: PrintedTable[];
  /** Tables without rows, whose notes say why, and those too long to print. */
  unprinted: Table[];
}

/** Main results that a protocol's dozens of setups would make too long to print. */
const NARROWED = ["comparison", "sae_by_variable", "sae_by_score", "gap", "amplification"];

function forFinalSetups(table: Table, results: Results): Table {
  if (!NARROWED.includes(table.id) || isPrinted(table)) return table;
  const final = new Set(saeRows(results, "sae_final").map(setupKey));
  if (final.size === 0) return table;
  const rows = table.rows.filter((row) => row.model === null || final.has(setupKey(row)));
  const note = `Only the setups of the protocol's final comparison are shown; ${table.id}.csv has all.`;
  return { ...table, rows, notes: [note, ...table.notes], detail: false };
}

/** Every table in its section, numbered in the order of reading. */
export function sectionsOf(results: Results): FilledSection[] {
  let number = 0;
  return ANALYSES.flatMap(({ name, title }) => {
    const tables = results.tables
      .filter(({ analysis }) => analysis === name)
      .map((table) => forFinalSetups(table, results));
    const printed = tables.filter(isPrinted).map((table) => printTable(table, ++number, results));
    return tables.length > 0
      ? { id: name, title, printed, unprinted: tables.filter((table) => !isPrinted(table)) }
      : [];
  });
}

export function printedTables(results: Results): PrintedTable[] {
  return sectionsOf(results).flatMap(({ printed }) => printed);
}
