import {
  BorderStyle,
  Document,
  Header,
  type ISectionOptions,
  Packer,
  PageOrientation,
  Paragraph,
  Table,
  TableBorders,
  TableCell,
  TableLayoutType,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import { withoutControls } from "../../analysis/prose/prose.js";
import { type Export, fileName } from "../format.js";
import { type ColumnRun, FONT_POINTS, layOut, PADDING_POINTS } from "../print/page-layout.js";
import type { PrintedTable } from "../print/printed-table.js";
import { printedTables } from "../sections.js";
import { undated } from "./undated-zip.js";

const RULE = { style: BorderStyle.SINGLE, size: 6, color: "000000" };

/** Word measures lengths in twentieths of a point, and type in half points. */
const twips = (points: number) => Math.floor(points * 20);
const SMALL = { size: FONT_POINTS * 2 };
const CELL_SPACING = { before: twips(1.5), after: twips(1.5) };

const STYLES = {
  default: { document: { run: { font: "Times New Roman", size: 24 } } },
  paragraphStyles: [
    {
      id: "TableNumber",
      name: "Table Number",
      run: { bold: true },
      paragraph: { keepNext: true, spacing: { before: twips(12), after: twips(6) } },
    },
    {
      id: "TableTitle",
      name: "Table Title",
      run: { italics: true },
      paragraph: { keepNext: true, outlineLevel: 0, spacing: { after: twips(6) } },
    },
    { id: "TableText", name: "Table Text", run: SMALL, paragraph: { spacing: CELL_SPACING } },
    { id: "TableValue", name: "Table Value", run: SMALL, paragraph: { spacing: CELL_SPACING, alignment: "right" } },
    { id: "TableNote", name: "Table Note", run: SMALL, paragraph: { spacing: { before: twips(6) } } },
  ],
} as const;

/** In place of the library's properties, which hold the time of writing. */
const PROPERTIES = {
  path: "docProps/core.xml",
  data: '<?xml version="1.0" encoding="UTF-8"?><coreProperties xmlns="http://schemas.openxmlformats.org/package/2006/metadata/core-properties"/>',
};

const run = (text: string, italics?: true) => new TextRun({ text: withoutControls(text), italics });

function grid(table: PrintedTable, panel: ColumnRun): Table {
  const style = (numeric: boolean) => (numeric ? "TableValue" : "TableText");
  const head = panel.map(({ column: { symbol, rest, numeric } }) => {
    const label = new Paragraph({ style: style(numeric), children: [run(symbol, true), run(rest)] });
    return new TableCell({ children: [label], borders: { bottom: RULE }, verticalAlign: "bottom" });
  });
  const body = Array.from({ length: table.length }, (_, row) => {
    const cells = panel.map(({ column }) => {
      const text = new Paragraph({ style: style(column.numeric), children: [run(column.cells[row] ?? "")] });
      return new TableCell({ children: [text] });
    });
    return new TableRow({ cantSplit: true, children: cells });
  });
  const columnWidths = panel.map(({ width }) => twips(width));
  return new Table({
    layout: TableLayoutType.FIXED,
    columnWidths,
    width: { type: WidthType.DXA, size: columnWidths.reduce((total, width) => total + width) },
    margins: { left: twips(PADDING_POINTS), right: twips(PADDING_POINTS) },
    borders: { ...TableBorders.NONE, top: RULE, bottom: RULE },
    rows: [new TableRow({ tableHeader: true, children: head }), ...body],
  });
}

/** APA style: each table on its own page, the number in bold, the title in italics, no vertical rules, a note below. */
function tablePage(table: PrintedTable): ISectionOptions {
  const { landscape, panels } = layOut(table);
  const notes = table.notes.join(" ");
  const title = `${table.title}${table.warning ? ` (${table.warning.toLowerCase()})` : ""}`;
  return {
    properties: { page: { size: { orientation: landscape ? PageOrientation.LANDSCAPE : PageOrientation.PORTRAIT } } },
    headers: { default: new Header({ children: [new Paragraph({ style: "TableText", text: table.warning ?? "" })] }) },
    children: [
      ...panels.flatMap((panel, index) => [
        new Paragraph({ style: "TableNumber", text: `Table ${table.number}${index > 0 ? " (continued)" : ""}` }),
        ...(index > 0 ? [] : [new Paragraph({ style: "TableTitle", children: [run(title)] })]),
        grid(table, panel),
      ]),
      new Paragraph({ style: "TableNote", children: notes ? [run("Note. ", true), run(notes)] : [] }),
    ],
  };
}

export async function writeWord(job: Export): Promise<void> {
  for (const results of job.versions) {
    const pages = printedTables(results).map(tablePage);
    const document = new Document({
      styles: STYLES,
      sections: pages.length > 0 ? pages : [{ children: [new Paragraph("There are no results yet.")] }],
    });
    await job.write(
      fileName("tables.docx", results, job),
      undated(await Packer.toBuffer(document, false, [PROPERTIES])),
    );
  }
}
