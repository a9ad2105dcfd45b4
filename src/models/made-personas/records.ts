/** Reads a file of real people's records, such as a census extract, into the traits and weights to draw from. */
import { remedy } from "../../base/remedy.js";
import { sharing } from "../../base/sharing.js";
import { UserError } from "../../base/user-error.js";
import { shortList } from "../../base/words/short-list.js";
import { type DecimalMark, readNumber } from "../../base/written-number.js";
import { allowedValue, categoriesOf, isNumeric, type Variable } from "../../instrument/variable.js";
import { editionsOf } from "../../study/languages/editions.js";
import { optionNamed } from "../../study/persona-traits.js";
import { populationOf } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { readSheets } from "../../tables/read-sheets.js";
import { findTable, type InputFile, isFilled, meansNoValue, rowsBelow, type SheetRow } from "../../tables/sheet.js";
import { isRecordKeeping, weightColumn } from "../persona-columns.js";
import { languageColumn, languageFinder } from "../persona-languages.js";
import { cellFor, eligibleRange, isAdmitted, printedColumns } from "./traits.js";

export interface RecordChoices {
  file: InputFile;
  /** The column of weights, or `none` if all records count the same. By default `weight`, or another usual name. */
  weight?: string;
  /** The traits to take. By default the study's demographic items, and what `models.persona` prints. */
  columns?: string[];
}

export interface WeightedRecord {
  /** As they go into a personas file, one for each of the columns. */
  cells: string[];
  weight: number;
}

const folded = (text: string) => text.normalize("NFC").trim().toLowerCase();
const quoted = (cell: string) => `“${cell.length > 60 ? `${cell.slice(0, 60)}…` : cell}”`;

/** What is wrong with a cell, as the rest of a sentence that begins with it. */
class Fault {
  constructor(readonly cause: string) {}
}
/** Marks a value with which a person could not take part, such as a child's age in a study of adults. */
const INELIGIBLE = Symbol("ineligible");
type Reading = string | Fault | typeof INELIGIBLE;

