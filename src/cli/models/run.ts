import { type Command, Option } from "commander";
import { loadStudy, STUDY_ARGUMENT } from "../options.js";
import {
  addPlanOptions,
  addTwinOptions,
  type PlanFlags,
  runSpecOf,
  type TwinFlags,
  twinChoicesOf,
} from "./model-options.js";
import { addRunOptions, type RunFlags, runOrEstimate, sendingOf } from "./run-options.js";

export function addRunCommand(program: Command) {
  const command = program
    .command("run")
    .description("give a study to language models, sending only the calls that have no stored reply")
    .argument("<study>", STUDY_ARGUMENT);
  addRunOptions(addTwinOptions(addPlanOptions(command)))
    .addOption(
      new Option("--show-twins", "a dry run that prints what each twin is told").implies({ dryRun: true, twins: true }),
    )
    .action(async (name: string, flags: PlanFlags & TwinFlags & RunFlags) => {
      const study = await loadStudy(name);
      const spec = { ...(await runSpecOf(flags)), ...twinChoicesOf(flags), ...sendingOf(flags) };
      await runOrEstimate(study, spec, flags);
    });
}
