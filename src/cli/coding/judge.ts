import type { Command } from "commander";
import { sumOf } from "../../base/sum-of.js";
import type { JudgeChoices, PlannedJudge } from "../../coding/judge/judge-plan.js";
import type { Store } from "../../store/store.js";
import type { Study } from "../../study/study.js";
import { addModelOptions, type ModelFlags, modelsOf } from "../models/model-options.js";
import { addRunOptions, type RunFlags } from "../models/run-options.js";
import { watchRun } from "../models/run-watch.js";
import { numberFrom, STUDY_ARGUMENT, withStore } from "../options.js";

export interface JudgeFlags extends ModelFlags {
  codebook?: string[];
  of?: string[];
  role?: string[];
  variant?: string[];
  repeats?: number;
  final?: boolean;
  subsample?: boolean;
}

/** Which texts are judged, and with which codebooks. */
function addJudgeChoices(command: Command): Command {
  return command
    .option("--codebook <id...>", "codebooks from the study, or all (default: its first)")
    .option("--of <writer...>", "only the explanations by these models, or by people")
    .option("--role <id...>", "of models' explanations, only those written in these roles")
    .option("--variant <id...>", "only those written under these prompt variants")
    .option("--repeats <n>", "only those of the first n repeats", numberFrom(1))
    .option("--final", "only those of the protocol's final comparison")
    .option("--subsample", "only the texts drawn for people to code, to check a judge cheaply");
}

export async function judgesOf(store: Store, study: Study, flags: JudgeFlags): Promise<PlannedJudge[]> {
  const { planJudges } = await import("../../coding/judge/judge-plan.js");
  const { loadWriters } = await import("../../dataset/writers.js");
  const { codebook: codebooks, of, role: roles, variant: variants, repeats, final, subsample } = flags;
  const choices: JudgeChoices = {
    models: await modelsOf(flags),
    codebooks,
    of,
    roles,
    variants,
    repeats,
    final,
    subsample,
  };
  return planJudges(store.reader, study, await loadWriters(store, study), choices);
}

export function addJudge(program: Command): void {
  const command = program
    .command("judge")
    .description("have models code the stored explanations, blind to who wrote them")
    .argument("<study>", STUDY_ARGUMENT);
  addRunOptions(addJudgeChoices(addModelOptions(command))).action(
    async (name: string, flags: JudgeFlags & RunFlags) => {
      const { loadStudy } = await import("../../study/load.js");
      const study = await loadStudy(name);
      const act = flags.dryRun ? showPlan : send;
      await withStore(flags.db, async (store) => act(store, await judgesOf(store, study, flags), flags), {
        mustExist: true,
      });
    },
  );
}

async function send(store: Store, judges: PlannedJudge[], flags: RunFlags): Promise<void> {
  const { runJudges } = await import("../../coding/judge/judge.js");
  const { describeJudge } = await import("../../coding/progress.js");
  const { coders, models } = await watchRun(flags, (options) => runJudges(store, judges, options));
  for (const [index, coder] of coders.entries()) {
    const judge = judges[index];
    if (judge) console.log(`${judge.codebook.id}, ${await describeJudge(store.reader, coder, judge)}`);
  }
  const settled = sumOf(models, (model) => model.settled);
  console.log(
    models.length > 0
      ? `\nCalls that got their outcome in this run: ${settled}.`
      : "\nNo explanation is waiting for a verdict, so nothing was sent.",
  );
}

async function showPlan(store: Store, judges: PlannedJudge[], flags: RunFlags): Promise<void> {
  const { estimateJudge } = await import("../../coding/judge/judge.js");
  const { estimateText, promptText } = await import("../models/run-estimate.js");
  let limit = flags.limit ?? Number.POSITIVE_INFINITY;
  const estimates = [];
  for (const judge of judges) {
    const estimate = await estimateJudge(store.reader, judge, { limit, retryFailed: flags.retryFailed });
    limit -= estimate.calls;
    const { model, codebook } = judge;
    estimates.push({ ...estimate, model: { ...model, label: `${model.label ?? model.id} (${codebook.id})` } });
  }
  const sample = estimates.find((estimate) => estimate.sample)?.sample;
  if (sample) console.log(`Sample prompt\n${promptText(sample)}\n---\n`);
  for (const notice of new Set(estimates.flatMap(({ notices }) => notices))) console.log(notice);
  console.log(estimateText(estimates));
  const attempts = judges[0]?.study.definition.coding.judge.attempts ?? 1;
  if (attempts > 1)
    console.log(`A call without a readable verdict is drawn up to ${attempts} times, which costs more.`);
}
