import { analyse } from "../analysis/analyse.js";
import { type Results, resultsOf } from "../analysis/results.js";
import type { Origin } from "../base/origin.js";
import { verdictReader } from "../coding/judge/verdict-reader.js";
import { type Datasets, readDatasets } from "../dataset/read-dataset.js";
import { chooseVersions } from "../dataset/versions.js";
import { answerReader } from "../models/forms/answer-reader.js";
import { rereadReplies } from "../models/setups/reread.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";
import { filledFiles } from "./data/data-files.js";
import { type Export, FORMATS, type Format } from "./format.js";
import { manifestOf } from "./manifest.js";
import { type Content, type WriteFile, type Written, writeFolder } from "./output-folder.js";
import { README, readmeOf } from "./readme.js";

/** Each format needs libraries that are slow to load, so it is imported on demand. */
const WRITERS: Record<Format, () => Promise<(job: Export) => Promise<void>>> = {
  csv: async () => (await import("./formats/csv.js")).writeCsv,
  json: async () => (await import("./formats/json.js")).writeJson,
  xlsx: async () => (await import("./formats/workbook.js")).writeWorkbook,
  tex: async () => (await import("./formats/latex.js")).writeLatex,
  docx: async () => (await import("./formats/word.js")).writeWord,
  html: async () => (await import("./formats/html.js")).writeHtml,
};

export interface ExportOptions {
  out: string;
  formats?: readonly Format[];
  /** A questionnaire version, or `all`. */
  version?: string;
  origin?: Origin;
  /** Leaves out all that is simulated: participants, models, coders and decisions. It overrules `origin`. */
  realOnly?: boolean;
  /** Adds the file that ties participants to their recruitment panel's ids. */
  panelIds?: boolean;
}

export function resultsFrom([dataset, real]: Datasets): Results {
  return {
    ...resultsOf(dataset, analyse(dataset)),
    ...(real && { withoutRehearsals: resultsOf(real, analyse(real)) }),
  };
}

/** Call it inside `store.snapshot`. */
export async function readResults(db: Db, study: Study, origin?: Origin, realOnly = false): Promise<Results> {
  return resultsFrom(await readDatasets(db, study, origin, realOnly));
}

export async function rereadAll(store: Store): Promise<void> {
  for (const reader of [answerReader, verdictReader]) await rereadReplies(store, reader);
}

/** Writes one format at a time, to limit memory. */
export async function writeFormats(job: Export, formats: readonly Format[]): Promise<void> {
  const hasCodebook = formats.some((format) => ["csv", "json", "xlsx"].includes(format));
  const dataFiles = job.db && hasCodebook ? await filledFiles(job, job.db) : job.dataFiles;
  for (const format of new Set(formats)) await (await WRITERS[format]())({ ...job, dataFiles });
}

/** `ready` holds finished files to include as they are. */
export function writeExportFolder(
  out: string,
  job: Omit<Export, "write">,
  formats: readonly Format[],
  ready: (readonly [string, Content])[] = [],
): Promise<Written> {
  return writeFolder(out, manifestOf(job.versions, job), async (writeFile) => {
    const names: string[] = [];
    const write: WriteFile = (name, content) => {
      names.push(name);
      return writeFile(name, content);
    };
    for (const [name, content] of ready) await write(name, content);
    await writeFormats({ ...job, write }, formats);
    // One or two files need no README.
    if (names.length > 2) await writeFile(README, readmeOf(job.versions, names));
  });
}

/** Exports a study, given whole or by its stored id, from one database snapshot. */
export async function exportStudy(
  store: Store,
  study: Study | string,
  { out, formats = FORMATS, version, origin, realOnly, panelIds = false }: ExportOptions,
): Promise<Written & { versions: Results[] }> {
  await rereadAll(store);
  return store.snapshot(async (db) => {
    const versions: Results[] = [];
    for (const chosen of await chooseVersions(db, study, version))
      versions.push(await readResults(db, chosen, origin, realOnly));
    return { ...(await writeExportFolder(out, { db, versions, panelIds }, formats)), versions };
  });
}

/** The report with its supplement, as one HTML page that needs no script and no other file. */
export async function renderReport(results: Results): Promise<string> {
  const { reportPage } = await import("./formats/html.js");
  return reportPage(results);
}
