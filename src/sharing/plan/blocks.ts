import type { Picture } from "../../instrument/picture.js";
import type { PrintedTable } from "../../report/print/printed-table.js";

export const PLAN_FORMATS = ["docx", "html"] as const;
export type PlanFormat = (typeof PLAN_FORMATS)[number];

/** What a plan is made of, the same in Word and in HTML. */
export type PlanBlock =
  | { kind: "heading" | "subheading" | "paragraph" | "note" | "verbatim"; text: string }
  /** Words that participants read, as their pages set them. */
  | { kind: "shown"; html: string; label?: string }
  | { kind: "pictures"; pictures: { picture: Picture; caption: string }[] }
  | { kind: "table"; table: PrintedTable };

export interface Plan {
  title: string;
  blocks: PlanBlock[];
}

type Optional = string | false | null | undefined;

const texts =
  (kind: Extract<PlanBlock, { text: string }>["kind"]) =>
  (...given: Optional[]): PlanBlock[] =>
    given.flatMap((text) => (text ? { kind, text } : []));

export const heading = texts("heading");
export const subheading = texts("subheading");
export const paragraphs = texts("paragraph");
export const notes = texts("note");
export const verbatim = texts("verbatim");

/** The first `stubs` columns hold words and the others numbers. Tables are numbered once the plan is whole. */
export function table(title: string, labels: string[], rows: string[][], stubs = labels.length): PlanBlock[] {
  const columns = labels.map((label, index) => ({
    ...{ label, symbol: "", rest: label, numeric: index >= stubs, stub: index === 0, intervalEnd: false },
    cells: rows.map((row) => row[index] ?? ""),
  }));
  const printed = { id: "", number: "", title, columns, length: rows.length, warning: null, notes: [] };
  return rows.length > 0 ? [{ kind: "table", table: printed }] : [];
}
