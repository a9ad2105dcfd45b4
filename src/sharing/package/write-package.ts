import { tmpdir } from "node:os";
import { posix } from "node:path";
import { stringify } from "yaml";
import type { Results } from "../../analysis/results.js";
import { canonicalJson, digest } from "../../base/digest.js";
import type { Origin } from "../../base/origin.js";
import { withScratchFolder } from "../../base/temporary-files.js";
import { UserError } from "../../base/user-error.js";
import { writeWhole } from "../../base/write-whole.js";
import { readDatasets } from "../../dataset/read-dataset.js";
import { chooseVersions } from "../../dataset/versions.js";
import { revisionsAnswered } from "../../dataset/wordings.js";
import { rereadAll, resultsFrom, writeFormats } from "../../report/export-study.js";
import { manifestOf } from "../../report/manifest.js";
import { writeFolder } from "../../report/output-folder.js";
import { README } from "../../report/readme.js";
import { listPayments } from "../../store/participants/panels.js";
import type { Store } from "../../store/store.js";
import { readStudy } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import { STUDY_FILE } from "../../study/load.js";
import type { Study } from "../../study/study.js";
import { zipped } from "../zip.js";
import { Anonymiser } from "./anonymiser.js";
import { DATASETS, isPlainPath, PACKAGE_FORMAT, PACKAGED_FILES, packageReadme } from "./contents.js";
import { datasetText } from "./dataset-file.js";

/** Shorter imported ids are not removed from texts: they are row numbers, and would match ordinary numbers. */
const SHORTEST_ID = 5;

interface PackageOptions {
  out: string;
  version?: string;
  origin?: Origin;
  realOnly?: boolean;
  /** Includes what people typed, and the explanations of models that answer as them. */
  freeText?: boolean;
  scratch?: string;
}

/** The study file and its pictures, without the completion codes (`exits`), with which anyone could claim payment. */
function studyFiles(folder: string, { definition, pictures }: Study): [string, Uint8Array][] {
  const panels = definition.fielding.panels.map((panel) => ({ ...panel, exits: {} }));
  const text = stringify(
    { ...definition, fielding: { ...definition.fielding, panels } },
    { aliasDuplicateObjects: false },
  );
  return [...pictures, [STUDY_FILE, { bytes: Buffer.from(text) }] as const].map(([name, { bytes }]) => {
    const path = posix.normalize(name);
    if (isPlainPath(path)) return [`${folder}/${path}`, bytes];
    throw new UserError(`To be packaged, the picture ${name} must be named by a plain path within the study's folder.`);
  });
}

/**
 * Collects the study's files. `answeredBy` adds those of earlier revisions in which people answered other demographic
 * questions, and returns the folders of all revisions answered.
 */
async function studyFolders(db: Db, study: Study) {
  const files = new Map(studyFiles("study", study));
  const folders = new Map([[canonicalJson(study.demographics), "study"]]);
  async function answeredBy(origin: Origin) {
    const answered: string[] = [];
    for (const taken of await revisionsAnswered(db, study, origin)) {
      if (!taken.answered) continue;
      const earlier = taken.source === study.revision ? study : await readStudy(db, taken.source);
      const key = canonicalJson(earlier.demographics);
      const folder = folders.get(key) ?? `study-earlier-${folders.size}`;
      if (!folders.has(key)) for (const [name, bytes] of studyFiles(folder, earlier)) files.set(name, bytes);
      folders.set(key, folder);
      answered.push(folder);
    }
    return answered;
  }
  return { files, answeredBy };
}

/** Writes a replication package for one questionnaire version, with tables computed from the anonymised data. */
export async function writePackage(store: Store, named: Study | string, options: PackageOptions): Promise<Results> {
  const { out, version, origin, realOnly, freeText = false, scratch = tmpdir() } = options;
  await rereadAll(store);
  const pack = async (folder: string) => {
    const { results, entries } = await store.snapshot(async (db) => {
      const [study, ...others] = await chooseVersions(db, named, version);
      if (!study || others.length > 0)
        throw new UserError("A package holds one instrument version. Choose one with --study-version ID.");
      const [source, real] = await readDatasets(db, study, origin, realOnly);
      if (source.participants.length + source.setups.length === 0)
        throw new UserError(`The database holds no answers to study ${study.id}, so there is nothing to package.`);

      const panelIds = (await listPayments(db, study.id)).flatMap(({ panel_id }) => panel_id ?? []);
      const imported = source.participants.flatMap(({ id, source }) =>
        source === "import" && id.length >= SHORTEST_ID ? id : [],
      );
      const anonymiser = new Anonymiser([...panelIds, ...imported], freeText);
      const results = resultsFrom([anonymiser.dataset(source), real && anonymiser.dataset(real)]);
      const { files: studies, answeredBy } = await studyFolders(db, study);
      const datasets: [string, AsyncIterable<string>][] = [];
      for (const [index, name] of DATASETS.entries()) {
        const dataset = [results, results.withoutRehearsals][index]?.dataset;
        if (dataset) datasets.push([name, datasetText(dataset, await answeredBy(dataset.origin))]);
      }
      const studyDigests = Object.fromEntries([...studies].map(([name, bytes]) => [name, digest(bytes)]));
      const manifest = {
        ...manifestOf([results], { panelIds: false }),
        package: { format: PACKAGE_FORMAT, freeText, studyFiles: studyDigests },
      };
      const { files } = await writeFolder(folder, manifest, async (write) => {
        const dataFiles = PACKAGED_FILES.map((file) => anonymiser.file(file, source));
        await writeFormats({ db, versions: [results], panelIds: false, dataFiles, write }, ["csv", "html"]);
        for (const [name, text] of datasets) await write(name, text);
        await write(README, packageReadme(results, freeText));
      });
      return { results, entries: [...files, ...studies] };
    });
    await writeWhole(out, zipped(folder, entries));
    return results;
  };
  return withScratchFolder(scratch, "twinpanel-package", pack);
}
