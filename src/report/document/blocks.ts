import type { Display } from "../../analysis/display.js";
import type { Picture } from "../../instrument/picture.js";
import type { DrawnFigure } from "../figures/figures.js";

export interface PrintedTable extends Display {
  /** How many of the first columns name the rows, and so are repeated if the table is split. One by default. */
  stubs?: number;
  /** Its title in a list of contents, if that is shorter. */
  listedAs?: string;
}

/** The look of a paragraph. `verbatim` keeps its line breaks, and `source` is an entry in a list of references. */
export type TextKind = "paragraph" | "note" | "notice" | "caution" | "verbatim" | "source";

export type Heading = { kind: "heading"; level: 1 | 2 | 3; text: string; id?: string };
/** A `folded` table starts closed in a browser. */
export type TableBlock = { kind: "table"; table: PrintedTable; folded?: boolean };
export type FigureBlock = { kind: "figure"; figure: DrawnFigure };

/** What every format can show. `contents` lists the document's headings, tables and figures. */
export type Block = Heading | TableBlock | FigureBlock | { kind: TextKind; text: string } | { kind: "contents" };

/** Blocks that may also reproduce a questionnaire, which HTML and Word can. `shown` is HTML that participants see. */
export type PlanBlock =
  | Block
  | { kind: "shown"; html: string; label?: string }
  | { kind: "pictures"; pictures: { picture: Picture; caption: string }[] };

/** The report, the supplement or the plan. Each format's writer adds only the layout. */
export interface Document<B extends PlanBlock = Block> {
  id: "report" | "supplement" | "plan";
  title: string;
  /** Such as "Simulated data", for the head of every page. */
  warning?: string;
  blocks: B[];
}

type Optional = string | false | null | undefined;

export function texts(kind: TextKind) {
  return (...given: Optional[]): Block[] => given.flatMap((text) => (text ? { kind, text } : []));
}

function headings(level: Heading["level"]) {
  return (text: Optional, id?: string): Block[] => (text ? [{ kind: "heading", level, text, id }] : []);
}

export const heading = headings(1);
export const subheading = headings(2);
export const minorHeading = headings(3);
export const paragraphs = texts("paragraph");
export const notes = texts("note");
export const verbatim = texts("verbatim");

/** A table whose first `words` columns hold words and the rest numbers, or nothing if it has no rows. */
export function table(title: string, head: string[], rows: string[][], words = head.length): Block[] {
  const printed = { id: "", title, head, rows, words: [...head.keys()].slice(0, words), note: "" };
  return rows.length > 0 ? [{ kind: "table", table: printed }] : [];
}
