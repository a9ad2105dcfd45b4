import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { readEnvironment } from "../../../models/providers/endpoint.js";
import type { WebContext } from "../../context.js";
import { PASSWORD_VARIABLE } from "../access/password.js";

const BUILT = new URL("../../../../dist/web/researcher/background/", import.meta.url);

/** Forks a background process on the server's database. A job gets the API keys that `.env` holds at this moment. */
export function startProgram(context: WebContext, program: "task-process" | "job-process"): ChildProcess {
  const variables = program === "job-process" ? readEnvironment(".env", context.environment) : context.environment;
  const child = fork(fileURLToPath(new URL(`${program}.js`, BUILT)), [], {
    // The database URL goes in the environment: as an argument, its password would show in the process list.
    env: { ...variables, TWINPANEL_DB: context.store.location, [PASSWORD_VARIABLE]: "" },
    execArgv: [],
    serialization: "advanced",
    stdio: [program === "task-process" ? "pipe" : "ignore", "ignore", "pipe", "ipc"],
    // Detached, so that Ctrl-C reaches only the server, which then stops its children gracefully.
    detached: process.platform !== "win32",
  });
  // Safe to ignore: a write fails only if the child has ended, and its exit is reported.
  child.stdin?.on("error", () => {});
  // Piped, not inherited: a job may outlive a killed server, and would keep the server's stderr open.
  child.stderr?.on("data", (text) => process.stderr.write(text));
  return child;
}
