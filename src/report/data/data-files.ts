import type { Dataset } from "../../analysis/dataset.js";
import type { Row, Table } from "../../analysis/table.js";
import type { Db } from "../../store/tables.js";
import type { Export } from "../format.js";
import { answersFile } from "./answers.js";
import { codeDefinitionsFile, codesFile } from "./codes.js";
import type { DataFile } from "./data-file.js";
import { FIELDWORK_FILES, panelIdsFile } from "./fieldwork.js";
import { repliesFile } from "./replies.js";
import { participantsFile, scoresFile } from "./respondents.js";

export function dataFiles({ panelIds }: Pick<Export, "panelIds">): DataFile[] {
  return [
    answersFile,
    participantsFile,
    scoresFile,
    repliesFile,
    codesFile,
    codeDefinitionsFile,
    ...FIELDWORK_FILES,
    ...(panelIds ? [panelIdsFile] : []),
  ];
}

/** The data files that have one row for each respondent, and so are small enough for a workbook. */
export async function respondentTables(dataset: Dataset, db: Db): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of [participantsFile, scoresFile]) {
    const rows: Row[] = [];
    for await (const row of file.rows(dataset, db)) rows.push(row);
    tables.push({ id: file.id, title: file.title, columns: file.columns(dataset), rows, notes: [] });
  }
  return tables;
}
