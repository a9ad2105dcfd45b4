import { groupBy } from "../../base/group-by.js";
import type { Path, Problem } from "../../base/problem.js";
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { headingRowsOf, holdsImportIds, LEGACY_HEADINGS, namesIn } from "../../tables/qualtrics-headings.js";
import {
  findTable,
  isFilled,
  meansNoValue,
  OPENING_ROWS,
  rowsBelow,
  type Sheet,
  type SheetRow,
} from "../../tables/sheet.js";
import type { ImportMap } from "./map/map-file.js";
import { bareWords, excerpt, folded, listed } from "./map/wording.js";

export type Platform = "plain" | "Qualtrics" | "LimeSurvey" | "Google Forms" | "SurveyMonkey" | "REDCap";

export interface FileColumn {
  index: number;
  heading: string;
  /** A unique name: the heading, plus " (1)", " (2)" if the heading repeats. */
  name: string;
  question: string;
  /** Qualtrics's ImportId for the column, followed by the choice's number if it is one choice's column. */
  importId: string | null;
  /** The column identifies people: an address, a name, a location or a panel ID. */
  personal: boolean;
  /** Set if the column holds timings or display orders, though its heading may repeat a question's text. */
  records: "time" | "order" | null;
  /** For a column that holds one task's part of a long file's column: that column. */
  madeFrom?: FileColumn;
}

/** A sheet whose heading rows have been parsed into `columns`. Its `rows` are the responses only. */
export interface FileLayout extends Sheet {
  platform: Platform;
  totals: number;
  /** Set for a long file, whose `rows` were folded into one for each respondent: how many it had. */
  longRows?: number;
  columns: FileColumn[];
  /** The columns whose heading does not settle their import id, under each id that they might have. */
  unsure?: Map<string, { column: FileColumn; ids: string[] }>;
  /** What was assumed about the file, for the import's report. */
  notes: string[];
  /** The columns that match a name, a heading or a question's text. */
  find(name: string): FileColumn[];
  /** Like `find`, but skips timing and display-order columns unless their heading is exactly `id`. */
  named(id: string): FileColumn[];
}

/** Finds a file's columns while an import is planned, and collects what is wrong. */
export interface ColumnFinder {
  /** The one column with this name. If there is none or several, it adds a problem at the map's `path`. */
  bind(name: string, path: Path): FileColumn | undefined;
  /** Like `bind`, but the column may be absent if the map is a converted survey's, which lists every possible one. */
  bindListed(name: string, path: Path): FileColumn | undefined;
  /** A metadata column, such as "status", by the first name that matches. Answer and ignored columns never match. */
  metadata(...names: string[]): FileColumn | undefined;
  problems: Problem[];
}

export function holdsValue(row: SheetRow, column: FileColumn): boolean {
  const cell = row.cells[column.index];
  return isFilled(cell) && !meansNoValue(cell);
}

const PERSONAL =
  /^(ip|ipaddr(ess)?|(recipient|first|last|full|user|sur)*name|(recipient)?email(address)?|phone(number)?|external(data)?reference|location(latitude|longitude|accuracy)?|latitude|longitude|token|accesscode|refurl|referrerurl|prolific(p?id)?|pid|(mturk|worker|assignment|hit|session|submission|panel|sona)id)$/;
/** The timing columns of LimeSurvey, Qualtrics and SoSci Survey. */
const TIMING =
  /^(Question time:|Group time:|Total time$|interviewtime$|groupTime\d+$|Duration \(in seconds\)$|TIME(\d{3}|_SUM)$)|[_ -](First Click|Last Click|Page Submit|Click Count)$/;
const DISPLAY_ORDER = /_DO(_|$)|^DO-| - Display Order\b/;
const PLATFORM_HEADINGS = [
  "id",
  "condition",
  "response id",
  "responseid",
  "v1",
  "v2",
  "startdate",
  "enddate",
  "respondent id",
  "collector id",
];

/** A heading without its case, spaces and punctuation. */
export const compact = (heading: string) => bareWords(heading).replaceAll(" ", "");

/** Chooses the sheet and finds its heading rows, by looking for the `expected` column names. */
export function findLayout(file: string, sheets: Sheet[], expected: string[], map: ImportMap = {}): FileLayout {
  const wanted = map.sheet;
  const known = new Set([...expected, ...PLATFORM_HEADINGS].map(compact));
  const isHeadings = (cells: string[]) => cells.filter((cell) => known.has(compact(cell))).length > 1;

  const recognised = sheets.filter(({ rows }) => rows.slice(0, OPENING_ROWS).some(({ cells }) => isHeadings(cells)));
  const named = sheets.filter(({ name }) => name !== null && folded(name) === folded(wanted ?? "participants"));
  const workbook = sheets.some(({ name }) => name !== null);
  const choices = named.length > 0 || (wanted && workbook) ? named : recognised.length > 0 ? recognised : sheets;
  const [sheet] = choices;
  if (!sheet || choices.length > 1) {
    const names = listed((sheet ? choices : sheets).map(({ name }) => excerpt(name ?? "")));
    const cause = sheet ? "several sheets could hold the answers" : `no sheet is called "${wanted}". These hold data`;
    throw new UserError(`${file}: ${cause}: ${names}. Name one with "sheet:" in a map.`);
  }

  const { table, totals } = findTable(sheet.rows, isHeadings);
  const layout = {
    ...layoutOf(sheet, table, map.importIds ? new Set(expected.map(compact)) : undefined),
    totals: totals.length,
  };
  if (layout.rows.length === 0) throw new UserError(`${file}: there are headings, but no rows below them.`);
  checkWidths(file, layout);
  return layout;
}

