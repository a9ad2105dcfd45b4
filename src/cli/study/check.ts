import type { Command } from "commander";
import { counted } from "../../base/words/counted.js";
import { databaseOption, loadStudy, namesOrDefault, STUDY_ARGUMENT, withExistingStore } from "../options.js";
import { inFlags } from "../remedies.js";

export function addCheck(program: Command) {
  program
    .command("check")
    .description("validate studies, naming the file, line and cause of each error")
    .argument("[study...]", `${STUDY_ARGUMENT} (default: the study in this folder, else the bundled ones)`)
    .addOption(databaseOption())
    .action(async (names: string[], { db }: { db: string }) => {
      const { fieldingWarnings } = await import("../../humans/readiness.js");
      const { languageNotices } = await import("../../humans/language-notices.js");
      const { englishPromptNotices } = await import("../../study/languages/shipped-words.js");
      const { askingProblems } = await import("../../models/asking/usual-way.js");
      const { todoOf } = await import("../../study/load.js");
      for (const name of await namesOrDefault(names)) {
        const study = await loadStudy(name);
        const { id, conditions, items, scores, pictures, version } = study;
        const sizes = `conditions: ${conditions.length}, items: ${items.length}, scores: ${scores.length}, pictures: ${pictures.size}`;
        console.log(`${id} is valid (${sizes}). Instrument version ${version}.`);
        await withExistingStore(db, async ({ reader }) => {
          await (await import("../../store/studies.js")).requireJoinable(reader, study);
          await (await import("../../editor/published.js")).inForce(reader, study, console.error);
          const split = await (await import("../../humans/splits.js")).splitNotice(reader, study);
          if (split) console.error(split);
        });
        const left = todoOf(study).length;
        if (left > 0)
          console.error(`${id} has ${counted(left, "thing")} left to do: see the editor, or "todo" in its study file.`);
        const warnings = fieldingWarnings(study);
        if (warnings.length > 0) console.error([`Before you recruit for ${id}:`, ...warnings].join("\n  "));
        for (const notice of await languageNotices(study)) console.error(notice);
        const problems = [...askingProblems(study), ...englishPromptNotices(study.definition)];
        if (problems.length > 0)
          console.error(
            [`Before you give ${id} to models:`, ...problems.map((problem) => inFlags(problem))].join("\n  "),
          );
      }
    });
}
