import { ImageRun, type IRunOptions, Paragraph, type Table, TextRun } from "docx";
import { parseHTML } from "linkedom";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { Picture } from "../../instrument/picture.js";
import { packed, tableParts } from "../../report/formats/word.js";
import { layOut } from "../../report/print/page-layout.js";
import type { Plan, PlanBlock } from "./blocks.js";

const STYLES = {
  heading: "Heading1",
  subheading: "Heading2",
  paragraph: "BodyText",
  note: "Remark",
  verbatim: "Verbatim",
};
/** In pixels, at 96 to the inch. */
const PICTURE = { width: 300, height: 400 };

function runs(text: string, marks: IRunOptions = {}): TextRun[] {
  return withoutControls(text)
    .split("\n")
    .map((line, index) => new TextRun({ ...marks, text: line, break: index > 0 ? 1 : undefined }));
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
  const own = { bold: marks.bold || name === "STRONG" || name === "TH", italics: marks.italics || name === "EM" };
  const inner = [...node.childNodes].flatMap((child) => markedRuns(child, own));
  return name === "BR" ? runs("\n") : name === "TD" || name === "TH" ? [...inner, ...runs(" | ")] : inner;
}

/** The lines of a text as a participant's page sets it: each paragraph, list entry and table row. */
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

/** From a PNG's header, or from a JPEG's start of frame (ITU T.81, B.2.2). A damaged picture is given a square. */
function pixelsOf({ mediaType, bytes }: Picture): { width: number; height: number } {
  const number = (at: number) => 256 * (bytes[at] ?? 0) + (bytes[at + 1] ?? 0);
  if (mediaType === "image/png") return { width: number(18) || 1, height: number(22) || 1 };
  let at = 2;
  const isFrame = (marker: number) => marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker);
  while (at < bytes.length && !isFrame(number(at))) at += 2 + number(at + 2);
  return { width: number(at + 7) || 1, height: number(at + 5) || 1 };
}

function partsOf(block: PlanBlock, place: number): (Paragraph | Table)[] {
  if (block.kind === "table")
    return [...tableParts(block.table, layOut(block.table).panels), new Paragraph({ style: "TableNote" })];
  if (block.kind === "shown") {
    const label = block.label ? runs(`${block.label}  `, { size: 16, color: "545B64" }) : [];
    return linesOf(parseHTML(`<div>${block.html}</div>`).document.documentElement).map(
      (line, index) => new Paragraph({ style: "Shown", children: index === 0 ? [...label, ...line] : line }),
    );
  }
  if (block.kind !== "pictures") return [new Paragraph({ style: STYLES[block.kind], children: runs(block.text) })];
  return block.pictures.flatMap(({ picture, caption }, index) => {
    const { width, height } = pixelsOf(picture);
    const scale = Math.min(PICTURE.width / width, PICTURE.height / height);
    const image = new ImageRun({
      type: picture.mediaType === "image/png" ? "png" : "jpg",
      data: picture.bytes,
      transformation: { width: Math.ceil(width * scale), height: Math.ceil(height * scale) },
      altText: { id: String(1000 * place + index), name: picture.digest, description: withoutControls(caption) },
    });
    return [
      new Paragraph({ style: "Shown", keepNext: true, children: [image] }),
      new Paragraph({ style: "Remark", children: runs(caption) }),
    ];
  });
}

export function planDocument({ title, blocks }: Plan): Promise<Uint8Array> {
  return packed([{ children: [new Paragraph({ style: "Title", children: runs(title) }), ...blocks.flatMap(partsOf)] }]);
}
