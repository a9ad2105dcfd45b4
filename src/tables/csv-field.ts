/**
 * Text that a spreadsheet would run as a formula. It is escaped with an apostrophe; leading ones match too, so that
 * this can be undone.
 */
const FORMULA = /^'*(\s*[=+\-@]|[\t\r])/;
const SIGNED_NUMBER = /^[+-]\d+(\.\d+)?$/;
const NEEDS_QUOTES = /[",\r\n]/;
const NEEDS_CARE = /^[\s'=+\-@]|[",\r\n\0]/;

/** RFC 4180. Raw data has millions of fields, on which a general CSV library spent most of an export's time. */
export function csvField(cell: string | number | boolean | null | undefined): string {
  if (typeof cell !== "string") return typeof cell === "number" && !Number.isFinite(cell) ? "" : String(cell ?? "");
  if (!NEEDS_CARE.test(cell)) return cell;
  // R and many other programs stop reading at a NUL.
  const clean = cell.replaceAll("\0", "\uFFFD");
  const text = FORMULA.test(clean) && !SIGNED_NUMBER.test(clean) ? `'${clean}` : clean;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Undoes the apostrophe that `csvField` puts before a formula. */
export function withoutFormulaEscape(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
