import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import type { Store } from "../../store/store.js";
import type { Study } from "../../study/study.js";
import type { WebContext } from "../../web/context.js";
import { databaseOption, loadStudy, namesOrDefault, numberFrom, STUDY_ARGUMENT, withStore } from "../options.js";

const SHORTEST_SAFE_PASSWORD = 12;

interface ServeOptions {
  port: number;
  host: string;
  publicUrl?: string;
  trustProxy?: number;
  rateLimit?: number;
  workspace?: string;
}

export function addServe(program: Command) {
  const option = (flags: string, description: string, variable: string) => new Option(flags, description).env(variable);
  program
    .command("serve")
    .description("give studies to participants in the browser, with the dashboard at /admin")
    .argument("[study...]", `${STUDY_ARGUMENT} (default: the study in this folder, else the bundled ones)`)
    .addOption(
      option("--port <number>", "the port; 0 takes a free one", "PORT")
        .argParser(numberFrom(0, { max: 65_535 }))
        .default(3000),
    )
    .addOption(option("--host <address>", "0.0.0.0 lets other computers in", "TWINPANEL_HOST").default("127.0.0.1"))
    .addOption(option("--public-url <url>", "the address behind a proxy, with any path prefix", "TWINPANEL_PUBLIC_URL"))
    .addOption(
      option("--trust-proxy <count>", "how many proxies stand in front", "TWINPANEL_TRUST_PROXY").argParser(
        numberFrom(0, { max: 10 }),
      ),
    )
    .option("--rate-limit <count>", "starts a minute from one address (default: 2000)", numberFrom(1))
    .addOption(databaseOption())
    .action(async (names: string[], options: ServeOptions & { db: string }) => {
      const studies = await Promise.all((await namesOrDefault(names)).map(loadStudy));
      const { withPublished } = await import("../../editor/published.js");
      const workspace = join(/^postgres(ql)?:/.test(options.db) ? "data" : dirname(options.db), "studies");
      await withStore(options.db, async (store) =>
        serveUntilStopped(store, await withPublished(store.reader, studies, console.error), { ...options, workspace }),
      );
    });
}

/** Starts the server and prints its links. Returns after SIGINT or SIGTERM, once pending requests are answered. */
async function serveUntilStopped(store: Store, studies: Study[], options: ServeOptions) {
  const { startServer } = await import("../../web/server.js");
  const { fieldingWarnings, isWhollyHeldBack } = await import("../../humans/readiness.js");
  const { languageNotices } = await import("../../humans/language-notices.js");
  const { recruitingQuery } = await import("../../humans/panels.js");
  const { splitNotice } = await import("../../humans/splits.js");
  const { readRecruitmentState } = await import("../../store/participants/places.js");
  const server = await startServer({ ...options, proxies: options.trustProxy, store, studies });
  const stopped = new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop));

  const served = [...server.context.studies.values()];
  const lines = [`Twinpanel is running at ${server.url}`];
  for (const study of served) {
    const link = `${server.context.publicUrl ?? server.url}/s/${study.id}`;
    const { title, fielding } = study.definition;
    lines.push(`  ${title}: ${link}`);
    for (const panel of fielding.panels) lines.push(`    link for ${panel.id}: ${link}${recruitingQuery(panel)}`);
  }
  lines.push(`Dashboard: ${server.context.publicUrl ?? server.url}/admin`, `  ${await passwordLine(server.context)}`);
  console.log(lines.join("\n"));
  for (const study of served) {
    const split = await splitNotice(store.reader, study);
    if (split) console.error(split);
    const warnings = fieldingWarnings(study);
    if (warnings.length > 0) console.error([`Before you recruit for ${study.id}:`, ...warnings].join("\n  "));
    for (const notice of await languageNotices(study)) console.error(notice);
    if ((await readRecruitmentState(store.reader, study.id)) === "notOpen")
      console.error(`${study.id} takes nobody until you press "Open to participants" in the dashboard.`);
    if (isWhollyHeldBack(study, server.context.isPublic))
      console.error(
        `${study.id} is not open yet: others can reach this server, and people would see a placeholder. ` +
          "Replace those listed above, under Edit in the dashboard. Previews work meanwhile.",
      );
  }

  await stopped;
  await server.close();
  console.error("Stopped. Every page that was sent is saved.");
}

/** The line about the dashboard's password. Call it once the server listens: a new password is shown only once. */
async function passwordLine({ store, environment }: WebContext) {
  const { chosenPassword, makeFirstPassword, PASSWORD_VARIABLE } = await import(
    "../../web/researcher/access/password.js"
  );
  const chosen = chosenPassword(environment);
  if (chosen) {
    const warning =
      chosen.length < SHORTEST_SAFE_PASSWORD ? " It is too short for a server that others can reach." : "";
    return `The password is that of ${PASSWORD_VARIABLE}.${warning}`;
  }
  const made = await makeFirstPassword(store, environment);
  return made
    ? `Password: ${made} (keep it; it is shown only this once)`
    : "The password was shown at the first start. If it is lost, `twinpanel password` makes a new one.";
}
