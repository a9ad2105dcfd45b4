import type { Command } from "commander";
import { UserError } from "../../base/user-error.js";
import type { Reader, Work } from "../../models/calls/call.js";
import type { ModelSpec } from "../../models/providers/model-spec.js";
import type { Store } from "../../store/store.js";
import { type JudgeFlags, judgeSpecOf } from "../coding/judge.js";
import { budgetOption, databaseOption, loadStudy, numberFrom, STUDY_ARGUMENT, withStore } from "../options.js";
import { inFlags } from "../remedies.js";
import {
  addPlanOptions,
  addTwinOptions,
  modelsOf,
  type PlanFlags,
  runSpecOf,
  type TwinFlags,
  twinChoicesOf,
} from "./model-options.js";
import type { RunFlags } from "./run-options.js";

export interface CallFlags
  extends PlanFlags,
    TwinFlags,
    JudgeFlags,
    Pick<RunFlags, "limit" | "budget" | "retryFailed" | "db"> {
  judge?: boolean;
}

/** Adds the flags by which `batch write` and `queue add` choose their model calls. */
export function addCallOptions(command: Command): Command {
  return addTwinOptions(addPlanOptions(command.argument("<study>", STUDY_ARGUMENT)))
    .option("--judge", "the calls of judge instead of run; --role, --variant and --repeats then choose texts")
    .option("--codebook <id...>", "with --judge: codebooks from the study, or all")
    .option("--of <writer...>", "with --judge: only the explanations by these models, or by people")
    .option("--final", "with --judge: only those of the protocol's final comparison")
    .option("--subsample", "with --judge: only the texts drawn for people to code")
    .option("--limit <n>", "at most this many calls", numberFrom(0))
    .addOption(budgetOption())
    .option("--retry-failed", "include the calls that a server rejected")
    .addOption(databaseOption());
}

/** Plans the calls that the flags choose and passes them to `use`. `check` may refuse the models beforehand. */
export async function withPlannedCalls<T>(
  name: string,
  flags: CallFlags,
  check: (models: ModelSpec[]) => void,
  use: (store: Store, works: Work[], study: string) => Promise<T>,
): Promise<T> {
  const { judge = false } = flags;
  const others = judge
    ? (["language", "temperature", "personas", "images", "asking", "assign", "twins", "manipulationChecks"] as const)
    : (["codebook", "of", "final", "subsample"] as const);
  const misplaced = others.find((flag) => flags[flag] !== undefined);
  if (misplaced)
    throw new UserError(
      `--${misplaced.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${judge ? "does not go with" : "needs"} --judge.`,
    );
  const { requirePrices } = await import("../../models/calls/run-calls.js");
  const { prepareStudy } = await import("../../models/run-study.js");
  const { prepareJudges } = await import("../../coding/judge/judge.js");
  const { judgesOf, planRun } = await import("../../jobs/plans.js");
  const study = await loadStudy(name);
  const models = await modelsOf(flags);
  check(models);
  if (flags.budget !== undefined) requirePrices(models);
  const plan = judge ? null : await planRun(study, { ...(await runSpecOf(flags)), ...twinChoicesOf(flags) });
  const work = async (store: Store) => {
    const run = await plan?.(store);
    const { works, notices } = run
      ? await prepareStudy(store, study, run.planned, flags)
      : await prepareJudges(store, await judgesOf(store, study, await judgeSpecOf(flags)), flags);
    for (const notice of [...(run?.notices ?? []), ...notices]) console.error(inFlags(notice));
    return use(store, works, study.id);
  };
  return withStore(flags.db, work, { mustExist: judge || flags.twins });
}

export async function everyReader(): Promise<Reader[]> {
  const { answerReader } = await import("../../models/forms/answer-reader.js");
  const { verdictReader } = await import("../../coding/judge/verdict-reader.js");
  return [answerReader, verdictReader];
}
