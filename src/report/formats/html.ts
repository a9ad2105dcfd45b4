import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import ejs from "ejs";
import { count } from "../../analysis/prose/numbers.js";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { Results } from "../../analysis/results.js";
import { groupBy } from "../../base/group-by.js";
import { type DrawnFigure, drawFigures } from "../figures/figures.js";
import { type Export, fileName } from "../format.js";
import { settingsOf } from "../manifest.js";
import { sectionsOf } from "../sections.js";
import { findingsOf } from "../text/findings.js";
import { methodsOf } from "../text/methods.js";

const VIEWS = new URL("../../../views/report/", import.meta.url);
const TOO_LONG = "Too long for this page; see the CSV files or the workbook.";

export async function reportPage(results: Results, drawn?: DrawnFigure[]): Promise<string> {
  const figures = drawn ?? (await drawFigures(results));
  const sections = sectionsOf(results).map((section) => ({
    ...section,
    unprinted: groupBy(section.unprinted, ({ rows, notes }) => (rows.length > 0 ? TOO_LONG : notes.join(" "))),
    figures: figures.filter(({ analysis }) => analysis === section.id),
  }));
  const page = {
    study: results.dataset.study,
    notice: results.notice,
    rehearsed: results.withoutRehearsals !== undefined,
    findings: findingsOf(results),
    methods: methodsOf(results),
    settings: settingsOf(results),
    sections,
    figureOrder: sections.flatMap((section) => section.figures),
    styles: await readFile(new URL("report.css", VIEWS), "utf8"),
    count,
  };
  return withoutControls(await ejs.renderFile(fileURLToPath(new URL("report.ejs", VIEWS)), page, { cache: true }));
}

export async function writeHtml(job: Export): Promise<void> {
  const { pngOf } = await import("../figures/png.js");
  for (const results of job.versions) {
    const write = (name: string, content: string | Uint8Array) => job.write(fileName(name, results, job), content);
    // Each picture is painted on another thread while this one draws the next and fills the page.
    const painting: Promise<DrawnFigure & { png: Uint8Array }>[] = [];
    const figures = await drawFigures(results, (figure) =>
      painting.push(pngOf(figure).then((png) => ({ ...figure, png }))),
    );
    const [pictures, page] = await Promise.all([Promise.all(painting), reportPage(results, figures)]);
    await write("report.html", page);
    for (const { id, svg, png } of pictures) {
      await write(`figure_${id}.svg`, svg);
      await write(`figure_${id}.png`, png);
    }
  }
}
