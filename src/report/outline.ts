import { listOf } from "../analysis/prose/prose.js";
import { type Results, warningOf } from "../analysis/results.js";
import {
  type Block,
  type Document,
  heading,
  minorHeading,
  notes,
  paragraphs,
  subheading,
  texts,
  verbatim,
} from "./document/blocks.js";
import { isExhibit, labeller } from "./document/numbering.js";
import type { DrawnFigure } from "./figures/figures.js";
import { withWarning } from "./print/printed-table.js";
import { type ResultsSection, resultsSection, type ShownExhibit } from "./results-section.js";
import { supplementBlocks } from "./supplement.js";
import { methodsOf } from "./text/methods.js";
import type { MethodsBlock } from "./text/methods-section.js";

const REHEARSALS =
  "Simulated models and judges are left out of the report's text and tables. Figures and the supplement show them too.";

/** Ends the text of a passage with the numbers of its tables and figures, as in "See Table 2 (Effects) and Figure 1 (Mean answers)." */
function withCallout(passage: Block[], label: ReturnType<typeof labeller>, see: string): Block[] {
  const exhibits = passage.filter(isExhibit);
  if (exhibits.length === 0) return passage;
  const names = listOf(
    exhibits.map(
      (one) => `${label(one)} (${one.kind === "table" ? (one.table.listedAs ?? one.table.title) : one.figure.title})`,
    ),
  );
  const first = passage.findIndex(isExhibit);
  const ending = passage[first - 1];
  if (ending?.kind !== "paragraph") return passage.toSpliced(first, 0, ...paragraphs(`${see} ${names}.`));
  return passage.toSpliced(first - 1, 1, ...paragraphs(`${ending.text} ${see} ${names}.`));
}

function reportBlocks(results: Results, { opening, cautions, figure, parts }: ResultsSection): Block[] {
  const warning = warningOf((results.withoutRehearsals ?? results).notice);
  const shown = (exhibit: ShownExhibit): Block =>
    "figure" in exhibit
      ? { kind: "figure", ...exhibit }
      : { kind: "table", table: withWarning(exhibit.table, warning) };
  const method = (block: MethodsBlock): Block[] => {
    if ("paragraph" in block) return paragraphs(block.paragraph);
    return "table" in block ? [shown(block)] : [...notes(block.caption), ...verbatim(block.verbatim)];
  };
  const { description, references } = results.dataset.study.definition;
  const inShort = [
    ...paragraphs(opening.join(" ")),
    ...texts("caution")(...cautions),
    ...notes(results.withoutRehearsals && REHEARSALS),
    ...(figure ? [shown({ figure })] : []),
  ];
  const passages = [
    [...heading(inShort.length > 0 && "In short", "in-short"), ...inShort],
    parts.length > 0 ? [...heading("Results", "results"), ...paragraphs(description?.trim())] : [],
    ...parts.flatMap(({ id, title, passages }) => [
      subheading(title, `results-${id}`),
      ...passages.map((one) => [
        ...minorHeading(one.heading),
        ...paragraphs(...one.paragraphs),
        ...one.exhibits.map(shown),
      ]),
    ]),
    heading("Methods", "methods"),
    ...methodsOf(results).map((one) => [
      ...subheading(one.heading, `methods-${one.id}`),
      ...one.blocks.flatMap(method),
    ]),
    [...heading(references.length > 0 && "Sources of the materials", "sources"), ...texts("source")(...references)],
  ];
  const label = labeller({ id: "report", blocks: passages.flat() });
  // The opening's figure is no evidence for its last sentence in particular.
  return passages.flatMap((passage, place) =>
    withCallout(passage, label, place === 0 ? "For a first view of the data, see" : "See"),
  );
}

/** The report and its supplement, which HTML, Word and LaTeX all write. */
export function documentsOf(results: Results, figures: DrawnFigure[]): Record<"report" | "supplement", Document> {
  const { title } = results.dataset.study.definition;
  const [notice, warning] = [texts("notice")(results.notice), warningOf(results.notice)];
  const section = resultsSection(results, figures);
  const report = reportBlocks(results, section);
  const others = figures.filter((one) => !report.some((block) => block.kind === "figure" && block.figure === one));
  const supplement = supplementBlocks(results, others, section.told);
  return {
    report: { id: "report", title, warning, blocks: [...notice, ...report] },
    supplement: { id: "supplement", title: `Supplement to ${title}`, warning, blocks: [...notice, ...supplement] },
  };
}
