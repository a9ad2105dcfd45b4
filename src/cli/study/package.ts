import { type Command, Option } from "commander";
import { ORIGINS, type Origin } from "../../base/origin.js";
import { UserError } from "../../base/user-error.js";
import { countedVisits } from "../../study/standing.js";
import { databaseOption, requireStore, STUDY_ARGUMENT, studyOrId } from "../options.js";

export interface SampleFlags {
  out: string;
  studyVersion?: string;
  origin?: Origin;
  realOnly?: boolean;
  db: string;
}

export const isPackage = (name: string) => /\.zip$/i.test(name);

export function addPackage(program: Command) {
  program
    .command("package")
    .description("write one archive for OSF or a journal, from which export gives the same tables again")
    .argument("<study>", `${STUDY_ARGUMENT}, or of a study in the database`)
    .requiredOption("--out <file>", "a .zip file")
    .option("--free-text", "include what people typed, and their twins' explanations")
    .option("--study-version <id>", "the instrument version, where several hold data")
    .addOption(
      new Option("--origin <origin>", "whose answers to take (default: real, else simulated)").choices(ORIGINS),
    )
    .addOption(new Option("--real-only", "leave out simulated participants, models and judges").conflicts("origin"))
    .addOption(databaseOption())
    .action(async (name: string, { db, studyVersion, ...options }: SampleFlags & { freeText?: boolean }) => {
      if (!isPackage(options.out)) throw new UserError(`${options.out}: the package's name must end in .zip.`);
      const { writePackage } = await import("../../sharing/package/write-package.js");
      const study = await studyOrId(name);
      const { dataset, notice, withoutRehearsals } = await requireStore(db, (store) =>
        writePackage(store, study, { ...options, version: studyVersion }),
      );
      const held = `participants: ${countedVisits(dataset.participants).length}, model setups: ${dataset.setups.length}`;
      console.log(`Wrote ${dataset.study.id}, version ${dataset.study.version} (${held}), to ${options.out}.`);
      if (notice)
        console.log(`${notice}${withoutRehearsals ? " To leave out what is simulated, add --real-only." : ""}`);
      console.log(
        options.freeText
          ? "It holds what people typed. Read that before you share it."
          : "People's free text is withheld. Rare combinations of demographics can still identify someone.",
      );
      const { rakingError } = await import("../../analysis/population/words.js");
      const error = rakingError((withoutRehearsals ?? { dataset }).dataset);
      if (error) throw new UserError(error);
    });
}
