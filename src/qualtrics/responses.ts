// Reads the values of embedded data from a Qualtrics export. Where a script or a web service fills a field, the survey
// file does not hold them.
import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { headingRowsOf, namesIn } from "../tables/qualtrics-headings.js";
import { readSheets } from "../tables/read-sheets.js";
import { findTable, type InputFile, isFilled, OPENING_ROWS, rowsBelow } from "../tables/sheet.js";

export interface FieldValues {
  rows: number;
  /** By field, a cell for each response, "" if it is blank. A field that the file lacks has no entry. */
  columns: Map<string, string[]>;
}

const METADATA = /^(response ?id|start ?date|end ?date|recorded ?date|finished|status|progress|v[12])$/i;
/** Qualtrics's Status of previews, tests and spam, as a code or as a label. */
const NO_RESPONSE = /^(1|2|8|9|12|17|40)$|preview|test|spam/i;

/** Reads the `wanted` fields of an export's responses, without its previews, tests and spam. */
export async function readFieldValues(file: InputFile, wanted: string[]): Promise<FieldValues> {
  const known = new Set(wanted);
  const isHeadings = (cells: string[]) =>
    cells.filter((cell) => known.has(cell.trim()) || METADATA.test(cell.trim())).length > 1;
  const sheets = await readSheets(file);
  const sheet = sheets.find(({ rows }) => rows.slice(0, OPENING_ROWS).some(({ cells }) => isHeadings(cells)));
  const { table } = findTable((sheet ?? sheets[0])?.rows ?? [], isHeadings);
  const headings = namesIn(table);
  const { importIds, height } = headingRowsOf(headings, table);
  const rows = rowsBelow(table, height);
  const width = headings.findLastIndex(isFilled) + 1;
  const uneven = rows.find(({ cells }) => cells.length < width || cells.slice(headings.length).some(isFilled));
  if (uneven && (sheet ?? sheets[0])?.delimiter)
    throw new UserError(
      `${file.name}: row ${uneven.number} has ${counted(uneven.cells.length, "cell")} under ${counted(width, "heading")}. Export the file again.`,
    );

  const [status, channel] = [headings.indexOf("Status"), headings.indexOf("DistributionChannel")];
  const responses = rows.filter(
    ({ cells }) => !NO_RESPONSE.test(cells[status]?.trim() ?? "") && !/^(preview|test)$/i.test(cells[channel] ?? ""),
  );
  const byImportId = groupBy(headings.keys(), (index) => importIds[index]);
  const byHeading = groupBy(headings.keys(), (index) => headings[index]);
  const isQuestion = (index: number) => /^(\d+_)?QID/.test(importIds[index] ?? "");
  const columns = new Map<string, string[]>();
  for (const field of known) {
    // Qualtrics exports embedded data after the questions, one of which may have the same heading.
    const index = byImportId.get(field)?.at(-1) ?? byHeading.get(field)?.findLast((each) => !isQuestion(each));
    if (index === undefined) continue;
    const cells = responses.map(({ cells }) => cells[index]?.trim() ?? "");
    columns.set(field, cells);
  }
  return { rows: responses.length, columns };
}
