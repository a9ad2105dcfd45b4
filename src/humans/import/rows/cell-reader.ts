import { allowedValue, type Measure } from "../../../instrument/variable.js";
import { type Field, formatOf } from "../fields.js";
import type { Layout } from "../layout.js";
import { entryOf, type ImportMap } from "../map/map-file.js";
import { folded, listed } from "../map/wording.js";

/** An answer as the database keeps it, null for a missing one, or why the cell is neither. */
export type CellReading = { value: string | null } | { error: string };
export type CellReader = (cell: string) => CellReading;

const MISSING: CellReading = { value: null };
/** What R, pandas, databases and spreadsheets write for no value. In free text these are answers. */
const NO_VALUE = /^\s*(na|#?n\/a|nan|null|#null!)\s*$/i;
/** Qualtrics writes this, in text columns too, for a question that was seen and left unanswered. */
const QUALTRICS_UNANSWERED = "-99";
/** An export puts an apostrophe before text that a spreadsheet would run as a formula. */
const FORMULA_GUARD = /^'(?='*(\s*[=+\-@]|[\t\r]))/;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;

/** One spelling of a code, so that `5`, `5.0` and ` 5` are the same. */
export function codeOf(cell: string): string {
  const text = folded(cell);
  return NUMBER.test(text) ? String(Number(text)) : text;
}

export function codesFor(field: Field, map: ImportMap): Record<string, string | null> | undefined {
  const format = formatOf(field);
  return (
    entryOf(map.codes, field.id) ?? (format.measure === "rating" ? entryOf(map.codes, format.scale.id) : undefined)
  );
}

function missingCodes(layout: Layout, map: ImportMap): Set<string> {
  return new Set((map.missing ?? (layout.platform === "Qualtrics" ? [QUALTRICS_UNANSWERED] : [])).map(codeOf));
}

export function meansNoValue(cell: string): boolean {
  return NO_VALUE.test(cell);
}

export function unguarded(cell: string, { platform, delimiter }: Layout): string {
  return platform === "plain" && delimiter !== null ? cell.replace(FORMULA_GUARD, "") : cell;
}

/** Reads the filled cells of one field's columns. */
export function cellReader(field: Field, layout: Layout, map: ImportMap): CellReader {
  const format = formatOf(field);
  const missing = missingCodes(layout, map);
  const written = codesFor(field, map);
  const codes = new Map(Object.entries(written ?? {}).map(([code, value]) => [codeOf(code), value]));
  const labels = labelsOf(field.formats);
  const decimalMark = map.decimalMark ?? (layout.delimiter === ";" ? "unknown" : undefined);

  return (raw) => {
    const cell = unguarded(raw, layout);
    const code = codeOf(cell);
    const coded = codes.get(code);
    if (coded !== undefined) return { value: coded === null ? null : String(allowedValue(format, coded)) };
    if (missing.has(code)) return MISSING;
    if (format.measure === "text") {
      return cell.length <= format.maxLength ? { value: cell } : { error: `is over ${format.maxLength} characters` };
    }

    const named = [...(labels.get(code) ?? [])];
    const given = format.measure === "category" ? cell.trim() : plainNumber(cell, decimalMark);
    if (given === null) return { error: 'could hold a decimal or a thousands mark. Set "decimalMark" in a map' };
    // Once a map gives codes, a number outside them is a code that it forgot, not a point of the scale.
    const byCode = written && NUMBER.test(code) && format.measure !== "number";
    if (byCode) return { error: `is not among the map's codes for ${field.id}` };
    const direct = allowedValue(format, given);
    if (direct !== null && ["plain", "REDCap"].includes(layout.platform)) return { value: String(direct) };

    const [value, other] = new Set(direct === null ? named : [String(direct), ...named]);
    if (other !== undefined) return { error: `could be ${value} or ${other}. Say which under "codes" in a map` };
    if (value !== undefined) return { value };
    if (meansNoValue(cell)) return MISSING;
    return { error: `is not an answer to ${field.id}, which takes ${describeFormat(format)}` };
  };
}

/** The values that each label names. A scale point is also known by its number beside its label. */
function labelsOf(formats: Measure[]): Map<string, Set<string>> {
  const labels = new Map<string, Set<string>>();
  const add = (value: string, spellings: string[]) => {
    for (const key of spellings.map(codeOf)) labels.set(key, (labels.get(key) ?? new Set<string>()).add(value));
  };
  for (const format of formats) {
    if (format.measure === "category") for (const { id, label } of format.options) add(id, [id, label]);
  }
  const [first] = formats;
  if (first?.measure !== "rating") return labels;
  first.scale.labels.forEach((label, index) => {
    const point = first.scale.min + index;
    const before = [" ", " - ", "-", " = ", "=", ". ", ": "].map((mark) => `${point}${mark}${label}`);
    if (label)
      add(String(point), [label, ...before, `${point} (${label})`, `${label} (${point})`, `${label} ${point}`]);
  });
  return labels;
}

/** The cell with a decimal point and no exponent, or null if it reads as two numbers, as 1,234 does. */
function plainNumber(cell: string, decimalMark: "." | "," | "unknown" | undefined): string | null {
  let text = folded(cell);
  const grouped = /^[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*([.,]\d+)?$/.exec(text);
  const mark = grouped?.[1];
  if (mark && (decimalMark === "." || decimalMark === ",")) {
    if (mark !== decimalMark) text = text.replaceAll(mark, "");
  } else if (mark === "," || (mark && decimalMark === "unknown")) return null;
  if (decimalMark !== ".") text = text.replace(/^([+-]?\d+),(\d+)$/, "$1.$2");
  if (!NUMBER.test(text) || !text.includes("e")) return text;
  return Number(text).toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });
}

export function describeFormat(format: Measure): string {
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