/** `expected` is set if the map is a converted Qualtrics survey's: the headings that its columns may have. */
function layoutOf(sheet: Sheet, rows: SheetRow[], expected: Set<string> | undefined): Omit<FileLayout, "totals"> {
  const [second = [], third = []] = rows.slice(1, 3).map(({ cells }) => cells);
  const usualName = (cell: string) => (expected && !expected.has(compact(cell)) && LEGACY_HEADINGS.get(cell)) || cell;
  const headings = namesIn(rows).map(usualName);
  const platform = expected || [second, third].some(holdsImportIds) ? "Qualtrics" : platformOf(headings.map(compact));

  const qualtrics = platform === "Qualtrics" ? headingRowsOf(headings, rows) : undefined;
  // SurveyMonkey lists a grid question's statements in a second heading row, which has no respondent id.
  const hasStatements = platform === "SurveyMonkey" && !isFilled(second[headings.map(compact).indexOf("respondentid")]);
  const questions = qualtrics?.questions ?? (hasStatements ? withStatements(headings, second) : []);
  const headingRows = qualtrics?.height ?? 1 + Number(hasStatements);

  const byHeading = groupBy(headings.keys(), (index) => folded(headings[index] ?? ""));
  const columns: FileColumn[] = [];
  for (const indexes of byHeading.values()) {
    indexes.forEach((index, place) => {
      const heading = headings[index] ?? "";
      const name = indexes.length > 1 || heading === "" ? `${heading} (${place + 1})`.trim() : heading;
      const question = questions[index] || heading;
      const says = (pattern: RegExp) => pattern.test(heading) || pattern.test(question);
      const records = says(TIMING) ? "time" : says(DISPLAY_ORDER) ? "order" : null;
      const importId = qualtrics?.importIds[index] ?? null;
      const personal = PERSONAL.test(compact(heading));
      columns[index] = { index, heading, name, question, importId, personal, records };
    });
  }
  const lookups = [
    { key: (text: string) => text, columns: groupBy(columns, ({ heading }) => heading) },
    { key: folded, columns: groupBy(columns, ({ name }) => folded(name)) },
    { key: bareWords, columns: groupBy(columns, ({ heading }) => bareWords(heading)) },
    { key: folded, columns: groupBy(columns, ({ question }) => folded(question)) },
  ];
  const find = (name: string) => lookups.map((lookup) => lookup.columns.get(lookup.key(name))).find(Boolean) ?? [];
  return {
    ...sheet,
    rows: rowsBelow(rows, headingRows),
    platform,
    notes: qualtrics?.isGuessed ? [`Row ${rows[1]?.number} was taken for the questions' texts, not for a person.`] : [],
    columns,
    find,
    named: (id) => find(id).filter(({ records, heading }) => records === null || heading === id),
  };
}

/** Labels SurveyMonkey's columns "question - statement". Only a question's first column carries its heading. */
function withStatements(headings: string[], statements: string[]) {
  let question = "";
  return headings.map((heading, index) => {
    question = heading || question;
    const statement = statements[index]?.trim() ?? "";
    return /^((Open-Ended )?Response)?$/.test(statement) ? heading : `${question} - ${statement}`;
  });
}

function platformOf(headings: string[]): Platform {
  const has = (...names: string[]) => names.some((name) => headings.includes(name));
  if (has("submitdate", "datesubmitted")) return "LimeSurvey";
  if (has("respondentid") && has("collectorid")) return "SurveyMonkey";
  const endsForms = headings.some((heading) => heading.endsWith("complete"));
  if (endsForms && (has("recordid") || headings.some((heading) => heading.startsWith("redcap")))) return "REDCap";
  if (has("responseid", "startdate") && has("finished", "responseset", "distributionchannel")) return "Qualtrics";
  if (has("responseid") && has("startdate", "recordeddate")) return "Qualtrics";
  return headings[0] === "timestamp" && !has("id") ? "Google Forms" : "plain";
}

/** Refuses rows with too few or too many cells: a stray delimiter would shift later answers to the wrong items. */
function checkWidths(file: string, { columns, rows, delimiter }: FileLayout) {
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
