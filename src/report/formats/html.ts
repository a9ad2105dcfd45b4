import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import ejs from "ejs";
import { hasSimulatedData } from "../../analysis/dataset.js";
import { count } from "../../analysis/prose/numbers.js";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { Results } from "../../analysis/results.js";
import { groupBy } from "../../base/group-by.js";
import { type DrawnFigure, figuresOf } from "../figures/figures.js";
import { type Export, fileName } from "../format.js";
import { settingsOf } from "../manifest.js";
import { type Outline, outlineOf, type Section } from "../outline.js";
import type { PrintedTable } from "../print/printed-table.js";

const VIEWS = new URL("../../../views/report/", import.meta.url);
const TOO_LONG = "Too long for this page; see the CSV files or the workbook.";
/** A table with more rows starts collapsed. */
const OPEN_ROWS = 25;
/** A text with more characters may wrap in its cell. */
const ONE_LINE = 34;

export function tableView(table: PrintedTable) {
  const { columns, length, notes } = table;
  const rows = Array.from({ length }, (_, row) =>
    columns.map(({ cells, numeric }) => {
      const text = cells[row] ?? "";
      return { text, style: numeric ? "n" : text.length > ONE_LINE ? "long" : "" };
    }),
  );
  return { ...table, rows, note: notes.join(" "), folded: length > OPEN_ROWS ? `${count(length)} rows` : null };
}

function sectionView(section: Section) {
  const { figures, tables } = section;
  const reasons = groupBy(section.unprinted, ({ rows, notes }) => (rows.length > 0 ? TOO_LONG : notes.join(" ")));
  return {
    ...section,
    tables: tables.map(tableView),
    contents: [
      ...figures.map(({ id, number, title }) => ({ anchor: `figure-${id}`, label: `Figure ${number}. ${title}` })),
      ...tables.map(({ id, number, title }) => ({ anchor: `table-${id}`, label: `Table ${number}. ${title}` })),
    ],
    unprinted: [...reasons].map(([reason, group]) => ({
      reason,
      tables: group.map(({ id, title, rows }) => ({
        id,
        title,
        size: rows.length > 0 ? `${count(rows.length)} rows` : null,
      })),
    })),
  };
}

type Part = "report" | "supplement";

/** `links` has the URLs by which the report and the supplement link to each other. */
async function pageOf(results: Results, outline: Outline, parts: Part[], links: Record<Part, string>): Promise<string> {
  const { study } = results.dataset;
  const { notice } = results;
  const title = `${parts.includes("report") ? "" : "Supplement to "}${study.definition.title}`;
  const page = {
    study,
    notice,
    links,
    title: notice ? `${hasSimulatedData(results.dataset) ? "Simulated" : "Preview"} data: ${title}` : title,
    rehearsed: results.withoutRehearsals !== undefined,
    report: parts.includes("report") && { ...outline, sections: outline.sections.map(sectionView) },
    supplement: parts.includes("supplement") && {
      sections: outline.supplement.map(sectionView),
      settings: settingsOf(results),
    },
  };
  return renderPage("page.ejs", page);
}

/** Fills a template of `views/report`, which is given the report's styles. */
export async function renderPage(template: string, values: object): Promise<string> {
  const page = { ...values, styles: await readFile(new URL("report.css", VIEWS), "utf8") };
  return withoutControls(await ejs.renderFile(fileURLToPath(new URL(template, VIEWS)), page, { cache: true }));
}

/** The report and its supplement in one page. CSS hides the supplement until a link to it is followed. */
export async function reportPage(results: Results): Promise<string> {
  const outline = outlineOf(results, await figuresOf(results));
  return pageOf(results, outline, ["report", "supplement"], { report: "#report", supplement: "#supplement" });
}

export async function writeHtml(job: Export): Promise<void> {
  const { pngOf } = await import("../figures/png.js");
  for (const results of job.versions) {
    const write = (name: string, content: string | Uint8Array) => job.write(fileName(name, results, job), content);
    const links = {
      report: fileName("report.html", results, job),
      supplement: fileName("supplement.html", results, job),
    };
    // Each PNG is rendered on another thread while this one draws the next SVG and fills the pages.
    const painting = new Map<DrawnFigure, Promise<Uint8Array>>();
    const figures = await figuresOf(results, (figure) => painting.set(figure, pngOf(figure)));
    const outline = outlineOf(results, figures);
    const [pictures, report, supplement] = await Promise.all([
      Promise.all(figures.map(async (figure) => ({ ...figure, png: await (painting.get(figure) ?? pngOf(figure)) }))),
      pageOf(results, outline, ["report"], links),
      pageOf(results, outline, ["supplement"], links),
    ]);
    await write("report.html", report);
    await write("supplement.html", supplement);
    for (const { id, svg, png } of pictures) {
      await write(`figure_${id}.svg`, svg);
      await write(`figure_${id}.png`, png);
    }
  }
}
