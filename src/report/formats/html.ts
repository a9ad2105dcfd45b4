import type { Results } from "../../analysis/results.js";
import { htmlOf } from "../document/html.js";
import { figuresOf } from "../figures/figures.js";
import { type Export, fileName } from "../format.js";
import { documentsOf } from "../outline.js";

/** The report and its supplement in one page. CSS hides the supplement until a link to it is followed. */
export async function reportPage(results: Results): Promise<string> {
  const { report, supplement } = documentsOf(results, await figuresOf(results));
  return htmlOf([report, supplement], { report: "#report", supplement: "#supplement" });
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
    const figures = await figuresOf(results, pngOf);
    const documents = documentsOf(results, figures);
    const [pictures, report, supplement] = await Promise.all([
      Promise.all(figures.map(async (figure) => ({ ...figure, png: await pngOf(figure) }))),
      htmlOf([documents.report], links),
      htmlOf([documents.supplement], links),
    ]);
    await write("report.html", report);
    await write("supplement.html", supplement);
    for (const { id, svg, png } of pictures) {
      await write(`figure_${id}.svg`, svg);
      await write(`figure_${id}.png`, png);
    }
  }
}
