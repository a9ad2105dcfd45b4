import type { Display } from "../../analysis/display.js";

/** `verbatim` is text to print as it is, with its line breaks, under a short `caption`. */
export type MethodsBlock = { paragraph: string } | { table: Display } | { verbatim: string; caption: string };

export interface MethodsSection {
  id: string;
  heading: string;
  blocks: MethodsBlock[];
}

/** A paragraph's text, any other block, or nothing. */
export type Written = string | MethodsBlock | false | null | undefined;

/** A section of whatever is not empty, or none if nothing is left. */
export function section(id: string, heading: string, ...written: Written[]): MethodsSection[] {
  const blocks = written.flatMap((one) => (one ? [typeof one === "string" ? { paragraph: one } : one] : []));
  return blocks.length > 0 ? [{ id, heading, blocks }] : [];
}

/** A block as plain strings. A table gives one for each row. */
export function blockText(block: MethodsBlock): string[] {
  if ("paragraph" in block) return [block.paragraph];
  if ("verbatim" in block) return [`${block.caption}:\n${block.verbatim}`];
  const { title, head, rows, note } = block.table;
  const cells = (row: string[]) => row.map((cell, place) => `${head[place]}: ${cell.replaceAll("\n", ", ")}`);
  return [`${title}.`, ...rows.map((row) => `${cells(row).join("; ")}.`), note].filter(Boolean);
}

/** Marks what only the researcher can know. */
export const fillIn = (what: string) => `[Fill in: ${what}.]`;
