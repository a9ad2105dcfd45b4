import { ANALYSES } from "../analysis/analyse.js";
import type { Display } from "../analysis/display.js";
import { setupKey } from "../analysis/prose/setup-names.js";
import type { Results } from "../analysis/results.js";
import { saeRows } from "../analysis/sae/tables.js";
import type { Table } from "../analysis/table.js";
import type { DrawnFigure } from "./figures/figures.js";
import { isPrinted, type PrintedTable, printTable } from "./print/printed-table.js";
import { resultsSection } from "./results-section.js";
import { findingsOf } from "./text/findings.js";
import { methodsText } from "./text/methods.js";

export interface NumberedFigure extends DrawnFigure {
  number: string;
}

export interface Section {
  id: string;
  title: string;
  paragraphs: string[];
  figures: NumberedFigure[];
  tables: PrintedTable[];
  /** Tables without rows, whose notes say why, and those too long to print. */
  unprinted: Table[];
}

/** What the report and its supplement hold, the same in HTML, Word and LaTeX. */
export interface Outline {
  /** The answer to the study's question, the figure that shows it, and whose data it rests on. */
  opening: { answers: string[]; figure: NumberedFigure | null; basis: string };
  sections: Section[];
  methods: string[];
  supplement: Section[];
}

const madeBy = <T extends { analysis?: string }>(all: T[], name: string) =>
  all.filter(({ analysis }) => analysis === name);

/** Cuts a table that is too long to print to the rows of people and of the finalists of model selection. */
function forFinalSetups(table: Table, results: Results): Table {
  const final = new Set(saeRows(results, "sae_final").map(setupKey));
  if (!table.narrowed || isPrinted(table) || final.size === 0) return table;
  const rows = table.rows.filter((row) => row.model === null || final.has(setupKey(row)));
  const note = `Only the setups of the protocol's final comparison are shown; ${table.id}.csv has all.`;
  return { ...table, rows, notes: [note, ...table.notes], detail: false };
}

function numbering(prefix: string, results: Results) {
  let [tables, figures] = [0, 0];
  return {
    table: (table: Table) => printTable(table, `${prefix}${++tables}`, results),
    figure: (figure: DrawnFigure): NumberedFigure => ({ ...figure, number: `${prefix}${++figures}` }),
  };
}

/** Every table whole, and the figures that the report does not show. */
function supplementOf(results: Results, figures: DrawnFigure[], shown: string[]): Section[] {
  const number = numbering("S", results);
  return ANALYSES.flatMap((analysis) => {
    const { name, title } = analysis;
    const tables = madeBy(results.tables, name).map((table) => forFinalSetups(table, results));
    const own = madeBy(figures, name).filter((figure) => !shown.includes(figure.id));
    if (tables.length + own.length === 0) return [];
    return {
      id: name,
      title,
      paragraphs: findingsOf(results, [analysis]).map(({ text }) => text),
      figures: own.map(number.figure),
      tables: tables.filter(isPrinted).map(number.table),
      unprinted: tables.filter((table) => !isPrinted(table)),
    };
  });
}

function printDisplay(
  { id, title, head, rows, words, note }: Display,
  number: number,
  { notice }: Results,
): PrintedTable {
  const columns = head.map((label, place) => ({
    ...{ label, symbol: "", rest: label, numeric: !words.includes(place), stub: place === 0, intervalEnd: false },
    cells: rows.map((row) => row[place] ?? ""),
  }));
  const warning = notice?.split(":")[0] ?? null;
  return { id: `${id}-excerpt`, number: String(number), title, columns, length: rows.length, warning, notes: [note] };
}

export function outlineOf(results: Results, figures: DrawnFigure[]): Outline {
  const { opening, cautions, figure, parts } = resultsSection(results, figures);
  const number = numbering("", results);
  const first = figure && number.figure(figure);
  let tables = 0;
  const sections = parts.map(({ id, title, passages }): Section => {
    const exhibits = passages.flatMap((passage) => passage.exhibits);
    return {
      ...{ id: `main-${id}`, title, paragraphs: passages.flatMap(({ paragraphs }) => paragraphs), unprinted: [] },
      figures: exhibits.flatMap((one) => ("figure" in one ? number.figure(one.figure) : [])),
      tables: exhibits.flatMap((one) =>
        "table" in one ? printDisplay(one.table, ++tables, results.withoutRehearsals ?? results) : [],
      ),
    };
  });
  const shown = [first, ...sections.flatMap((section) => section.figures)].flatMap((one) => one?.id ?? []);
  return {
    opening: { answers: opening, figure: first, basis: cautions.join(" ") },
    ...{ sections, methods: methodsText(results), supplement: supplementOf(results, figures, shown) },
  };
}
