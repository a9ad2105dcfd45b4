import { sum } from "../stats/moments.js";

/** A table made for the report, whose cells are already words. The numbers behind it are in a `Table`. */
export interface Display {
  /** Unique in the report. */
  id: string;
  title: string;
  head: string[];
  /** A cell may hold a line break. A row with one cell heads the rows below it, across the whole table. */
  rows: string[][];
  /** The indexes of the columns that hold words. The others hold numbers. */
  words: number[];
  /** Two or three sentences about the columns that are shown. */
  note: string;
}

/** So that a table in the report stays within about a page. */
export const MOST_DISPLAYED_ROWS = 40;

/** Rows in groups, each under its heading unless there is only one. Groups that would overfill the table are left out. */
export function grouped(groups: { heading: string; rows: string[][] }[], file: string) {
  let room = MOST_DISPLAYED_ROWS;
  const kept = groups.flatMap(({ heading, rows }, place) => {
    const fitting = place === 0 ? rows.slice(0, room) : rows;
    room -= rows.length + 1;
    return room >= 0 || place === 0 ? { heading, rows: fitting } : [];
  });
  const size = (all: typeof groups) => sum(all.map(({ rows }) => rows.length));
  return {
    rows: kept.flatMap(({ heading, rows }) => (groups.length > 1 ? [[heading], ...rows] : rows)),
    rest: size(kept) < size(groups) && `The other rows are in ${file}.csv.`,
  };
}
