import type { Command } from "commander";
import { databaseOption, requireStore, STUDY_ARGUMENT, studyIdOf } from "../options.js";
import { inFlags } from "../remedies.js";

export function addStatus(program: Command) {
  program
    .command("status")
    .description("count the participants, and say where each planned call stands and what it cost")
    .argument("[study]", `${STUDY_ARGUMENT}, or of a study in the database (default: all)`)
    .option("--json", "print JSON")
    .addOption(databaseOption())
    .action(async (name: string | undefined, { json, db }: { json?: boolean; db: string }) => {
      const { readStatus } = await import("../../models/status.js");
      const { studyText } = await import("./status-text.js");
      const id = name && (await studyIdOf(name));
      const studies = await requireStore(db, (store) => readStatus(store, id, { sumUp: !json }));
      if (json)
        console.log(
          JSON.stringify({ studies }, (_key, value) => (typeof value === "string" ? inFlags(value) : value), 2),
        );
      else console.log(inFlags(studies.map(studyText).join("\n\n")) || "The database holds no study yet.");
    });
}
