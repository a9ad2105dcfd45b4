// Reads the heading rows of a Qualtrics export: export tags, then perhaps question texts, then perhaps import ids.
import { z } from "zod";
import { meansNoValue, OPENING_ROWS, type SheetRow } from "./sheet.js";

/** What the columns V1 to V10 of a legacy Qualtrics export hold. */
export const LEGACY_HEADINGS = new Map(
  "ResponseID ResponseSet Name ExternalDataReference EmailAddress IPAddress Status StartDate EndDate Finished"
    .split(" ")
    .map((name, index) => [`V${index + 1}`, name]),
);

/** A table's headings. The oldest exports call their metadata V1 to V10, and give the real names in the second row. */
export function namesIn(table: SheetRow[]): string[] {
  const [first = [], second = []] = table.slice(0, 2).map(({ cells }) => cells.map((cell) => cell.trim()));
  const isLegacy = first.some(
    (cell, index) => LEGACY_HEADINGS.has(cell) && LEGACY_HEADINGS.get(cell) === second[index],
  );
  return first.map((cell, index) => (isLegacy && /^V\d+$/.test(cell) ? (second[index] ?? "") : cell));
}

export interface HeadingRows {
  height: number;
  questions: string[];
  /** Each column's import id, followed by the choice's number if it is one choice's column. */
  importIds: (string | null)[];
  /** The second row only looks like question texts, and could be a response. */
  isGuessed: boolean;
}

export function headingRowsOf(headings: string[], table: SheetRow[]): HeadingRows {
  const [first = [], second = [], third = []] = table.slice(0, 3).map(({ cells }) => cells);
  const mayHaveQuestions = ![first, second].some(holdsImportIds);
  const secondRow = mayHaveQuestions && (holdsImportIds(third) ? "questions" : kindOfSecondRow(headings, table));
  const hasQuestions = secondRow === "questions" || secondRow === "likely questions";
  const height = 1 + Number(hasQuestions) + Number(holdsImportIds(hasQuestions ? third : second));
  return {
    height,
    questions: hasQuestions ? second : [],
    importIds: table[height - 1]?.cells.map(importIdIn) ?? [],
    isGuessed: secondRow === "likely questions",
  };
}

const compact = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const importIdCell = z.object({ ImportId: z.string(), choiceId: z.coerce.string().optional() });

/** Exports of 2016 write the cell with single quotes. */
function importIdIn(cell: string): string | null {
  try {
    const { ImportId, choiceId } = importIdCell.parse(
      JSON.parse(cell.includes('"') ? cell : cell.replaceAll("'", '"')),
    );
    return choiceId === undefined ? ImportId : `${ImportId}_${choiceId}`;
  } catch {
    return null;
  }
}

export function holdsImportIds(cells: string[]): boolean {
  return cells.some((cell) => /^\s*\{\s*["']ImportId["']/.test(cell));
}

/** Tells a response from Qualtrics's row of question texts by its values, since headings may be deleted or translated. */
function kindOfSecondRow(headings: string[], rows: SheetRow[]) {
  const metadata = ["responseid", "startdate", "enddate", "finished", "status", "progress"];
  const cells = headings.flatMap((heading, index) => {
    const cell = rows[1]?.cells[index]?.trim() ?? "";
    const recurs = rows.slice(2, OPENING_ROWS).some(({ cells }) => cells[index]?.trim() === cell);
    const isMetadata = metadata.includes(compact(heading));
    return cell === "" || meansNoValue(cell) ? [] : { heading, cell, recurs, isMetadata };
  });
  const ofMetadata = cells.filter(({ isMetadata }) => isMetadata);
  if (ofMetadata.some(({ cell }) => /\d|^R_|^(true|false)$/i.test(cell))) return "response";
  if (ofMetadata.some(({ cell, heading }) => [compact(heading), "responsetype"].includes(compact(cell))))
    return "questions";
  const hasAnswers = cells.some(({ cell, recurs }) => recurs || /^[-+\d.,]+$/.test(cell));
  const isTranslated = ofMetadata.length > 1 && ofMetadata.every(({ recurs }) => !recurs);
  return isTranslated || (!hasAnswers && cells.length > headings.length / 2) ? "likely questions" : "response";
}
