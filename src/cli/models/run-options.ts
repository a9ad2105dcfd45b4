import type { Command } from "commander";
import type { Sending } from "../../jobs/spec.js";
import { databaseOption, numberFrom } from "../options.js";

export interface RunFlags {
  budget?: number;
  concurrency?: number;
  limit?: number;
  patience?: number;
  pilot?: boolean;
  retryFailed?: boolean;
  acceptModelChange?: boolean;
  dryRun?: boolean;
  db: string;
}

const MAX_CONCURRENCY = 1024;

/** How calls are sent, whatever they ask, and the database that keeps them. */
export function addRunOptions(command: Command): Command {
  return command
    .option(
      "--budget <usd>",
      "the most that the study may spend, earlier runs included",
      numberFrom(0, { whole: false }),
    )
    .option("--concurrency <n>", "calls at once for each model", numberFrom(1, { max: MAX_CONCURRENCY }))
    .option("--limit <n>", "send at most this many new calls", numberFrom(0))
    .option(
      "--patience <seconds>",
      "how long a server may keep failing (default: 300)",
      numberFrom(0, { whole: false }),
    )
    .option("--no-pilot", "go on even if none of the first replies is readable")
    .option("--retry-failed", "send again the calls that a server rejected, or that another model answered")
    .option("--accept-model-change", "go on although the server now reports another model")
    .option("--dry-run", "show the calls, tokens and cost, and send nothing")
    .addOption(databaseOption());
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
