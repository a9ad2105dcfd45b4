import { wordOf } from "../document/word.js";
import { figuresOf } from "../figures/figures.js";
import { type Export, fileName } from "../format.js";
import { documentsOf } from "../outline.js";

export async function writeWord(job: Export): Promise<void> {
  for (const results of job.versions) {
    const { report, supplement } = documentsOf(results, await figuresOf(results));
    await job.write(fileName("report.docx", results, job), await wordOf(report));
    await job.write(fileName("tables.docx", results, job), await wordOf(supplement));
  }
}
