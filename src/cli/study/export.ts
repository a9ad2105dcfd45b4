import { type Command, Option } from "commander";
import { ORIGINS } from "../../base/origin.js";
import { UserError } from "../../base/user-error.js";
import { FORMATS, type Format } from "../../report/format.js";
import { countedVisits } from "../../study/standing.js";
import { databaseOption, requireStore, STUDY_ARGUMENT, studyOrId } from "../options.js";
import type { SampleFlags } from "./package.js";
import { isPackage } from "./package.js";

interface Flags extends SampleFlags {
  format?: Format[];
  panelIds?: boolean;
}

export function addExport(program: Command) {
  program
    .command("export")
    .description("write the report, its figures and tables, and the raw data to a folder")
    .argument("<study>", `${STUDY_ARGUMENT}, or of a study in the database, or a package's .zip file`)
    .requiredOption(
      "--out <folder>",
      "where to write; an earlier export there is replaced, except for files that you edited",
    )
    .addOption(new Option("--format <format...>", "which files to write (default: all)").choices(FORMATS))
    .option("--study-version <id>", "the instrument version, or all, where several hold data")
    .addOption(
      new Option("--origin <origin>", "whose answers to analyse (default: real, else simulated)").choices(ORIGINS),
    )
    .addOption(new Option("--real-only", "leave out simulated participants, models and judges").conflicts("origin"))
    .option("--panel-ids", "add panel_ids.csv, which ties participants to their recruitment panel's ids")
    .addOption(databaseOption())
    .action(runExport);
}

async function fromPackage(path: string, { out, format, studyVersion, origin, realOnly, panelIds }: Flags) {
  if (studyVersion || origin || realOnly || panelIds)
    throw new UserError("A package's data were chosen when it was made, so it takes only --out and --format.");
  const { exportPackage } = await import("../../sharing/package/export-package.js");
  const { otherRelease, ...written } = await exportPackage(path, { out, formats: format });
  if (otherRelease)
    console.error(`The package was made by Twinpanel ${otherRelease}, whose tables may differ from this release's.`);
  return { ...written, stored: [] as string[] };
}

async function fromDatabase(name: string, flags: Flags) {
  const { out, format, studyVersion, origin, realOnly, panelIds, db } = flags;
  const { unknownStudy } = await import("../../study/load.js");
  const { listStudies } = await import("../../store/studies.js");
  const { exportStudy } = await import("../../report/export-study.js");

  const study = await studyOrId(name);
  return requireStore(db, async (store) => {
    const stored = await listStudies(store.reader);
    if (study === name && !stored.includes(name)) throw unknownStudy(name);
    const options = { out, formats: format, version: studyVersion, origin, realOnly, panelIds };
    return { ...(await exportStudy(store, study, options)), stored };
  });
}

async function runExport(name: string, flags: Flags) {
  const { out, origin } = flags;
  const { isTranslated } = await import("../../study/study.js");
  const { includedParticipants } = await import("../../analysis/dataset.js");
  const { versions, files, removed, outdated, kept, stored } = await (isPackage(name) ? fromPackage : fromDatabase)(
    name,
    flags,
  );

  for (const { dataset, notice } of versions) {
    const people = `${includedParticipants(dataset).length} of ${countedVisits(dataset.participants).length}`;
    const { id, version, definition } = dataset.study;
    const about = `${id}, version ${version}${isTranslated(definition) ? ` in ${definition.language}` : ""}`;
    console.log(`${about} (participants analysed: ${people}, model setups: ${dataset.setups.length}).`);
    if (notice) console.log(notice);
    const hasRealPeople = dataset.origin === "real" && dataset.participants.length > 0;
    if (
      notice &&
      !origin &&
      !isPackage(name) &&
      (hasRealPeople || dataset.setups.some((setup) => setup.origin === "real"))
    )
      console.log("To leave out what is simulated, add --real-only.");
    if (dataset.participants.length === 0 && dataset.setups.length === 0) {
      const others = stored.filter((id) => id !== dataset.study.id);
      const hint = others.length > 0 ? ` Other studies in this database: ${others.join(", ")}.` : "";
      console.error(`No answers to ${dataset.study.id} were found, so the tables are empty.${hint}`);
    }
  }
  const reports = files.filter((file) => /^report\b.*\.html$/.test(file));
  console.log(
    `Wrote ${files.length} files to ${out}.${reports.length > 0 ? ` Start with ${reports.join(", ")}.` : ""}`,
  );
  if (removed.length > 0) console.log(`Removed from the earlier export, as out of date: ${removed.join(", ")}.`);
  for (const { name, replacement } of kept)
    console.error(`${name} was edited, so it is kept, though out of date. The new one is ${replacement}.`);
  if (outdated.length > 0) console.error(`Out of date, but kept because they were edited: ${outdated.join(", ")}.`);
  const { rakingError } = await import("../../analysis/population/words.js");
  const [error] = versions.flatMap((one) => rakingError((one.withoutRehearsals ?? one).dataset) ?? []);
  if (error) throw new UserError(error);
}
