import type { Results } from "../../analysis/results.js";
import { figuresOf } from "../figures/figures.js";
import { type NumberedFigure, outlineOf, type Section } from "../outline.js";
import type { PrintedTable } from "./printed-table.js";

export type Block =
  | { kind: "title" | "heading" | "paragraph" | "entry"; text: string }
  | { kind: "figure"; figure: NumberedFigure }
  | { kind: "table"; table: PrintedTable };

const blocks = (kind: "title" | "heading" | "paragraph" | "entry", ...texts: string[]): Block[] =>
  texts.map((text) => ({ kind, text }));
const figureBlock = (figure: NumberedFigure): Block => ({ kind: "figure", figure });
const tableBlocks = (sections: Section[]) =>
  sections.flatMap(({ tables }) => tables.map((table): Block => ({ kind: "table", table })));

/** The report and the supplement for Word and LaTeX, by their files' names. As in a manuscript, tables follow the text. */
export async function documentsOf(results: Results): Promise<Record<"report" | "tables", Block[]>> {
  const { opening, sections, methods, supplement } = outlineOf(results, await figuresOf(results));
  const { title } = results.dataset.study.definition;
  const notice = blocks("paragraph", ...(results.notice ? [results.notice] : []));
  const told = ({ title, paragraphs, figures, tables }: Section) => [
    ...blocks("heading", title),
    ...blocks("paragraph", ...paragraphs, ...tables.map(({ number, title }) => `See Table ${number}, ${title}.`)),
    ...figures.map(figureBlock),
  ];
  const contents = ({ title, tables }: Section) =>
    tables.length > 0
      ? [
          ...blocks("heading", title),
          ...blocks("entry", ...tables.map(({ number, title }) => `Table ${number}. ${title}`)),
        ]
      : [];
  return {
    report: [
      ...blocks("title", title),
      ...notice,
      ...blocks("paragraph", ...opening.answers, opening.basis),
      ...(opening.figure ? [figureBlock(opening.figure)] : []),
      ...sections.flatMap(told),
      ...blocks("heading", "Methods"),
      ...blocks("paragraph", ...methods),
      ...tableBlocks(sections),
    ],
    tables: [
      ...blocks("title", `Supplement to ${title}`),
      ...notice,
      ...supplement.flatMap(contents),
      ...tableBlocks(supplement),
    ],
  };
}
