import { groupBy } from "../../../base/group-by.js";
import { entryOf } from "../../../base/record.js";
import { nonAnswerId } from "../../../instrument/item.js";
import { TICKED } from "../../../instrument/items/multiple.js";
import { allowedValue, type Measurement, typedValue, type Value } from "../../../instrument/variable.js";
import { withoutMarkdown } from "../../../study/prose.js";
import { meansNoValue } from "../../../tables/sheet.js";
import { formatOf, type ImportField, isOfOption } from "../fields.js";
import type { FileColumn, FileLayout } from "../layout.js";
import type { ImportMap } from "../map/map-file.js";
import { folded, listed } from "../map/wording.js";
import { numberReader } from "./number-cells.js";
import { listedOptions, NO_TICKS, piecesIn, TICKS, valuesOfListed } from "./option-cells.js";

/**
 * A parsed cell, or an error. `value` is null for no answer, and `values` are pairs of variable id and value. `implied`
 * marks a default, such as 0 for an unticked box, which does not prove that the item was answered.
 */
export type CellReading = { value: string | null; values: [string, Value][]; implied?: boolean } | { error: string };
export type CellReader = (cell: string) => CellReading;

const MISSING: CellReading = { value: null, values: [] };
/** Qualtrics writes this, in text columns too, for a question that was seen and left unanswered. */
const QUALTRICS_UNANSWERED = "-99";
/** Matches the apostrophe that Twinpanel's CSV export puts before text that a spreadsheet would run as a formula. */
const FORMULA_GUARD = /^'(?='*(\s*[=+\-@]|[\t\r]))/;
/** The most characters that a Qualtrics text box accepts. */
const LONGEST_TEXT = 20_000;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;

/** Normalises a code, so that `5`, `5.0` and ` 5` are the same. */
export function codeOf(cell: string): string {
  const text = folded(cell);
  return NUMBER.test(text) ? String(Number(text)) : text;
}

export const isNumeral = (cell: string) => NUMBER.test(folded(cell));

type Table = Record<string, string | null>;

/** What the map says that a column's cells mean. `own` is the key of its tables, if they are not its item's. */
export interface Coding {
  codes: Table | undefined;
  labels: Table | undefined;
  own: string | undefined;
}

/** The key in `codes` and `labels` for one of an item's listed columns. No id has a space, so it cannot be taken for one. */
export const keyOfListed = (id: string, column: string) => `${id} in ${column}`;

export function codingOf(field: ImportField, map: ImportMap, column?: string): Coding {
  const format = formatOf(field);
  const key = column && keyOfListed(field.id, column);
  const [codes, labels] = [map.codes, map.labels].map((all) => (key ? entryOf(all, key) : undefined));
  const ofScale = format.measure === "rating" ? entryOf(map.codes, format.scale.id) : undefined;
  return {
    codes: codes ?? entryOf(map.codes, field.id) ?? ofScale,
    labels: labels ?? entryOf(map.labels, field.id),
    own: codes || labels ? key : undefined,
  };
}

export function missingCodes(layout: FileLayout, map: ImportMap) {
  return new Set((map.missing ?? (layout.platform === "Qualtrics" ? [QUALTRICS_UNANSWERED] : [])).map(codeOf));
}

export function unguarded(cell: string, { platform, delimiter }: FileLayout): string {
  return platform === "plain" && delimiter !== null ? cell.replace(FORMULA_GUARD, "") : cell;
}

