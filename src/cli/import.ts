import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Store } from "../store/store.js";
import { UserError } from "../study/user-error.js";
import { databaseOption, STUDY_ARGUMENT, withStore } from "./options.js";

interface Options {
  db: string;
  map?: string;
  dryRun?: boolean;
  simulated?: boolean;
}

export function addImport(program: Command): void {
  program
    .command("import")
    .description("import people's answers from Qualtrics, LimeSurvey, Google Forms or a plain table")
    .argument("<study>", STUDY_ARGUMENT)
    .argument("<file>", "a CSV, TSV or Excel file with a row for each participant")
    .option("--map <file>", "a YAML file that ties the file's columns and codes to the study")
    .option("--dry-run", "show what would be read and store nothing; without --map, print a drafted map")
    .option("--simulated", "mark the participants as simulated")
    .addOption(databaseOption())
    .action(runImport);
}

async function runImport(name: string, path: string, { db, map, dryRun, simulated }: Options): Promise<void> {
  const { loadStudy } = await import("../study/load.js");
  const { readBytes } = await import("../study/input-file.js");
  const { importFile } = await import("../humans/import/import-file.js");
  const { describeImport } = await import("../humans/import/report.js");
  const { MAX_TEXT_MEGABYTES } = await import("../tables/limits.js");
  const { MAX_YAML_MEGABYTES } = await import("../study/yaml-file.js");

  const request = {
    study: await loadStudy(name),
    file: { name: path, bytes: await readBytes(path, MAX_TEXT_MEGABYTES) },
    map: map === undefined ? undefined : { name: map, bytes: await readBytes(map, MAX_YAML_MEGABYTES) },
    dryRun,
    simulated,
  };
  const run = (store?: Store) => importFile(store, request);
  // A dry run leaves no new database behind.
  const result = await (dryRun && !db.includes("://") && !existsSync(db) ? run() : withStore(db, run));

  const report = result.outcome === "refused" ? [] : describeImport(result.report, { dryRun });
  if (result.draft === null) for (const line of report) console.log(line);
  else {
    // The report becomes comments, so that the whole output is a map.
    const comments = [...report, "This is a drafted map. Save it, check it, and import with --map."];
    process.stdout.write(`${comments.map((line) => `# ${line.replace(/[\r\n]/g, " ")}\n`).join("")}\n${result.draft}`);
  }
  if (result.outcome === "refused") throw new UserError(result.reason);
}
