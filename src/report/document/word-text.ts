import { type IRunOptions, TextRun } from "docx";
import { parseHTML } from "linkedom/worker";
import { withoutControls } from "../../analysis/prose/prose.js";
import { stretchesOf } from "./scripts.js";
import type { Span } from "./spans.js";

export function runs(text: string, marks: IRunOptions = {}): TextRun[] {
  return withoutControls(text)
    .split("\n")
    .flatMap((line, index) =>
      stretchesOf(line).map(
        ({ text, rightToLeft }, place) =>
          new TextRun({
            ...marks,
            text,
            ...(rightToLeft && { rightToLeft }),
            break: index > 0 && place === 0 ? 1 : undefined,
          }),
      ),
    );
}

const MARKS = { italic: { italics: true }, subscript: { subScript: true }, gap: { shading: { fill: "FFE9A8" } } };

export function spanRuns(spans: Span[]): TextRun[] {
  return spans.flatMap(({ text, style }) => runs(text, style && MARKS[style]));
}

interface Markup {
  nodeName: string;
  textContent: string | null;
  childNodes: Iterable<Markup>;
  getAttribute?(name: string): string | null;
}

function markedRuns(node: Markup, marks: IRunOptions): TextRun[] {
  const { nodeName: name } = node;
  if (name === "#text") return runs(node.textContent ?? "", marks);
  const inherited = {
    bold: marks.bold || name === "STRONG" || name === "TH",
    italics: marks.italics || name === "EM",
    strike: marks.strike || name === "DEL" || undefined,
  };
  const inner = [...node.childNodes].flatMap((child) => markedRuns(child, inherited));
  return name === "BR" ? runs("\n") : name === "TD" || name === "TH" ? [...inner, ...runs(" | ")] : inner;
}

function linesOf(node: Markup, marker = ""): TextRun[][] {
  const children = [...node.childNodes].filter(({ textContent }) => textContent !== "\n");
  const { nodeName: name } = node;
  if (["P", "LI", "TR"].includes(name))
    return [[...runs(marker), ...children.flatMap((child) => markedRuns(child, {}))]];
  const start = Number(node.getAttribute?.("start") ?? 1);
  return children.flatMap((child, index) =>
    linesOf(child, name === "UL" ? "• " : name === "OL" ? `${start + index}. ` : ""),
  );
}

/** Turns a participant page's HTML into lines for Word: one for each paragraph, list item and table row. */
export function shownLines(html: string): TextRun[][] {
  return linesOf(parseHTML(`<div>${html}</div>`).document.documentElement);
}