export function cellReader(
  field: ImportField,
  layout: FileLayout,
  map: ImportMap,
  columns: FileColumn[] = [],
  coding = codingOf(field, map),
): CellReader {
  const format = formatOf(field);
  if (isOfOption(field) && format.measure === "category" && !coding.codes) return tickReader(field, layout, map);
  const { meaningsOf, names } = meaningFinder(field, layout, map, columns, coding);
  const longest = Math.max(1, ...names.map(piecesIn));
  const { id, item, joins, nonAnswers } = field;

  function readingOf(value: string | null): CellReading {
    if (value === null) return MISSING;
    if (
      nonAnswers.some((way) => way.id === value) &&
      (format.measure === "text" || allowedValue(format, value) === null)
    )
      return { value, values: [[nonAnswerId(item), value]] };
    if (joins) return { value, values: valuesOfListed(joins, [value]) };
    return { value, values: [[id, typedValue(format, value)]], implied: isOfOption(field) && value === "0" };
  }

  return (raw) => {
    const cell = unguarded(raw, layout);
    const meanings = meaningsOf(cell);
    if (joins && piecesIn(cell) > 1) {
      const optionsNamed = (name: string) => {
        const named = meaningsOf(name);
        return Array.isArray(named) ? named.filter((value) => joins.some(({ option }) => option === value)) : [];
      };
      const options = listedOptions(cell, (name) => optionsNamed(name).map(String), longest);
      if (options === "several") return { error: "can be cut into options in several ways. Give each option a column" };
      if (options !== "none" && new Set(options).size < options.length) return { error: "lists an option twice" };
      if (options !== "none") return { value: options.join(", "), values: valuesOfListed(joins, options) };
    }
    if (!Array.isArray(meanings)) return meanings;
    const [value = null, other] = meanings;
    if (other === undefined)
      return format.measure === "text" && value === cell ? { value, values: [[id, value]] } : readingOf(value);
    const advice = coding.labels
      ? 'Say in the map whether the file holds "values: codes" or "values: labels"'
      : 'Say which under "codes" in a map';
    return { error: `could be ${value} or ${other}. ${advice}` };
  };
}

/** `meaningsOf(cell)` lists a cell's possible values (null for no answer). `names` are the known codes and labels. */
function meaningFinder(field: ImportField, layout: FileLayout, map: ImportMap, columns: FileColumn[], coding: Coding) {
  const format = formatOf(field);
  const missing = missingCodes(layout, map);
  const plainNumber = numberReader(layout, map, columns);
  const { codes: written, labels: writtenLabels } = coding;
  const tables = writtenLabels
    ? [map.values !== "labels" && written, map.values !== "codes" && writtenLabels]
    : [written];
  const coded = groupBy(
    tables.flatMap((table) => Object.entries(table || {})),
    ([code]) => codeOf(code),
  );
  const labels = labelsOf(field.formats);
  const nonAnswerIds = new Map(field.nonAnswers.map(({ id, label }) => [codeOf(label), id]));
  const canonical = (value: string | null) => (value === null ? null : String(allowedValue(format, value) ?? value));

  function meaningsOf(cell: string): (string | null)[] | { error: string } {
    const code = codeOf(cell);
    const entries = coded.get(code);
    if (entries) {
      // Prefer an exact match, since two labels may differ only in case.
      const exact = tables.length === 1 || map.values ? entries.filter(([name]) => name === cell.trim()) : [];
      return [...new Set((exact.length > 0 ? exact : entries).map(([, value]) => canonical(value)))];
    }
    if (missing.has(code)) return [null];
    if (format.measure === "text") {
      const fits = cell.length <= format.maxLength || (map.keep?.includes("irregular") && cell.length <= LONGEST_TEXT);
      return fits ? [cell] : { error: `is over ${format.maxLength} characters` };
    }
    // If the user listed this field's labels, no other text is accepted.
    if (writtenLabels && meansNoValue(cell)) return [null];
    if (writtenLabels) return { error: `is not among the map's ${map.values ?? "codes or labels"} for ${field.id}` };

    const given = format.measure === "category" ? cell.trim() : plainNumber(cell);
    if (given === null) return { error: 'could hold a decimal or a thousands mark. Set "decimalMark" in a map' };
    // If the user gave codes, an unlisted number is an oversight, and must not be read as a scale point.
    const byCode = written && NUMBER.test(code) && format.measure !== "number";
    if (byCode) return { error: `is not among the map's codes for ${field.id}` };
    const direct = allowedValue(format, given);
    if (direct !== null && ["plain", "REDCap"].includes(layout.platform)) return [String(direct)];

    const nonAnswer = nonAnswerIds.get(code) ?? field.nonAnswers.find(({ id }) => id === cell.trim())?.id;
    const named = new Set([direct ?? [], ...(labels.get(code) ?? []), nonAnswer ?? []].flat().map(String));
    if (named.size > 0) return [...named];
    if (meansNoValue(cell)) return [null];
    return { error: `is not an answer to ${field.id}, which takes ${describeFormat(format)}` };
  }
  return { meaningsOf, names: [...coded.keys(), ...labels.keys()] };
}

