import type { Document, FigureBlock, Heading, PlanBlock, TableBlock } from "./blocks.js";

type Exhibit = TableBlock | FigureBlock;

export const isExhibit = (block: PlanBlock): block is Exhibit => block.kind === "table" || block.kind === "figure";

export const numberPrefix = (id: Document["id"]) => (id === "supplement" ? "S" : "");

/** Gives a function that calls a table or a figure by its place among `blocks`: "Table 2", or "Figure S1". */
export function labeller({ id, blocks }: Pick<Document<PlanBlock>, "id" | "blocks">) {
  const counts = { table: 0, figure: 0 };
  const numbers = new Map(blocks.filter(isExhibit).map((block) => [block, ++counts[block.kind]]));
  return (block: Exhibit) => `${block.kind === "table" ? "Table" : "Figure"} ${numberPrefix(id)}${numbers.get(block)}`;
}

/** A document's main headings, tables and figures, each with its line in a list of contents. */
export function contentsOf(document: Document<PlanBlock>): { block: Heading | Exhibit; text: string }[] {
  const label = labeller(document);
  return document.blocks.flatMap((block): ReturnType<typeof contentsOf> => {
    if (block.kind === "heading") return block.level === 1 ? [{ block, text: block.text }] : [];
    if (!isExhibit(block)) return [];
    const title = block.kind === "table" ? (block.table.listedAs ?? block.table.title) : block.figure.title;
    return [{ block, text: `${label(block)}. ${title}` }];
  });
}
