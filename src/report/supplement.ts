import { ANALYSES } from "../analysis/analyse.js";
import type { Finding } from "../analysis/analysis.js";
import { count } from "../analysis/prose/numbers.js";
import { listOf } from "../analysis/prose/prose.js";
import { setupKey, usualSettings } from "../analysis/prose/setup-names.js";
import type { Results } from "../analysis/results.js";
import { saeRows } from "../analysis/sae/tables.js";
import { hasRows, type Row, type Table } from "../analysis/table.js";
import { groupBy } from "../base/group-by.js";
import type { PrintedTable } from "./document/blocks.js";
import { type Block, heading, notes, paragraphs, table as wordTable } from "./document/blocks.js";
import type { DrawnFigure } from "./figures/figures.js";
import { settingsOf } from "./manifest.js";
import { printTable } from "./print/printed-table.js";
import { paragraphsOf } from "./text/findings.js";

/** A table marked `detail` is printed only up to this many rows. */
const MAX_DETAIL_ROWS = 200;
/** The most rows printed: about twenty pages. A table of all pairs of 200 conditions would fill thousands. */
const MAX_ROWS = 1000;
/** In a browser, a table with more rows starts closed. */
const OPEN_ROWS = 25;

const isTooLong = ({ rows, detail }: Table) => rows.length > (detail ? MAX_DETAIL_ROWS : MAX_ROWS);

/** An imported model, for one, has only zeros in the table of calls. */
const saysSomething = ({ rows, stubs }: PrintedTable) =>
  rows.some((row) => row.slice(stubs).some((cell) => cell !== "0"));

/** Cuts a table that is too long to print to its primary outcomes, or to the finalists of model selection. */
function narrowed(table: Table, results: Results): Table {
  const final = new Set(saeRows(results, "sae_final").map(setupKey));
  const cuts: [string, (row: Row) => boolean][] = [["the primary outcomes", (row) => row.primary !== false]];
  if (table.narrowed && final.size > 0)
    cuts.push([
      "the setups of the protocol's final comparison",
      (row) => row.model === null || final.has(setupKey(row)),
    ]);
  for (const [kept, keeps] of isTooLong(table) ? cuts : []) {
    const notes = [`Only ${kept} are shown; ${table.id}.csv has all.`, ...table.notes];
    const cut = { ...table, rows: table.rows.filter(keeps), notes, detail: false };
    if (hasRows(cut) && cut.rows.length < table.rows.length && !isTooLong(cut)) return cut;
  }
  return table;
}

/** Says why the tables are missing that a reader would look for. Each reason is given once. */
function missingTables({ tables, dataset }: Results): Block[] {
  const named: readonly string[] = dataset.study.definition.analysis.include ?? [];
  const isInVain = ({ analysis = "" }: Table) =>
    named.includes(analysis) && !tables.some((other) => other.analysis === analysis && hasRows(other));
  const missing = tables.filter((table) => !hasRows(table) && (table.expected || isInVain(table)));
  const reasons = [...groupBy(missing, (table) => table.notes.join(" "))].map(
    ([reason, own]) => `${listOf(own.map(({ title }) => `“${title}”`))}: ${reason}`,
  );
  return [...heading(reasons.length > 0 && "Tables that could not be made", "missing"), ...paragraphs(...reasons)];
}

/** Every table that has rows, these `figures`, and the findings that the report has not `told`. */
export function supplementBlocks(results: Results, figures: DrawnFigure[], told: Set<Finding>): Block[] {
  const sections = ANALYSES.flatMap(({ name, title, findings = [] }) => {
    const tables = results.tables
      .filter((table) => table.analysis === name && hasRows(table))
      .map((table) => narrowed(table, results));
    const own = figures.filter(({ analysis }) => analysis === name);
    if (tables.length + own.length === 0) return [];
    const untold = findings.filter((finding) => !told.has(finding));
    const long = tables
      .filter(isTooLong)
      .map(({ id, title, rows }) => `“${title}” (${id}.csv, ${count(rows.length)} rows)`);
    const printed = tables.flatMap((one): Block | [] => {
      const table = !isTooLong(one) && printTable(one, results);
      return table && saysSomething(table) ? { kind: "table", table, folded: one.rows.length > OPEN_ROWS } : [];
    });
    return [
      ...heading(title, name),
      ...paragraphs(...untold.flatMap((finding) => paragraphsOf(finding, results.withoutRehearsals ?? results))),
      ...own.map((figure): Block => ({ kind: "figure", figure })),
      ...printed,
      ...notes(long.length > 0 && `Too long to print, and left to the data files: ${listOf(long)}.`),
    ];
  });
  const usual = usualSettings(results.dataset.setups);
  return [
    ...paragraphs(usual.length > 0 && `Unless its name says otherwise, a model was asked ${listOf(usual)}.`),
    { kind: "contents" },
    ...sections,
    ...missingTables(results),
    ...heading("Manifest", "manifest"),
    ...wordTable("Versions and settings", ["Entry", "Value"], settingsOf(results)),
  ];
}
