import { textWidth } from "../../analysis/drawing/text-width.js";
import { sum } from "../../stats/index.js";
import type { PrintedTable } from "./blocks.js";
import { type Span, spansOf } from "./spans.js";

export const FONT_POINTS = 9;
/** On each side of a cell. */
export const PADDING_POINTS = 3;
/** The room inside one-inch margins on both A4 and US Letter. */
export const PAGE_POINTS = 451;
/** In ems. A longer word, such as a model's name, is broken. */
const LONGEST_WORD = 12;
/** In ems. Text is wrapped at this width even where the page has more room. */
const WIDEST_TEXT = 32;
/** The columns that name the rows get at most this much of a page that they are repeated on. */
const STUB_SHARE = 0.6;
/** A table of up to this many rows is not divided between pages. */
export const UNDIVIDED_ROWS = 14;

/** As many of a table's columns as fit across a portrait page, with widths in points that fill it. */
export interface Panel {
  /** `inset` is the part of the width that sets words off from numbers to their left. */
  columns: { head: Span[]; numeric: boolean; width: number; inset: number }[];
  /** A row that heads those below it has a `heading`, and no cells. */
  rows: { heading?: string; cells: Span[][] }[];
}

interface Measured {
  place: number;
  numeric: boolean;
  inset: number;
  least: number;
  wanted: number;
}

const leastWidth = (columns: Measured[]) => sum(columns.map(({ least }) => least));

/** A table as all formats show it. One that is too wide is split, and each panel repeats the names of the rows. */
export function panelsOf({ head, rows, words, stubs = 1 }: PrintedTable): Panel[] {
  const isHeading = (row: string[]) => row.length === 1 && head.length > 1;
  const body = rows.filter((row) => !isHeading(row));
  const measured = head.map((label, place) => {
    const numeric = !words.includes(place);
    const inset = !numeric && place > 0 && !words.includes(place - 1) ? 2 * PADDING_POINTS : 0;
    const { least, wanted } = measure(label, new Set(body.map((row) => row[place] ?? "")), numeric);
    return { place, numeric, inset, least: least + inset, wanted: wanted + inset };
  });
  const stub = measured.slice(0, stubs);
  while (leastWidth(stub) > PAGE_POINTS * STUB_SHARE) stub.pop();
  return divide(measured.slice(stub.length), PAGE_POINTS - leastWidth(stub)).map((part) => {
    const columns = spread([...stub, ...part]);
    const cellsOf = (row: string[]) =>
      columns.map(({ place, numeric }) => spansOf(row[place] ?? "", numeric ? "numbers" : "words"));
    return {
      columns: columns.map(({ place, numeric, width, inset }) => ({
        head: spansOf(head[place] ?? "", "head"),
        ...{ numeric, width, inset },
      })),
      rows: rows.map((row) => (isHeading(row) ? { heading: row[0], cells: [] } : { cells: cellsOf(row) })),
    };
  });
}

/** Fills one part after another, since the first columns matter most. The last part is not left with just one. */
function divide(columns: Measured[], room: number): Measured[][] {
  let last: Measured[] = [];
  const parts = [last];
  for (const column of columns) {
    if (last.length > 0 && leastWidth(last) + column.least > room) {
      const isAlone = column === columns.at(-1) && last.length > 2 && leastWidth([...last.slice(-1), column]) <= room;
      last = isAlone ? last.splice(-1) : [];
      parts.push(last);
    }
    last.push(column);
  }
  return parts;
}

/** Where a cell of numbers may wrap: before an interval or a bracket, and between words. */
const BETWEEN_NUMBERS = /\n| (?=[[(\p{L}])|(?<=\p{L}) /u;

function measure(label: string, cells: Set<string>, numeric: boolean) {
  const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, textWidth(text)), 1);
  const pieces = (texts: Iterable<string>, between: RegExp) => [...texts].flatMap((text) => text.split(between));
  const points = (ems: number) => ems * FONT_POINTS + 2 * PADDING_POINTS;
  const line = widest(pieces(cells, /\n/));
  const word = widest(pieces(cells, numeric ? BETWEEN_NUMBERS : /[ \n]/));
  const heading = Math.max(widest(pieces([label], /[ \n]/)), textWidth(label) / 4);
  // Longer texts get wider columns, so that a row does not take up a dozen lines.
  const wrapped = numeric ? 0 : Math.min(line, 5 + Math.min(line, 2 * WIDEST_TEXT) / 6);
  const least = Math.max(Math.min(Math.max(word, heading), LONGEST_WORD), wrapped);
  const wanted = Math.max(least, Math.min(Math.max(line, textWidth(label) / 2), WIDEST_TEXT));
  return { least: points(least), wanted: points(wanted) };
}

/** Spare width goes first to the columns that need least to stop wrapping, and then to all equally. */
function spread(columns: Measured[]) {
  const need = ({ least, wanted }: Measured) => wanted - least;
  let spare = PAGE_POINTS - leastWidth(columns);
  const granted = new Map<Measured, number>();
  for (const column of columns.toSorted((first, second) => need(first) - need(second))) {
    const share = Math.min(need(column), spare / (columns.length - granted.size));
    granted.set(column, share);
    spare -= share;
  }
  return columns.map((one) => ({ ...one, width: one.least + (granted.get(one) ?? 0) + spare / columns.length }));
}