export async function readRecords(study: Study, { file, ...choices }: RecordChoices) {
  const { header, rows, delimiter } = await tableIn(study, file, choices);
  const error = (row: SheetRow, cause: string) => new UserError(`${file.name}: row ${row.number}: ${cause}.`);
  const names = header.cells.map((name) => name.normalize("NFC").trim());
  const placeOf = (name: string, why: string) => {
    const [place, again] = names.flatMap((one, index) => (folded(one) === folded(name) ? index : []));
    if (again !== undefined) throw error(header, `two columns are named ${name}`);
    if (place !== undefined) return place;
    throw error(header, `there is no column ${name}${why}. The columns are ${shortList(names.filter(Boolean))}`);
  };
  const cellsAt = (place: number) => rows.map(({ cells }) => cells[place] ?? "");

  const weightName = choices.weight ?? weightColumn(study, names);
  if (weightName === undefined)
    throw error(
      header,
      `no column holds sampling weights under a usual name, such as weight. Name the column in ${remedy("weightColumn")}, or write none there if all records count the same`,
    );
  const weightPlace = folded(weightName) === "none" ? null : placeOf(weightName, " for the weights");
  const weight = weightPlace === null ? null : (names[weightPlace] as string);

  const printed = printedColumns(study).map(folded);
  const traits = traitNames(study, names, choices.columns).map((name) => {
    const isPrinted = printed.includes(folded(name));
    const place = placeOf(name, isPrinted ? ", which the study's persona text prints" : "");
    if (place === weightPlace || ["id", "system"].includes(folded(name)) || isRecordKeeping(study, name))
      throw error(header, `${name} is not a trait. Drawn personas get ids of their own, and no weight`);
    const variable = study.demographicVariables.find(({ id }) => folded(id) === folded(name));
    const isLanguage = languageColumn(study, [name]) !== undefined;
    const read = variable
      ? answerReader(study, variable, () => numberReader(cellsAt(place), delimiter))
      : isLanguage
        ? languageReader(study)
        : (cell: string) => cell;
    const column = variable?.id ?? (isLanguage ? "language" : (names[place] as string));
    return { column, place, isPrinted, read: sharing((cell: string): Reading => read(cell.normalize("NFC").trim())) };
  });
  if (traits.length === 0)
    throw error(
      header,
      `no column is named like one of the study's demographic items (${shortList(study.demographicVariables.map(({ id }) => id)) || "it has none"}). Rename the columns, or choose traits in ${remedy("traitColumns")}`,
    );

  const readWeight = weightPlace === null ? null : numberReader(cellsAt(weightPlace), delimiter);
  const width = names.findLastIndex(Boolean) + 1;
  const records: WeightedRecord[] = [];
  let ineligible = 0;
  for (const row of rows) {
    // Cells that slid sideways would be read under the wrong heading.
    if (row.cells.slice(width).some(isFilled) || (delimiter !== null && row.cells.length < width))
      throw error(row, `this row has ${row.cells.length} cells, and the row of column names has ${width}`);
    const refuse = (place: number, cause: string) => {
      const cell = row.cells[place]?.trim();
      return new UserError(
        `${file.name}: row ${row.number}, column ${names[place]}: ${cell ? quoted(cell) : "the empty cell"} ${cause}.`,
      );
    };
    let size = 1;
    if (readWeight && weightPlace !== null) {
      const read = readWeight(row.cells[weightPlace] ?? "");
      if (read instanceof Fault) throw refuse(weightPlace, read.cause);
      if (read === null || read < 0) throw refuse(weightPlace, "is not a sampling weight, a number from 0 up");
      size = read;
    }
    if (size === 0) continue;
    // Surveys often give those outside their scope a code of its own in every column, so these are passed over first.
    const readings = traits.map(({ place, read }) => read(row.cells[place] ?? ""));
    if (readings.includes(INELIGIBLE)) {
      ineligible++;
      continue;
    }
    const cells = traits.map(({ place, isPrinted }, index) => {
      const reading = readings[index];
      if (reading instanceof Fault) throw refuse(place, reading.cause);
      if (reading === "" && isPrinted)
        throw refuse(place, "gives no value, but the study's persona text prints one. Fill it in, or remove such rows");
      return reading as string;
    });
    if (!cells.some(Boolean)) throw error(row, "this record has none of the traits. Remove such rows");
    records.push({ cells, weight: size });
  }
  if (records.length === 0)
    throw new UserError(`${file.name}: no record has a weight above 0 and could take part in the study.`);
  return { columns: traits.map(({ column }) => column), records, ineligible, weight };
}

async function tableIn(study: Study, file: InputFile, { weight, columns = [] }: Omit<RecordChoices, "file">) {
  const [sheet, other] = await readSheets(file, { trim: true });
  if (other) throw new UserError(`${file.name}: several sheets hold data. Save the one with the records by itself.`);
  const expected = [...study.demographicVariables.map(({ id }) => id), ...printedColumns(study), ...columns];
  const known = new Set([...expected, weight ?? "weight"].map(folded));
  const { table } = findTable(sheet?.rows ?? [], (cells) => cells.some((cell) => known.has(folded(cell))));
  const [header, rows] = [table[0], rowsBelow(table, 1)];
  if (!header || rows.length === 0)
    throw new UserError(`${file.name}: the file needs a row of column names, and then a row for each record.`);
  return { header, rows, delimiter: sheet?.delimiter ?? null };
}

/** No other column is taken unasked, since a stray one may hold a name or an address, which a provider would get. */
function traitNames(study: Study, names: string[], chosen?: string[]): string[] {
  const usual = [
    ...study.demographicVariables.map(({ id }) => id),
    ...(languageColumn(study, names) ? ["language"] : []),
  ];
  const present = usual.filter((id) => names.some((name) => folded(name) === folded(id)));
  const needed = populationOf(study)?.by === "language" ? ["language"] : [];
  const all = [...(chosen ?? present), ...printedColumns(study), ...needed];
  return all.filter((name, index) => all.findIndex((one) => folded(one) === folded(name)) === index);
}

