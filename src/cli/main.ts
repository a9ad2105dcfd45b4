#!/usr/bin/env node
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { Command } from "commander";
import { messageOf } from "../study/user-error.js";
import { addBackup } from "./backup.js";
import { addBatch } from "./batch.js";
import { addCheck } from "./check.js";
import { addCoders } from "./coders.js";
import { addCopy } from "./copy.js";
import { addDemo } from "./demo.js";
import { addEmbed } from "./embed.js";
import { addExport } from "./export.js";
import { addImport } from "./import.js";
import { addImports } from "./imports.js";
import { addInit } from "./init.js";
import { addJudge } from "./judge.js";
import { addPassword } from "./password.js";
import { addProtocol } from "./protocol.js";
import { addQueue } from "./queue.js";
import { addRun } from "./run.js";
import { addServe } from "./serve.js";
import { addStatus } from "./status.js";
import { addWorker } from "./worker.js";

// A command's file imports only commander and its neighbours at the top, and loads the rest
// in its action, so that --help does not wait for the database driver or a provider's client.
const COMMANDS = [
  addDemo,
  addServe,
  addPassword,
  addBackup,
  addInit,
  addCheck,
  addRun,
  addProtocol,
  addEmbed,
  addStatus,
  addImport,
  addImports,
  addJudge,
  addCoders,
  addExport,
  addCopy,
  addBatch,
  addQueue,
  addWorker,
];

const { description, version } = createRequire(import.meta.url)("../../package.json");
const program = new Command("twinpanel").description(description).version(version).showSuggestionAfterError();
for (const add of COMMANDS) add(program);

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  if (existsSync(".env")) process.loadEnvFile();
  await program.parseAsync();
} catch (error) {
  console.error(process.env.TWINPANEL_DEBUG ? error : messageOf(error));
  process.exitCode = 1;
}
