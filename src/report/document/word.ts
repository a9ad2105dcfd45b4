import {
  BorderStyle,
  Header,
  ImageRun,
  Packer,
  PageNumber,
  Paragraph,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  TextRun,
  WidthType,
  Document as WordDocument,
} from "docx";
import { imageDimensionsFromData } from "image-dimensions";
import { WIDTH } from "../../analysis/drawing/figure.js";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { DrawnFigure } from "../figures/figures.js";
import { undated } from "../formats/undated-zip.js";
import type { Document, PlanBlock, PrintedTable, TextKind } from "./blocks.js";
import { contentsOf, labeller } from "./numbering.js";
import { PADDING_POINTS, type Panel, panelsOf, UNDIVIDED_ROWS } from "./panels.js";
import { isRightToLeft } from "./scripts.js";
import { type Span, spansOf } from "./spans.js";
import { STYLES, twips } from "./word-styles.js";
import { runs, shownLines, spanRuns } from "./word-text.js";

const RULE = { style: BorderStyle.SINGLE, size: 6, color: "000000" };

/** Replaces the library's document properties, whose timestamp would make each export differ. */
const PROPERTIES = {
  path: "docProps/core.xml",
  data: '<?xml version="1.0" encoding="UTF-8"?><coreProperties xmlns="http://schemas.openxmlformats.org/package/2006/metadata/core-properties"/>',
};

const TEXT_STYLES: Record<TextKind, string> = {
  paragraph: "BodyText",
  note: "Remark",
  notice: "Notice",
  caution: "Caution",
  verbatim: "Verbatim",
  source: "Source",
};

/** The most room for a picture, in pixels at 96 to the inch. */
const ROOM = { figure: { width: 600, height: 700 }, picture: { width: 300, height: 400 } };
type Size = typeof ROOM.figure;

const line = (style: string, text: string) => new Paragraph({ style, children: runs(text) });

function note(text: string): Paragraph {
  const children = text ? [...runs("Note. ", { italics: true }), ...spanRuns(spansOf(text, "note"))] : [];
  return new Paragraph({ style: "TableNote", children });
}

/** With `hasNote`, the last row stays on the page of the paragraph after it. */
function grid({ columns, rows }: Panel, hasNote: boolean): Table {
  const text = (spans: Span[], place: number, keepNext?: true) => {
    const { numeric, inset } = columns[place] ?? {};
    const indent = inset ? { left: twips(inset) } : undefined;
    return [
      new Paragraph({ style: numeric ? "TableValue" : "TableText", keepNext, indent, children: spanRuns(spans) }),
    ];
  };
  const head = columns.map(
    (column, place) =>
      new TableCell({ children: text(column.head, place, true), borders: { bottom: RULE }, verticalAlign: "bottom" }),
  );
  const body = rows.map(({ heading, cells }, row) => {
    const keepNext = (row < rows.length - 1 ? rows.length <= UNDIVIDED_ROWS : hasNote) || undefined;
    const children =
      heading === undefined
        ? cells.map((cell, place) => new TableCell({ children: text(cell, place, keepNext) }))
        : [new TableCell({ columnSpan: columns.length, children: [line("TableGroup", heading)] })];
    return new TableRow({ cantSplit: true, children });
  });
  const columnWidths = columns.map(({ width }) => twips(width));
  return new Table({
    layout: TableLayoutType.FIXED,
    columnWidths,
    width: { type: WidthType.DXA, size: columnWidths.reduce((total, width) => total + width) },
    margins: { left: twips(PADDING_POINTS), right: twips(PADDING_POINTS) },
    borders: { ...TableBorders.NONE, top: RULE, bottom: RULE },
    rows: [new TableRow({ tableHeader: true, cantSplit: true, children: head }), ...body],
  });
}

/** APA style: the number in bold, the title in italics, no vertical rules, and a note below. */
function tableParts(table: PrintedTable, label: string): (Paragraph | Table)[] {
  const panels = panelsOf(table).flatMap((panel, place, all) => [
    ...(place > 0
      ? [line("TableNumber", `${label} (continued)`)]
      : [line("TableNumber", label), line("TableTitle", table.title)]),
    grid(panel, place === all.length - 1 && table.note !== ""),
  ]);
  // Word needs a paragraph after a table.
  return [...panels, table.note ? note(table.note) : new Paragraph({ style: "TableText" })];
}

function fitted({ width, height }: Size, room: Size): Size {
  const scale = Math.min(room.width / width, room.height / height);
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

async function figureParts(figure: DrawnFigure, label: string, place: number): Promise<Paragraph[]> {
  const { id, title, caption, height } = figure;
  const { pngOf } = await import("../figures/png.js");
  const image = new ImageRun({
    type: "png",
    data: await pngOf(figure),
    transformation: fitted({ width: WIDTH, height }, ROOM.figure),
    altText: {
      id: String(1000 * place),
      name: id,
      title: withoutControls(title),
      description: withoutControls(caption),
    },
  });
  const picture = new Paragraph({ keepNext: true, children: [image] });
  return [line("TableNumber", label), line("TableTitle", title), picture, note(caption)];
}

function pictureParts({ pictures }: Extract<PlanBlock, { kind: "pictures" }>, place: number): Paragraph[] {
  return pictures.flatMap(({ picture, caption }, index) => {
    // If a picture's size cannot be read, treat it as square.
    const size = imageDimensionsFromData(picture.bytes);
    const image = new ImageRun({
      type: picture.mediaType === "image/png" ? "png" : "jpg",
      data: picture.bytes,
      transformation: fitted({ width: size?.width || 1, height: size?.height || 1 }, ROOM.picture),
      altText: { id: String(1000 * place + index), name: picture.digest, description: withoutControls(caption) },
    });
    return [new Paragraph({ style: "Shown", keepNext: true, children: [image] }), line("Remark", caption)];
  });
}

export async function wordOf(document: Document<PlanBlock>): Promise<Buffer> {
  const label = labeller(document);
  async function partsOf(block: PlanBlock, place: number): Promise<(Paragraph | Table)[]> {
    switch (block.kind) {
      case "heading":
        return [line(`Heading${block.level}`, block.text)];
      case "table":
        return tableParts(block.table, label(block));
      case "figure":
        return figureParts(block.figure, label(block), place);
      case "contents":
        return contentsOf(document).map(({ block: { kind }, text }) =>
          line(kind === "heading" ? "ContentsPart" : "ContentsEntry", text),
        );
      case "pictures":
        return pictureParts(block, place);
      case "shown": {
        const lead = block.label ? runs(`${block.label}  `, { size: 16, color: "545B64" }) : [];
        return shownLines(block.html).map(
          (text, index) => new Paragraph({ style: "Shown", children: index === 0 ? [...lead, ...text] : text }),
        );
      }
      default: {
        const direction = block.kind === "verbatim" && isRightToLeft(block.text) && { bidirectional: true };
        const children = spanRuns(spansOf(block.text, block.kind));
        return [new Paragraph({ style: TEXT_STYLES[block.kind], ...direction, children })];
      }
    }
  }
  const { title, warning, blocks } = document;
  const running = [...runs(warning ? `${warning}    ` : ""), new TextRun({ children: [PageNumber.CURRENT] })];
  const section = {
    headers: { default: new Header({ children: [new Paragraph({ style: "TableValue", children: running })] }) },
    children: [line("Title", title), ...(await Promise.all(blocks.map(partsOf))).flat()],
  };
  return undated(await Packer.toBuffer(new WordDocument({ styles: STYLES, sections: [section] }), false, [PROPERTIES]));
}
