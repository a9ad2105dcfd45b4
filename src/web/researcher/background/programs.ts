import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { readEnvironment } from "../../../models/providers/endpoint.js";
import type { WebContext } from "../../context.js";
import { PASSWORD_VARIABLE } from "../access/password.js";

const BUILT = new URL("../../../../dist/web/researcher/background/", import.meta.url);

/** Starts a process beside the server, on its database, to end when it does. A job gets the keys that `.env` holds now. */
export function startProgram(context: WebContext, program: "task-process" | "job-process"): ChildProcess {
  const variables = program === "job-process" ? readEnvironment(".env", context.environment) : context.environment;
  const child = fork(fileURLToPath(new URL(`${program}.js`, BUILT)), [], {
    // Among the arguments, a password in the database's address would show in the list of processes.
    env: { ...variables, TWINPANEL_DB: context.store.location, [PASSWORD_VARIABLE]: "" },
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    // Ctrl-C is for the server, which then stops its programs in good order.
    detached: process.platform !== "win32",
  });
  // Not inherited: a job may outlast a killed server, and whoever reads the server's output would wait for it.
  child.stderr?.on("data", (text) => process.stderr.write(text));
  return child;
}
