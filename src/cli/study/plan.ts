import { extname } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../base/user-error.js";
import { PLAN_FORMATS } from "../../sharing/plan/formats.js";
import { addPlanOptions, type PlanFlags, runSpecOf } from "../models/model-options.js";
import { databaseOption, loadStudy, numberFrom, STUDY_ARGUMENT, withExistingStore } from "../options.js";

interface Flags extends PlanFlags {
  out: string;
  db: string;
  effect?: number;
  shares?: [number, number];
  power?: number;
  alpha?: number;
  correlation?: number;
  explained?: number;
  amce?: number;
  target?: number;
  twins?: boolean;
}

export function addPlan(program: Command) {
  const decimal = numberFrom(0, { whole: false });
  const command = program
    .command("plan")
    .description("write a document for a preregistration or an ethics application, with the sample size")
    .argument("<study>", STUDY_ARGUMENT)
    .requiredOption("--out <file>", "a .docx or .html file")
    .option("--effect <d>", "the effect to detect, in standard deviations (default: 0.2, 0.5 and 0.8)", decimal)
    .option("--shares <p...>", "two shares to tell apart, such as 0.5 0.6", (text, earlier: number[] = []) => [
      ...earlier,
      decimal(text),
    ])
    .option("--power <p>", "the chance of detecting it (default: 0.8)", decimal)
    .option("--alpha <p>", "the two-sided significance level (default: 0.05)", decimal)
    .option("--correlation <r>", "between one person's answers, in a contrast within people (default: 0.5)", decimal)
    .option("--explained <share>", "of the outcome's variance, by the covariates (default: 0, 0.25 and 0.5)", decimal)
    .option("--amce <p>", "a conjoint attribute's effect on being chosen (default: 0.03, 0.05 and 0.1)", decimal)
    .option("--target <n>", "the participants in all conditions together (default: the study's target)", numberFrom(1));
  addPlanOptions(command)
    .option("--twins", "plan to ask once for each participant")
    .addOption(databaseOption())
    .action(async (name: string, flags: Flags) => {
      const format = PLAN_FORMATS.find((known) => `.${known}` === extname(flags.out).toLowerCase());
      if (!format) throw new UserError(`${flags.out}: the plan's name must end in .docx or .html.`);
      const { renderPlan } = await import("../../sharing/plan/plan.js");
      const { writeWhole } = await import("../../base/write-whole.js");
      const named = await loadStudy(name);
      const { inForce } = await import("../../editor/published.js");
      const study = (await withExistingStore(flags.db, ({ reader }) => inForce(reader, named, console.error))) ?? named;
      const run = { ...(await runSpecOf(flags, flags.model || flags.models ? undefined : [])), twins: flags.twins };
      await writeWhole(flags.out, await renderPlan(study, format, { assumptions: flags, run }));
      console.log(`Wrote the plan of ${study.id}, version ${study.version}, to ${flags.out}.`);
    });
}
