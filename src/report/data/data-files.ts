import type { Dataset } from "../../analysis/dataset.js";
import type { Row, Table } from "../../analysis/table.js";
import { hasRows } from "../../analysis/table.js";
import type { Db } from "../../store/tables.js";
import { longConjoints } from "../../study/long-format.js";
import type { Study } from "../../study/study.js";
import type { Export } from "../format.js";
import { answersFile, distributionsFile, missingFile } from "./answers.js";
import { codeDefinitionsFile, codesFile } from "./codes.js";
import type { DataFile } from "./data-file.js";
import { FIELDWORK_FILES, panelIdsFile } from "./fieldwork.js";
import { PROFILE_FILES } from "./profiles.js";
import { questionsShownFile } from "./questions-shown.js";
import { repliesFile, setAsideFile } from "./replies.js";
import { modelRespondentsFile, participantsFile, scoresFile } from "./respondents.js";

/** `studies` adds the long files of any conjoints. They repeat other files' data, so replication packages lack them. */
export function dataFiles(
  { panelIds, dataFiles: own }: Pick<Export, "panelIds" | "dataFiles">,
  studies: Study[] = [],
): DataFile[] {
  if (own) return own;
  return [
    answersFile,
    participantsFile,
    scoresFile,
    ...(studies.some((study) => longConjoints(study).length > 0) ? PROFILE_FILES : []),
    missingFile,
    modelRespondentsFile,
    distributionsFile,
    repliesFile,
    setAsideFile,
    questionsShownFile,
    codesFile,
    codeDefinitionsFile,
    ...FIELDWORK_FILES,
    ...(panelIds ? [panelIdsFile] : []),
  ];
}

async function hasAnyRow(file: DataFile, datasets: Dataset[], db: Db): Promise<boolean> {
  for (const dataset of datasets) {
    // Without scores or models, this file would only repeat columns of the participants'.
    if (file.id === scoresFile.id && dataset.study.scores.length + dataset.setups.length === 0) continue;
    for await (const page of file.pages(dataset, db)) if (hasRows(page)) return true;
  }
  return false;
}

/** The data files that have something to hold. Only these are written, and described in the codebook. */
export async function filledFiles(job: Export, db: Db): Promise<DataFile[]> {
  const datasets = job.versions.map(({ dataset }) => dataset);
  const filled: DataFile[] = [];
  for (const file of dataFiles(
    job,
    datasets.map(({ study }) => study),
  ))
    if (await hasAnyRow(file, datasets, db)) filled.push(file);
  return filled;
}

/** A workbook is built in memory, at several hundred bytes for each cell. */
const MAX_SHEET_CELLS = 400_000;

/** The data files that have one row for each respondent. One that is too large for a workbook says so, and has no rows. */
export async function respondentTables(dataset: Dataset, db: Db, job: Export): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of dataFiles(job).filter((one) => one === participantsFile || one === scoresFile)) {
    const table: Table = { id: file.id, title: file.title, columns: file.columns(dataset), rows: [], notes: [] };
    const rows: Row[] = [];
    const isTooLarge = () => rows.length * table.columns.length > MAX_SHEET_CELLS;
    for await (const page of file.pages(dataset, db)) {
      for (const row of page.rows) rows.push({ ...row, ...page.shared });
      if (isTooLarge()) break;
    }
    if (rows.length > 0)
      tables.push(
        isTooLarge() ? { ...table, notes: [`Too large for a sheet: see ${file.id}.csv.`] } : { ...table, rows },
      );
  }
  return tables;
}
