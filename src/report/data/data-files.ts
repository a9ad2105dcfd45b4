import type { Dataset } from "../../analysis/dataset.js";
import type { Row, Table } from "../../analysis/table.js";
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

/** A workbook is built in memory, at several hundred bytes for each cell. */
const MAX_SHEET_CELLS = 400_000;

/** The data files that have one row for each respondent. One that is too large for a workbook says so, and has no rows. */
export async function respondentTables(dataset: Dataset, db: Db): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of [participantsFile, scoresFile]) {
    const table: Table = { id: file.id, title: file.title, columns: file.columns(dataset), rows: [], notes: [] };
    const rows: Row[] = [];
    const isTooLarge = () => rows.length * table.columns.length > MAX_SHEET_CELLS;
    for await (const page of file.pages(dataset, db)) {
      for (const row of page.rows) rows.push({ ...row, ...page.shared });
      if (isTooLarge()) break;
    }
    tables.push(
      isTooLarge() ? { ...table, notes: [`Too large for a sheet: see ${file.id}.csv.`] } : { ...table, rows },
    );
  }
  return tables;
}