/** Reads the column of one option that can be ticked. Survey tools mark a tick with a yes, or with its label. */
function tickReader({ id, item, variable }: ImportField, layout: FileLayout, map: ImportMap): CellReader {
  const missing = missingCodes(layout, map);
  const listed = entryOf(map.columns, item.id);
  const keys = [item.id, ...(Array.isArray(listed) ? listed : [])];
  const written = [map.codes, map.labels].map((table) =>
    keys
      .flatMap((key) => Object.entries(entryOf(table, key) ?? {}))
      .flatMap(([name, value]) => (value === variable.option ? name : [])),
  );
  const { label = "" } = ("options" in item && item.options.find((option) => option.id === variable.option)) || {};
  const labels = new Set([label, withoutMarkdown(label), ...(written[1] ?? [])].map(codeOf));
  const codes = new Set([variable.option ?? "", ...(written[0] ?? [])].map(codeOf));
  const ticked: CellReading = { value: TICKED, values: [[id, TICKED]] };
  const unticked: CellReading = { value: "0", values: [[id, "0"]], implied: true };

  return (raw) => {
    const code = codeOf(unguarded(raw, layout));
    if (labels.has(code) && (code !== "0" || map.values === "labels")) return ticked;
    if (missing.has(code)) return MISSING;
    if (NO_TICKS.has(code)) return unticked;
    if (TICKS.has(code) || codes.has(code)) return ticked;
    if (meansNoValue(code)) return MISSING;
    // In a Qualtrics choice's column any other text is a tick: the choice's label may have been reworded.
    return map.importIds ? ticked : { error: `does not say whether ${id} is ticked. It takes 1 or 0` };
  };
}

/** Maps each label to its values. A scale point also matches forms such as "5 - Agree" and "Agree (5)". */
function labelsOf(formats: Measurement[]) {
  const labels = new Map<string, Set<string>>();
  const add = (value: string, spellings: string[]) => {
    for (const key of spellings.map(codeOf)) labels.set(key, (labels.get(key) ?? new Set<string>()).add(value));
  };
  for (const format of formats) {
    if (format.measure === "category") for (const { id, label } of format.options) add(id, [id, label]);
  }
  for (const format of formats.filter((each) => each.measure === "rating")) {
    format.scale.labels.forEach((label, index) => {
      const point = format.scale.min + index;
      const before = [" ", " - ", "-", " = ", "=", ". ", ": "].map((mark) => `${point}${mark}${label}`);
      if (label)
        add(String(point), [label, ...before, `${point} (${label})`, `${label} (${point})`, `${label} ${point}`]);
    });
  }
  return labels;
}

export function describeFormat(format: Measurement): string {
  switch (format.measure) {
    case "rating":
      return `${format.scale.min} to ${format.scale.max} or a label of the scale`;
    case "category":
      return listed(format.options.map(({ id }) => id));
    case "number": {
      const range = `${format.min === null ? "" : ` from ${format.min}`}${format.max === null ? "" : ` up to ${format.max}`}`;
      return `a ${format.integer ? "whole " : ""}number${range}`;
    }
    case "text":
      return `up to ${format.maxLength} characters`;
  }
}
