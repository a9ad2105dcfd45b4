export type DecimalMark = "." | ",";

export const decimalMark = (language: string) => ((1.5).toLocaleString(language).includes(",") ? "," : ".");

/**
 * The result of reading a number. `plain` is the number in ASCII digits, with a decimal point and no grouping. `mark`
 * is the decimal mark that the text implies, if any. `1,250` is ambiguous, so `plainBy` gives it for each decimal mark.
 */
type WrittenNumber =
  | { kind: "number"; plain: string; mark: DecimalMark | null }
  | { kind: "ambiguous"; plainBy: Record<DecimalMark, string> }
  | { kind: "none" };

/** Thousands are separated by `other` (the mark that is not the decimal one), by spaces, or by Swiss apostrophes. */
const THOUSANDS = (other: DecimalMark) =>
  String.raw`[1-9]\d{0,2}(?<separator>[${other} '])\d{3}(?:\k<separator>\d{3})*`;
/** Indian digit grouping, as in 12,34,567. */
const LAKHS = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}`;
const PATTERNS = {
  ".": new RegExp(String.raw`^([+-]?(?=\.?\d)(?:\d*|${THOUSANDS(",")}|${LAKHS}))(?:\.(?<decimals>\d*))?$`),
  ",": new RegExp(String.raw`^([+-]?(?=,?\d)(?:\d*|${THOUSANDS(".")}))(?:,(?<decimals>\d+))?$`),
};

/** Reads a number as people and spreadsheets write it in any country, and never guesses between two meanings. */
export function readNumber(written: string): WrittenNumber {
  const text = inAscii(written);
  const [byPoint, byComma] = [plainBy(".", text), plainBy(",", text)];
  if (byPoint === null) return byComma === null ? { kind: "none" } : { kind: "number", plain: byComma, mark: "," };
  if (byComma === null) return { kind: "number", plain: byPoint, mark: "." };
  if (byPoint === byComma) return { kind: "number", plain: byPoint, mark: null };
  return { kind: "ambiguous", plainBy: { ".": byPoint, ",": byComma } };
}

function plainBy(mark: DecimalMark, text: string): string | null {
  const match = PATTERNS[mark].exec(text);
  if (!match) return null;
  const [whole = "", decimals] = [match[1], match.groups?.decimals];
  return whole.replace(/[., ']/g, "") + (decimals ? `.${decimals}` : "");
}

/** Maps digits, signs and separators to ASCII. Unicode normalisation (NFKC) would wrongly turn 10² into 102. */
function inAscii(written: string) {
  return written
    .replace(/[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c\ufeff]/g, "")
    .trim()
    .replace(/^[\u2212\u2010\u2013\u2014\uff0d]/, "-")
    .replace(/[\u066b\uff0e]/g, ".")
    .replace(/[\uff0c\u060c]/g, ",")
    .replace(/[\u066c\u2019]/g, "'")
    .replace(/\p{Zs}/gu, " ")
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit);
}

/** Unicode puts each script's digits in a row from 0 to 9. Some scripts have several such rows on end. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}
