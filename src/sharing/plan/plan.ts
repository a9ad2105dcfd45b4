import type { SpecOf } from "../../jobs/spec.js";
import { type Document, heading, type PlanBlock, paragraphs, texts } from "../../report/document/blocks.js";
import { SOFTWARE } from "../../report/software.js";
import type { Study } from "../../study/study.js";
import type { Assumptions } from "./assumptions.js";
import { dataProtectionBlocks } from "./data-protection.js";
import { designBlocks, exclusionBlocks, outcomeBlocks } from "./design.js";
import type { PlanFormat } from "./formats.js";
import { modelBlocks } from "./models.js";
import { populationBlocks } from "./population.js";
import { questionnaireBlocks } from "./questionnaire.js";
import { sampleSizeBlocks } from "./sample-size.js";

export interface PlanOptions {
  assumptions: Assumptions;
  run: SpecOf<"run">;
}

/** Builds the plan document from the study file alone, with no database. */
async function planOf(study: Study, { assumptions, run }: PlanOptions): Promise<Document<PlanBlock>> {
  const { title, references } = study.definition;
  const blocks = [
    ...paragraphs(
      `This is the plan of study ${study.id}, written from its study file by Twinpanel ${SOFTWARE.version}. Its instrument version is ${study.version}, its consent version ${study.consentVersion} and the version of its analysis rules ${study.analysisVersion}. Each is a checksum that changes with any edit to that part. The report of the results gives them too, so a reader can tell whether the plan was kept.`,
    ),
    ...paragraphs(
      study.versions.length > 1 &&
        `Its wording was corrected. Answers to the instrument versions ${study.versions.toSorted().join(", ")} are analysed as one sample.`,
    ),
    ...designBlocks(study),
    ...exclusionBlocks(study),
    ...populationBlocks(study),
    ...outcomeBlocks(study),
    ...sampleSizeBlocks(study, assumptions),
    ...dataProtectionBlocks(study, run),
    ...questionnaireBlocks(study),
    ...(await modelBlocks(study, run, assumptions.target)),
    ...heading(references.length > 0 && "References"),
    ...texts("source")(...references),
  ];
  return { id: "plan", title: `Study plan: ${title}`, blocks };
}

export async function renderPlan(study: Study, format: PlanFormat, options: PlanOptions): Promise<string | Uint8Array> {
  const plan = await planOf(study, options);
  return format === "html"
    ? (await import("../../report/document/html.js")).htmlOf([plan])
    : (await import("../../report/document/word.js")).wordOf(plan);
}
