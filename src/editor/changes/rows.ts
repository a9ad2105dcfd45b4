// The table of a repeated section: its rows, its columns, and the ids that its pages and questions need.
import { UserError } from "../../base/user-error.js";
import { ID_PATTERN } from "../../instrument/schema/fields.js";
import type { Edit } from "../edit.js";
import { type Layout, type Located, tagOf } from "../layout.js";
import { usesOf } from "../references/placeholders.js";
import { isPart, listOf, type Part, partOf, partsOf, put, startsWith, textOf } from "../tree.js";
import { firstWords } from "../words.js";

export const columnsOf = ({ part }: Located) => [...new Set(partsOf(part.each).flatMap((row) => Object.keys(row)))];

export const rowTitle = (row: Part, index: number) => firstWords(Object.values(row)[0], 30) || `Row ${index + 1}`;

export function addColumn(edit: Edit, table: Located, wantedName: string, cell: (row: number) => unknown): string {
  const name = edit.freshId(wantedName, "words");
  for (const [index, row] of partsOf(table.part.each).entries()) put(row, name, cell(index));
  return name;
}

export function dropColumn({ part }: Located, column: string): void {
  for (const row of partsOf(part.each)) delete row[column];
  const balanced = listOf(partOf(part.sample).balanceBy);
  if (balanced.includes(column)) balanced.splice(balanced.indexOf(column), 1);
}

export function dropColumnIfUnused({ study }: Edit, table: Located, column: string): boolean {
  const isUsed = usesOf(study)
    .get(column)
    ?.some((path) => path[0] !== "sections" || startsWith(path, table.place.path));
  if (!isUsed) dropColumn(table, column);
  return !isUsed;
}

/** A row's name, made from typed words. It ends the ids of the row's questions, so none that the study has had will do. */
export function rowName(edit: Edit, table: Located, column: string, words: string): string {
  const others = partsOf(table.part.each).map((row) => textOf(row[column]));
  const ids = edit.names.layout.questions
    .filter(({ place }) => startsWith(place.path, table.place.path))
    .map(({ id }) => id);
  const isTaken = (name: string) =>
    others.includes(name) ||
    ids.some((id) => edit.hasHad(id.replaceAll(`{${column}}`, name)) && id.includes(`{${column}}`));
  for (;;) {
    const name = edit.freshId(words, String(others.length + 1), tagOf(table.part));
    if (!isTaken(name)) return name;
  }
}

/** Adds rows, each given as its cells in the columns' order. */
export function addRows(edit: Edit, table: Located, lines: string[][]): void {
  const { layout } = edit.names;
  const [columns, named] = [columnsOf(table), layout.idColumns(table)];
  const long = lines.find((cells) => cells.length > columns.length);
  if (long)
    throw new UserError(
      `The line that starts with “${firstWords(long[0])}” has ${long.length} cells, but there are ${columns.length} columns.`,
    );
  const rows = table.place.at("each").list();
  for (const cells of lines) {
    const row: Part = {};
    for (const [index, column] of columns.entries()) {
      const typed = cells[index] || undefined;
      const others = partsOf(rows).map((other) => other[column]);
      // A cell that is not given is left out, so that it is asked for. It has slots if those of all other rows have.
      const keys = others.every(isPart) ? Object.keys(others[0] ?? {}) : null;
      const slots = keys && Object.fromEntries(typed ? keys.map((key) => [key, typed]) : []);
      put(row, column, named.includes(column) ? rowName(edit, table, column, typed ?? "") : (slots ?? typed));
    }
    rows.push(row);
  }
  fitIds(edit);
}

/** Gives each page and question an id that differs from row to row, and takes out what only another table could fill. */
export function fitIds(edit: Edit): void {
  const layout = edit.layout();
  const parts = [...layout.pages, ...layout.questions.filter(({ page, sections }) => page || sections.length === 0)];
  for (const { part, id, sections, place } of parts) {
    const [first = []] = layout.repetitions(sections);
    let fitted = id;
    if (layout.filled(id, first) === null) {
      const kept = id
        .replace(/_?\{\w+\}/g, (piece) => (layout.filled(piece, first) === null ? "" : piece))
        .replace(/^_/, "");
      const isFree = /^[A-Za-z]/.test(kept) && !parts.some((other) => other.part.id === kept);
      fitted = isFree ? kept : edit.numberedId(place.path.at(-2) === "pages" ? "page_" : "q");
    }
    for (const [depth, table] of layout.repeatedAround(place.path).entries()) {
      const rows = layout.rowsOf(table);
      const ids = new Set(rows.map((row) => layout.filled(fitted, first.with(Math.min(depth, first.length - 1), row))));
      if (ids.size < rows.length) fitted += `_{${keyColumn(edit, layout, table)}}`;
    }
    if (fitted !== id) part.id = fitted;
  }
}

function keyColumn(edit: Edit, layout: Layout, table: Located): string {
  if (table.part.pairs) return "number";
  const rows = partsOf(table.part.each);
  const tellsApart = (column: string) =>
    new Set(rows.map((row) => textOf(row[column])).filter((name) => ID_PATTERN.test(name))).size === rows.length;
  const [first] = columnsOf(table);
  const known = [
    ...layout.idColumns(table),
    ...(first ? [first] : []),
    ...columnsOf(table).filter((name) => name.startsWith("row")),
  ];
  return known.find(tellsApart) ?? addColumn(edit, table, "row", (index) => String(index + 1));
}
