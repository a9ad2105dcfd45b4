import type { SpecOf } from "../../jobs/spec.js";
import { SOFTWARE } from "../../report/software.js";
import type { Study } from "../../study/study.js";
import type { Assumptions } from "./assumptions.js";
import { heading, type PlanBlock, type PlanFormat, paragraphs, type StudyPlan } from "./blocks.js";
import { dataProtectionBlocks } from "./data-protection.js";
import { designBlocks, exclusionBlocks, outcomeBlocks } from "./design.js";
import { modelBlocks } from "./models.js";
import { questionnaireBlocks } from "./questionnaire.js";
import { sampleSizeBlocks } from "./sample-size.js";

export interface PlanOptions {
  assumptions: Assumptions;
  run: SpecOf<"run">;
}

function numbered(blocks: PlanBlock[]): PlanBlock[] {
  let tables = 0;
  return blocks.map((block) => {
    if (block.kind !== "table") return block;
    const number = String(++tables);
    return { ...block, table: { ...block.table, number, id: number } };
  });
}

/** Builds the plan document from the study file alone, with no database. */
async function planOf(study: Study, { assumptions, run }: PlanOptions): Promise<StudyPlan> {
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
    ...outcomeBlocks(study),
    ...sampleSizeBlocks(study, assumptions),
    ...dataProtectionBlocks(study, run),
    ...questionnaireBlocks(study),
    ...(await modelBlocks(study, run, assumptions.target)),
    ...heading(references.length > 0 && "References"),
    ...paragraphs(...references),
  ];
  return { title: `Study plan: ${title}`, blocks: numbered(blocks) };
}

export async function renderPlan(study: Study, format: PlanFormat, options: PlanOptions): Promise<string | Uint8Array> {
  const plan = await planOf(study, options);
  return format === "html"
    ? (await import("./html.js")).planPage(plan)
    : (await import("./word.js")).planDocument(plan);
}
