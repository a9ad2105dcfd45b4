import { latexOf } from "../document/latex.js";
import { figuresOf } from "../figures/figures.js";
import { type Export, fileName } from "../format.js";
import { documentsOf } from "../outline.js";

export async function writeLatex(job: Export): Promise<void> {
  for (const results of job.versions) {
    const { report, supplement } = documentsOf(results, await figuresOf(results));
    const pictureOf = (figure: string) => fileName(`figure_${figure}.png`, results, job);
    await job.write(fileName("report.tex", results, job), latexOf(report, pictureOf));
    await job.write(fileName("tables.tex", results, job), latexOf(supplement, pictureOf));
  }
}
