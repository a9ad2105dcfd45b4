import { WIDTH } from "../../analysis/drawing/figure.js";
import type { Block, Document, FigureBlock, PrintedTable, TextKind } from "./blocks.js";
import { breakable, codePointOf, latexSpans, latexText } from "./latex-text.js";
import { contentsOf, numberPrefix } from "./numbering.js";
import { FONT_POINTS, PADDING_POINTS, PAGE_POINTS, type Panel, panelsOf, UNDIVIDED_ROWS } from "./panels.js";
import { foreignLetterOf } from "./scripts.js";
import { type Place, spansOf } from "./spans.js";

const PREAMBLE = String.raw`\documentclass{article}
% Compile with pdflatex, xelatex or lualatex.
% To use a table in a paper, copy its block, and the lines from here to "End of what the tables need".
\usepackage{array,booktabs,color,longtable,iftex}
% \unichar{code point}{character} prints the character if the font has it, and else its code point.
% \ifunichar{code point}{character}{text}{other} prints the text if the font has the character, and else the other.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand{\ifunichar}[4]{\ifcsname u8:\detokenize{#2}\endcsname#3\else#4\fi}
  \DeclareRobustCommand{\unichar}[2]{\ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\fi}
\else
  \newcommand{\ifunichar}[4]{\iffontchar\font"#1\relax#3\else#4\fi}
  \DeclareRobustCommand{\unichar}[2]{\iffontchar\font"#1\relax#2\else[U+#1]\fi}
\fi
\newcommand{\fillin}[1]{\textcolor[rgb]{0.64,0.23,0}{\textbf{#1}}}
% \needroom{length} starts a new page unless that much is left of this one.
\newcommand{\needroom}[1]{\par\penalty0\relax\ifdim\dimexpr\pagegoal-\pagetotal\relax<#1\relax\newpage\fi}
% End of what the tables need.
\usepackage[margin=1in]{geometry}
\usepackage{graphicx}
\raggedright\setlength{\parskip}{6pt}
\usepackage[labelfont=bf,textfont=it,labelsep=newline,singlelinecheck=false,justification=raggedright,skip=4pt]{caption}`;

/** A word in running text is broken beyond this many ems. */
const LONGEST_WORD = 22;
const LINE_POINTS = FONT_POINTS + 2;
const SMALL = `\\fontsize{${FONT_POINTS}}{${LINE_POINTS}}\\selectfont`;
/** The most of a page's height that a figure's picture may take. */
const PICTURE_POINTS = 470;
/** Rough heights, in points, by which to tell whether something still fits on a page. */
const HEIGHTS = { heading: 36, text: 30, caption: 80, row: 16 };

const roomForRows = (rows: number) => HEIGHTS.caption + HEIGHTS.row * (rows <= UNDIVIDED_ROWS ? rows : 4);

/** The room that a block needs to start on a page. A heading stays with what follows it. */
function roomFor(blocks: Block[], place: number): number {
  const block = blocks[place];
  if (block?.kind === "heading") return HEIGHTS.heading + roomFor(blocks, place + 1);
  if (block?.kind === "table") return roomForRows(block.table.rows.length);
  if (block?.kind !== "figure") return HEIGHTS.text;
  return HEIGHTS.caption + Math.min(PICTURE_POINTS, Math.ceil((block.figure.height * PAGE_POINTS) / WIDTH));
}

const plain = (text: string) => breakable(text, LONGEST_WORD);
const prose = (text: string, place: Place) => latexSpans(spansOf(text.replaceAll("\n", " "), place), LONGEST_WORD);
const note = (text: string) => (text ? [`\\textit{Note.} ${prose(text, "note")}`] : []);

function longtable(table: PrintedTable, { columns, rows }: Panel, isFirst: boolean, isLast: boolean): string {
  const { id, title } = table;
  const column = ({ numeric = false, inset = 0, width }: Partial<Panel["columns"][number]> & { width: number }) => {
    const share = (Math.floor((width / PAGE_POINTS) * 1e4) / 1e4).toFixed(4);
    return `>{\\ragged${numeric ? "left" : "right"}${inset ? `\\leftskip=${inset}pt\\relax` : ""}\\arraybackslash}p{\\dimexpr${share}\\linewidth-2\\tabcolsep}`;
  };
  const line = (cells: Panel["rows"][number]["cells"]) =>
    columns
      .map(({ width, inset }, place) =>
        latexSpans(cells[place] ?? [], (width - inset - 2 * PADDING_POINTS) / FONT_POINTS),
      )
      .join(" & ");
  const across = (text: string) => `\\multicolumn{${columns.length}}{${column({ width: PAGE_POINTS })}}{${text}}`;
  const head = ["\\toprule", `${line(columns.map((one) => one.head))} \\\\`, "\\midrule"];
  const continued = `${across("\\textbf{\\tablename~\\thetable} (continued)")} \\\\*[3pt]`;

  return [
    ...(isFirst ? [] : [`\\needroom{${roomForRows(rows.length)}pt}\\addtocounter{table}{-1}`]),
    "\\begin{longtable}{",
    ...columns.map((one) => `  ${column(one)}`),
    "}",
    isFirst ? `\\caption{${plain(title)}}\\label{tab:${id.replace(/[^\w-]/g, "-")}} \\\\` : continued,
    ...[...head, "\\endfirsthead", continued, ...head, "\\endhead", "\\bottomrule", "\\endfoot", "\\endlastfoot"],
    ...rows.map(({ heading, cells }, row) =>
      heading === undefined
        ? `${line(cells)} \\\\${row === rows.length - 1 ? "*" : ""}`
        : `${across(`\\rule{0pt}{12pt}\\textbf{${plain(heading)}}`)} \\\\*`,
    ),
    "\\bottomrule",
    // As a row of the table, the note stays on the page of the last row.
    ...note(isLast ? table.note : "").map((text) => `\\noalign{\\nobreak\\vskip3pt\\nobreak}${across(text)} \\\\`),
    "\\end{longtable}",
  ].join("\n");
}

