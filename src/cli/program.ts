import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { loadDotEnv } from "../base/dot-env.js";
import { messageOf } from "../base/user-error.js";
import { addCoders } from "./coding/coders.js";
import { addJudge } from "./coding/judge.js";
import { addBatch } from "./models/batch.js";
import { addPersonas } from "./models/personas.js";
import { addQueue } from "./models/queue.js";
import { addRunCommand } from "./models/run.js";
import { addStatus } from "./models/status.js";
import { addWorker } from "./models/worker.js";
import { addEmbed } from "./protocol/embed.js";
import { addProtocol } from "./protocol/protocol.js";
import { inFlags } from "./remedies.js";
import { addBackup } from "./server/backup.js";
import { addCopy } from "./server/copy.js";
import { addPassword } from "./server/password.js";
import { addServe } from "./server/serve.js";
import { addCheck } from "./study/check.js";
import { addDemo } from "./study/demo.js";
import { addExport } from "./study/export.js";
import { addImport } from "./study/import.js";
import { addImports } from "./study/imports.js";
import { addInit } from "./study/init.js";
import { addPackage } from "./study/package.js";
import { addPlan } from "./study/plan.js";
import { addTranslate } from "./study/translate.js";

// A command's file imports only commander and its neighbours at the top, and loads the rest
// in its action, so that --help does not wait for the database driver or a provider's client.
const COMMANDS = [
  addDemo,
  addServe,
  addPassword,
  addBackup,
  addInit,
  addCheck,
  addTranslate,
  addPlan,
  addPersonas,
  addRunCommand,
  addProtocol,
  addEmbed,
  addStatus,
  addImport,
  addImports,
  addJudge,
  addCoders,
  addExport,
  addPackage,
  addCopy,
  addBatch,
  addQueue,
  addWorker,
];

const { description, version } = createRequire(import.meta.url)("../../package.json");

/** Runs one command line, given without the program's name. It prints its own errors and sets `process.exitCode`. */
export async function runCommand(args: string[]) {
  const program = new Command("twinpanel").description(description).version(version);
  program.showSuggestionAfterError().exitOverride();
  try {
    for (const add of COMMANDS) add(program);
    loadDotEnv();
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    const isPrinted = error instanceof CommanderError;
    if (!isPrinted) console.error(process.env.TWINPANEL_DEBUG ? error : inFlags(messageOf(error)));
    process.exitCode = isPrinted ? error.exitCode : 1;
  }
}
