import type { Command } from "commander";
import type { CallingSpec, Sending } from "../../jobs/spec.js";
import type { Study } from "../../study/study.js";
import type { Printer } from "../jobs/terminal.js";
import { budgetOption, databaseOption, numberFrom, patienceOption } from "../options.js";

export interface RunFlags {
  budget?: number;
  concurrency?: number;
  limit?: number;
  patience?: number;
  pilot?: boolean;
  retryFailed?: boolean;
  acceptModelChange?: boolean;
  dryRun?: boolean;
  showTwins?: boolean;
  db: string;
}

const MAX_CONCURRENCY = 1024;

export function addRunOptions(command: Command): Command {
  return command
    .addOption(budgetOption())
    .option("--concurrency <n>", "calls at once for each model", numberFrom(1, { max: MAX_CONCURRENCY }))
    .option("--limit <n>", "send at most this many new calls", numberFrom(0))
    .addOption(patienceOption())
    .option("--no-pilot", "go on even if none of the first replies is readable")
    .option("--retry-failed", "send again the calls that a server rejected, or that another model answered")
    .option("--accept-model-change", "go on although the server now reports another model")
    .option("--dry-run", "show the calls, tokens and cost, and send nothing")
    .addOption(databaseOption());
}

export async function runOrEstimate(
  study: Study,
  spec: CallingSpec,
  { dryRun, showTwins, db }: RunFlags,
  print?: Printer,
) {
  if (dryRun) await (await import("../jobs/dry-run.js")).showEstimate(study, spec, db, { showTwins });
  else await (await import("../jobs/terminal.js")).runInTerminal(study, spec, db, print);
}

export function sendingOf(flags: RunFlags): Omit<Sending, "models"> {
  const { concurrency, limit, pilot, retryFailed, acceptModelChange } = flags;
  return {
    concurrency,
    limit,
    pilot,
    retryFailed,
    acceptModelChange,
    budgetUsd: flags.budget,
    patienceSeconds: flags.patience,
  };
}