function tableOf(table: PrintedTable): string {
  return [
    `\\begingroup${SMALL}\\setlength{\\tabcolsep}{${PADDING_POINTS}pt}\\setlength{\\parskip}{0pt}`,
    "\\setlength{\\LTpre}{14pt}\\setlength{\\LTpost}{4pt}\\setlength{\\LTcapwidth}{\\linewidth}",
    ...panelsOf(table).map((panel, place, all) => longtable(table, panel, place === 0, place === all.length - 1)),
    "\\endgroup\\medskip",
  ].join("\n");
}

/** A figure's PNG is written only by the HTML export, so it may be absent. */
function figureOf({ figure: { id, title, caption } }: FigureBlock, picture: string): string {
  return [
    "\\medskip\\begin{minipage}{\\linewidth}\\raggedright",
    `\\captionof{figure}{${plain(title)}}\\label{fig:${id}}`,
    `\\IfFileExists{${picture}}{\\includegraphics[width=\\linewidth,height=${PICTURE_POINTS}pt,keepaspectratio]{${picture}}}`,
    `  {[${latexText(picture)}, which is exported with the HTML report]}\\par`,
    ...note(caption).map((text) => `{${SMALL} ${text}\\par}`),
    "\\end{minipage}\\medskip",
  ].join("\n");
}

/** Each line keeps its indent, and a long one wraps. */
const NO_FONT = "[The font lacks this text's script. The text is in report.html and report.docx.]";

/** A passage in a script that the font lacks would be pages of code points, so a note stands in for it. */
function verbatimOf(text: string): string {
  const letter = foreignLetterOf(text);
  if (!letter) return linesOf(text);
  return `\\ifunichar{${codePointOf(letter)}}{${letter}}{${linesOf(text)}}{${linesOf(NO_FONT)}}`;
}

function linesOf(text: string): string {
  const lines = text.split("\n").map((line) => `\\mbox{}${plain(line.replace(/ (?= )|^ /g, "\u00a0"))}\\par`);
  return ["{\\small\\ttfamily\\frenchspacing\\leftskip=18pt\\smallskip\\setlength{\\parskip}{0pt}", ...lines, "}"].join(
    "\n",
  );
}

const SECTIONS = { 1: "section", 2: "subsection", 3: "subsubsection" };
const LOOKS: Record<Exclude<TextKind, "paragraph" | "verbatim">, string> = {
  note: "\\small",
  notice: "\\bfseries",
  caution: "\\leftskip=18pt\\relax",
  source: "\\hangindent=24pt\\relax",
};

/** `pictureOf` gives the name of a figure's PNG file. LaTeX counts the tables and figures itself. */
export function latexOf(document: Document, pictureOf: (figure: string) => string): string {
  function written(block: Block): string {
    switch (block.kind) {
      case "heading":
        return `\\${SECTIONS[block.level]}*{${plain(block.text)}}`;
      case "table":
        return tableOf(block.table);
      case "figure":
        return figureOf(block, pictureOf(block.figure.id));
      case "contents": {
        const lines = contentsOf(document).map(({ block: { kind }, text }) =>
          kind === "heading" ? `\\smallskip\\textbf{${plain(text)}}\\par\\nobreak` : `${plain(text)}\\par`,
        );
        return ["{\\small\\setlength{\\parskip}{0pt}", ...lines, "}\\clearpage"].join("\n");
      }
      case "verbatim":
        return verbatimOf(block.text);
      case "paragraph":
        return prose(block.text, block.kind);
      default:
        return `{${LOOKS[block.kind]} ${prose(block.text, block.kind)}\\par}`;
    }
  }
  const { id, title, warning, blocks } = document;
  const head = [
    PREAMBLE,
    ...["table", "figure"].map((kind) => `\\renewcommand{\\the${kind}}{${numberPrefix(id)}\\arabic{${kind}}}`),
    ...(warning ? [`\\pagestyle{myheadings}\\markright{${latexText(warning)}}`] : []),
    "\\begin{document}",
  ];
  const body = blocks.map((block, place) => {
    const needsRoom = ["heading", "table"].includes(block.kind) && blocks[place - 1]?.kind !== "heading";
    return `${needsRoom ? `\\needroom{${roomFor(blocks, place)}pt}\n` : ""}${written(block)}`;
  });
  return [head.join("\n"), `{\\Large\\bfseries ${plain(title)}\\par}`, ...body, "\\end{document}\n"].join("\n\n");
}
