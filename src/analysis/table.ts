/** Null is a value that is undefined for this row. Numbers keep full precision until they are printed. */
export type Cell = string | number | boolean | null;

export type ColumnType = "text" | "boolean" | "integer" | "number" | "coefficient" | "share" | "p";

export interface Column<Id extends string = string, Type extends ColumnType = ColumnType> {
  /** The header in CSV and the key in JSON. Programs rely on it. */
  id: Id;
  /** The header that people read. */
  label: string;
  /** `p` is a p value, `coefficient` cannot exceed 1 (APA style drops its leading zero), `share` runs from 0 to 1. */
  type: Type;
  /** Decimals to print, where the type's default does not suit. */
  digits?: number;
  /** For data files, and left out of printed tables. */
  unprinted?: true;
  /** Explains the column. It joins the table's notes if the column has a value, and is printed only with the column. */
  note?: string;
}

export type Row = Record<string, Cell>;

type CellOf<Type> = Type extends "text" ? string : Type extends "boolean" ? boolean : number;

export type RowOf<C extends Column> = { [One in C as One["id"]]: CellOf<One["type"]> | null };

/** A table of results. Pages, files and figures are all made from these. */
export interface Table<R extends Row = Row, Id extends string = string> {
  /** The CSV file's name and the sheet's name: snake case, 31 characters at most. */
  id: Id;
  title: string;
  columns: Column[];
  rows: R[];
  /** The method, and why anything could not be computed. */
  notes: string[];
  /** A long table that is meant for data files and figures, and not for print. */
  detail?: boolean;
  /** If too long to print, print only the rows of people and of the finalists of model selection. */
  narrowed?: boolean;
  /** If it has no rows, a reader would miss it, so the supplement gives its notes. Other empty tables go unmentioned. */
  expected?: boolean;
  /** The analysis that made it, by its name in `analysis.include`. */
  analysis?: string;
}

/** A table row of which only these columns may be read. */
export type RowWith<Id extends string> = { [Key in Id]?: Cell };

/** A table without rows is written to no file. */
export const hasRows = ({ rows }: Pick<Table, "rows">) => rows.length > 0;