/**
 * Reads the numbers of one column, or gives null for other text. Whether 1,250 is above a thousand is settled by the
 * column's other cells, since weights near 1 and weights in thousands are both usual.
 */
function numberReader(cells: string[], delimiter: string | null) {
  const marks = new Set<DecimalMark>();
  for (const cell of new Set(cells)) {
    const read = /[.,]/.test(cell) && readNumber(cell);
    if (read && read.kind === "number" && read.mark) marks.add(read.mark);
  }
  // Workbooks store numbers with a decimal point, and so does a program that puts commas between cells.
  const writesPoint = delimiter === null || delimiter === ",";
  return (cell: string): number | null | Fault => {
    const text = cell.trim();
    if (/^\d+$/.test(text)) return Number(text);
    // R and spreadsheets write very large and small numbers as 1e+05.
    if (/^-?\d+([.,]\d+)?e[+-]?\d\d?$/i.test(text)) return Number(text.replace(",", "."));
    const read = readNumber(text);
    if (read.kind !== "ambiguous") return read.kind === "number" ? Number(read.plain) : null;
    const [mark] = marks.size === 0 && writesPoint && text.includes(".") ? (["."] as const) : marks;
    if (mark && marks.size < 2) return Number(read.plainBy[mark]);
    const [point, comma] = [read.plainBy["."], read.plainBy[","]].map(Number);
    return new Fault(`may be ${point} or ${comma}. Save the file as .xlsx, or write the numbers without separators`);
  };
}

function answerReader(study: Study, variable: Variable, numbers: () => ReturnType<typeof numberReader>) {
  if (variable.measure === "text") return (cell: string) => cell;
  // An option may be named in any of the study's languages.
  const options = editionsOf(study).flatMap(({ demographicVariables }) =>
    demographicVariables
      .flatMap((one) => (one.id === variable.id ? categoriesOf(one) : []))
      .map(({ value, label }) => ({ id: String(value), label })),
  );
  const nonAnswers = study.demographics.find(({ id }) => id === variable.item)?.nonAnswers ?? [];
  const readNumeric = isNumeric(variable) ? numbers() : null;
  const eligible = eligibleRange(study, variable);

  return (cell: string): Reading => {
    const option = cell === "" ? undefined : optionNamed(options, cell);
    if (!option && (cell === "" || meansNoValue(cell) || optionNamed(nonAnswers, cell))) return "";
    const number = option ? null : (readNumeric?.(cell) ?? null);
    if (number instanceof Fault) return number;
    if (number !== null && (number < eligible.min || number > eligible.max)) return INELIGIBLE;
    const value = allowedValue(variable, option?.id ?? (number === null ? "" : String(number)));
    if (value === null) return new Fault(`${notAllowed(variable)}. Recode it, empty it, or remove such rows`);
    const written = cellFor(variable, value);
    return isAdmitted(study, [[variable.id, written]]) ? written : INELIGIBLE;
  };
}

function notAllowed(variable: Variable): string {
  if (variable.measure !== "number")
    return `is none of the options of ${variable.id} (${shortList(categoriesOf(variable).map(({ value }) => String(value)))}), nor one of their labels`;
  const { integer, min, max } = variable;
  return `is not a ${integer ? "whole " : ""}number${min === null ? "" : ` from ${min}`}${max === null ? "" : ` up to ${max}`}`;
}

function languageReader(study: Study) {
  const [find, tags] = [languageFinder(study), editionsOf(study).map(({ definition }) => definition.language)];
  return (cell: string): Reading => find(cell) ?? new Fault(`is none of the study's languages (${tags.join(", ")})`);
}
