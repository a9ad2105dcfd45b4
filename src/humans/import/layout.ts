import { counted } from "../../study/counted.js";
import { groupBy } from "../../study/group-by.js";
import { UserError } from "../../study/user-error.js";
import { isFilled, OPENING_ROWS, type Sheet, type SheetRow } from "../../tables/sheet.js";
import { folded, listed, quoted, wordsOf } from "./wording.js";

export type Platform = "plain" | "Qualtrics" | "LimeSurvey" | "Google Forms";

export interface Column {
  index: number;
  heading: string;
  /** What a map calls it: the heading, with " (2)" after the second of several alike. */
  name: string;
  /** The question's text where the file has a row of those, else the heading. */
  question: string;
  /** Holds an address, a name, a location or a panel's id. */
  personal: boolean;
}

/** A sheet with its headings told from its responses. */
export interface Layout extends Sheet {
  platform: Platform;
  headingRows: number;
  columns: Column[];
  /** The columns that a name, a heading or a question's text stands for. */
  find(name: string): Column[];
}

const PERSONAL =
  /^(ip|ipaddr(ess)?|(recipient|first|last|full|user|sur)*name|(recipient)?email(address)?|phone(number)?|external(data)?reference|location(latitude|longitude|accuracy)?|latitude|longitude|token|accesscode|refurl|referrerurl|prolific(p?id)?|pid|(mturk|worker|assignment|hit|session|submission|panel|sona)id)$/;
const PLATFORM_HEADINGS = ["id", "condition", "response id", "responseid", "v1", "v2", "startdate", "enddate"];

const compact = (heading: string) => wordsOf(heading).replaceAll(" ", "");

/** Chooses the sheet and finds its headings. `expected` holds the headings that the study and the map lead one to expect. */
export function findLayout(file: string, sheets: Sheet[], expected: string[], wanted?: string): Layout {
  const known = new Set([...expected, ...PLATFORM_HEADINGS].map(wordsOf));
  const headingsIn = ({ rows }: Sheet) =>
    rows.slice(0, OPENING_ROWS).findIndex(({ cells }) => cells.filter((cell) => known.has(wordsOf(cell))).length > 1);

  const recognised = sheets.filter((sheet) => headingsIn(sheet) >= 0);
  const named = sheets.filter(({ name }) => name !== null && folded(name) === folded(wanted ?? "participants"));
  const workbook = sheets.some(({ name }) => name !== null);
  const choices = named.length > 0 || (wanted && workbook) ? named : recognised.length > 0 ? recognised : sheets;
  const [sheet] = choices;
  if (!sheet || choices.length > 1) {
    const names = listed((sheet ? choices : sheets).map(({ name }) => quoted(name ?? "")));
    const cause = sheet ? "several sheets could hold the answers" : `no sheet is called "${wanted}". These hold data`;
    throw new UserError(`${file}: ${cause}: ${names}. Name one with "sheet:" in a map.`);
  }

  // Rows above the headings, such as a title, are narrower than the table.
  const widths = sheet.rows.slice(0, OPENING_ROWS).map(({ cells }) => cells.filter(isFilled).length);
  const widest = Math.max(...widths);
  const found = headingsIn(sheet);
  const layout = layoutOf(sheet, sheet.rows.slice(found >= 0 ? found : widths.findIndex((n) => n > widest / 2)));
  if (layout.rows.length === 0) throw new UserError(`${file}: there are headings, but no rows below them.`);
  checkWidths(file, layout);
  return layout;
}

function layoutOf(sheet: Sheet, rows: SheetRow[]): Layout {
  const [first = [], second = [], third = []] = rows.slice(0, 3).map(({ cells }) => cells);
  // The oldest Qualtrics files head their own columns V1 to V10, and name them in the second row.
  const legacy = first[0]?.trim() === "V1" && compact(second[0] ?? "") === "responseid";
  const headings = first.map((cell, index) => (legacy && /^V\d+$/.test(cell) ? (second[index] ?? "") : cell).trim());
  const platform = [second, third].some(holdsImportIds) ? "Qualtrics" : platformOf(headings.map(compact));

  const hasQuestions =
    platform === "Qualtrics" && !holdsImportIds(second) && (holdsImportIds(third) || !isResponse(headings, second));
  const headingRows = 1 + Number(hasQuestions) + Number(holdsImportIds(hasQuestions ? third : second));

  const alike = groupBy(headings.keys(), (index) => folded(headings[index] ?? ""));
  const columns: Column[] = [];
  for (const indexes of alike.values()) {
    indexes.forEach((index, place) => {
      const heading = headings[index] ?? "";
      const name = indexes.length > 1 || heading === "" ? `${heading} (${place + 1})`.trim() : heading;
      const question = (hasQuestions && second[index]) || heading;
      columns[index] = { index, heading, name, question, personal: PERSONAL.test(compact(heading)) };
    });
  }
  const lookups = [
    { key: (text: string) => text, columns: groupBy(columns, ({ heading }) => heading) },
    { key: folded, columns: groupBy(columns, ({ name }) => folded(name)) },
    { key: wordsOf, columns: groupBy(columns, ({ heading }) => wordsOf(heading)) },
    { key: folded, columns: groupBy(columns, ({ question }) => folded(question)) },
  ];
  // Files that were pasted together repeat their headings.
  const above = rows.slice(0, headingRows);
  const repeats = ({ cells }: SheetRow) => above.some((row) => row.cells.every((cell, index) => cell === cells[index]));
  return {
    ...sheet,
    rows: rows.slice(headingRows).filter((row) => !repeats(row)),
    platform,
    headingRows,
    columns,
    find: (name) => lookups.map((lookup) => lookup.columns.get(lookup.key(name))).find(Boolean) ?? [],
  };
}

function platformOf(headings: string[]): Platform {
  const has = (...names: string[]) => names.some((name) => headings.includes(name));
  if (has("submitdate", "datesubmitted")) return "LimeSurvey";
  if (has("responseid", "startdate") && has("finished", "responseset", "distributionchannel")) return "Qualtrics";
  if (has("responseid") && has("startdate", "recordeddate")) return "Qualtrics";
  return headings[0] === "timestamp" && !has("id") ? "Google Forms" : "plain";
}

function holdsImportIds(cells: string[]): boolean {
  return cells.some((cell) => /^\s*\{\s*["']ImportId["']/.test(cell));
}

/** Researchers delete heading rows, and the labels are translated, so the second row is judged by what it holds. */
function isResponse(headings: string[], cells: string[]): boolean {
  const own = ["responseid", "startdate", "enddate", "finished", "status", "progress"];
  return headings.some(
    (heading, index) => own.includes(compact(heading)) && /\d|^R_|^(true|false)$/i.test(cells[index] ?? ""),
  );
}

/** A stray or lost delimiter moves every later answer to its neighbour's item. */
function checkWidths(file: string, { columns, rows, delimiter }: Layout): void {
  if (delimiter === null) return;
  const needed = columns.findLastIndex(({ heading }) => heading !== "") + 1;
  const uneven = rows.filter(({ cells }) => cells.length < needed || cells.slice(columns.length).some(isFilled));
  const [row] = uneven;
  if (!row) return;
  const cause =
    row.cells.length < needed
      ? "It may be cut short, or be a note to delete. A skipped answer needs an empty cell"
      : "A cell that holds the delimiter must be in quotes";
  throw new UserError(
    `${file}: row ${row.number} has ${counted(row.cells.length, "cell")} under ${counted(needed, "heading")} (${counted(uneven.length, "uneven row")}). ${cause}.`,
  );
}
