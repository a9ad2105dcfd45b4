import { groupBy } from "../../../base/group-by.js";
import { completeAnswer, encodeAnswer } from "../../../instrument/answer.js";
import { ENGLISH_INTERFACE } from "../../../instrument/interface-text.js";
import { type Item, nonAnswerId, typeOf, variablesOf } from "../../../instrument/item.js";
import type { Answer, ItemOption } from "../../../instrument/items/item-type.js";
import { specifiedId } from "../../../instrument/items/options.js";
import { isFilled, type SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { holdsValue } from "../layout.js";
import { excerpt } from "../map/wording.js";
import type { ImportPlan, PlannedField } from "../plan.js";
import type { CellReading } from "./cell-reader.js";

/** An imported column, with each distinct cell's parsed value and count. */
export type ReadColumn = PlannedField["sources"][number] & {
  field: PlannedField;
  cells: Map<string, { reading: CellReading; count: number }>;
};

function readingOf({ column, read, cells }: ReadColumn, row: SheetRow) {
  const cell = row.cells[column.index] ?? "";
  let known = cells.get(cell);
  if (!known && isFilled(cell)) {
    known = { reading: read(cell), count: 0 };
    cells.set(cell, known);
  }
  return known;
}

/** Whether the row has an answer in this column. An unreadable cell counts as one. */
export function isGiven(column: ReadColumn, row: SheetRow): boolean {
  const reading = readingOf(column, row)?.reading;
  return reading !== undefined && ("error" in reading || (reading.value !== null && !reading.implied));
}

/** Reads and counts one cell, and reports its errors. Null if the cell gives no usable value. */
export function takeCell(source: ReadColumn, row: SheetRow, condition: string | null, errors: ImportErrors) {
  const cell = readingOf(source, row);
  if (!cell) return null;
  const { column, conditions } = source;
  const { reading } = cell;
  cell.count++;
  if ("error" in reading) errors.inCell(row, column, reading.error);
  if ("error" in reading || reading.value === null) return null;
  if (!conditions || condition === null || conditions.includes(condition)) return reading;
  if (holdsValue(row, column) && !reading.implied)
    errors.inCell(row, column, `is not in a column of the row's condition, ${condition}`);
  return null;
}

interface ReadAnswer {
  answer: Answer;
  stored: string;
  /** The answer is invalid, but kept because the user asked for that (`keep: [irregular]`). */
  irregular: boolean;
}

type AnswerReader = (row: SheetRow, condition: string | null) => ReadAnswer | null;

/**
 * Sorts an item's columns into copies of the question: the first of each of the map's lists, the second, and so on. A
 * column from a shorter list, as for an option that only one copy has, joins the copy with the likest name.
 */
function copiesIn(columns: ReadColumn[]) {
  const most = Math.max(...columns.map(({ listed }) => listed?.of ?? 1));
  const full = columns.flatMap(({ listed }) => (listed?.of === most ? listed : []));
  const placeOf = ({ listed, column }: ReadColumn) => {
    if (listed?.of === most) return listed.place;
    const name = listed?.name ?? column.importId ?? column.name;
    const shared = full.map((other) => `${name}\n`.split("").findIndex((letter, at) => letter !== other.name[at]));
    return full[shared.indexOf(Math.max(...shared))]?.place;
  };
  return groupBy(columns, placeOf).values();
}

/** Reads an item from all its columns. Each copy of the question is read by itself, so their ticks are never mixed. */
export function itemReader(item: Item, columns: ReadColumn[], plan: ImportPlan, errors: ImportErrors): AnswerReader {
  const copies = [...copiesIn(columns)].map((own) => ({
    name: excerpt(own[0].column.name),
    answerIn: copyReader(item, own, plan, errors),
  }));
  return (row, condition) => {
    let first: { name: string; given: ReadAnswer } | undefined;
    for (const { name, answerIn } of copies) {
      const given = answerIn(row, condition);
      if (given && first && given.stored !== first.given.stored)
        errors.inRow(row.number, `columns ${first.name} and ${name} give different answers to ${item.id}`);
      if (given) first ??= { name, given };
    }
    return first?.given ?? null;
  };
}

function copyReader(item: Item, columns: ReadColumn[], { map }: ImportPlan, errors: ImportErrors): AnswerReader {
  const inFile = new Set(columns.flatMap(({ field }) => field.joins?.map(({ id }) => id) ?? field.id));
  // If the file has no column for a checkbox, its state is unknown and must not be stored as unticked.
  const notInFile = variablesOf(item).filter(({ id, role }) => role === "answer" && !inFile.has(id));
  // If the file has no column for the text box beside "Other", that text cannot be required.
  const withoutBox = (option: ItemOption) =>
    inFile.has(specifiedId(item, option)) ? option : { ...option, textRequired: false };
  const asInFile = "options" in item ? { ...item, options: item.options.map(withoutBox) } : item;
  const keepsIrregular = map.keep?.includes("irregular");

  function complete(given: Answer): ReadAnswer | string {
    const result = completeAnswer(asInFile, given);
    if ("objection" in result && (!keepsIrregular || nonAnswerId(item) in given)) {
      const { message, values = {} } = result.objection;
      const rule = ENGLISH_INTERFACE[message].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
      const advice = nonAnswerId(item) in given ? "" : '. "keep: [irregular]" in a map takes such answers as they are';
      return `the answer to ${item.id} breaks its rule ("${rule}")${advice}`;
    }
    const answer = "answer" in result ? result.answer : { ...typeOf(item).implied?.(item), ...given };
    for (const { id } of notInFile) delete answer[id];
    return { answer, stored: encodeAnswer(item, answer), irregular: "objection" in result };
  }

  // A cache: most answers come from a single cell, and the same cells recur.
  const ofOneCell = new Map<CellReading, ReturnType<typeof complete>>();
  return (row, condition) => {
    const readings = [];
    for (const column of columns) {
      const reading = takeCell(column, row, condition, errors);
      if (reading) readings.push(reading);
    }
    const [first] = readings;
    if (!first || readings.every(({ implied }) => implied)) return null;
    // Survey tools fill the boxes of an allocation that was skipped with zeros.
    if (item.type === "allocation" && readings.every(({ value }) => Number(value) === 0)) return null;
    let result = readings.length === 1 ? ofOneCell.get(first) : undefined;
    if (!result) {
      const values = readings.flatMap(({ values }) => values);
      const given = Object.fromEntries(values);
      const [clash] = values.find(([id, value]) => given[id] !== value) ?? [];
      const stated = Object.fromEntries(readings.flatMap(({ values, implied }) => (implied ? [] : values)));
      result = clash ? `two columns give different values for ${clash}` : complete(stated);
      if (readings.length === 1) ofOneCell.set(first, result);
    }
    if (typeof result !== "string") return result;
    errors.inRow(row.number, result);
    return null;
  };
}
