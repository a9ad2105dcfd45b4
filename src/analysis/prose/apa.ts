import { coefficient, decimal } from "./numbers.js";
import { listOf, pEquals, spoken } from "./prose.js";

// Statistics as the Publication Manual of the American Psychological Association (7th ed.) writes them.

type Value = number | null | undefined;

/** An estimate and the ends of its 95% interval, as table rows have them. */
export interface Interval {
  estimate: Value;
  ci_low: Value;
  ci_high: Value;
}

/** How a quantity is printed: shares as percentages, to one decimal, and all else to two. */
export interface Printed {
  isShare: boolean;
}

const MOST_FURTHER_DIGITS = 3;

export function amount({ isShare }: Printed, value: Value, further = 0): string {
  return typeof value === "number" ? decimal(isShare ? 100 * value : value, (isShare ? 1 : 2) + further) : "—";
}

/** "[0.38, 0.86]". An interval that excludes 0 gets more decimals if an end would otherwise print as 0. */
export function brackets(printed: Printed, { ci_low, ci_high }: Omit<Interval, "estimate">): string | null {
  if (typeof ci_low !== "number" || typeof ci_high !== "number") return null;
  const printEnd = (end: number) => {
    let further = 0;
    while (
      ci_low * ci_high > 0 &&
      further < MOST_FURTHER_DIGITS &&
      Number(amount(printed, Math.abs(end), further)) === 0
    )
      further++;
    return amount(printed, end, further);
  };
  return `[${printEnd(ci_low)},\u00a0${printEnd(ci_high)}]`;
}

/** "0.62 [0.38, 0.86]", for a table's cell or a later mention in a paragraph. */
export function withInterval(printed: Printed, found: Interval | undefined): string {
  const range = found && brackets(printed, found);
  return `${amount(printed, found?.estimate)}${range ? ` ${range}` : ""}`;
}

/** The same interval seen from the other side if the estimate is negative, to follow words such as "lower by". */
export function unsigned({ estimate, ci_low, ci_high }: Interval): Interval {
  const turned = (value: Value) => (typeof value === "number" ? -value : value);
  return (estimate ?? 0) < 0
    ? { estimate: turned(estimate), ci_low: turned(ci_high), ci_high: turned(ci_low) }
    : { estimate, ci_low, ci_high };
}

/** Degrees of freedom are whole unless they were corrected. */
export function degrees(df: Value): string {
  return typeof df === "number" ? decimal(df, Math.abs(df - Math.round(df)) < 1e-6 ? 0 : 1) : "—";
}

export function fStatistic(row: Record<"f" | "df1" | "df2" | "p" | "partial_eta_squared", Value>): string {
  const eta = row.partial_eta_squared;
  const size = typeof eta === "number" ? `, η²p ${eta < 0.005 ? "< .01" : `= ${coefficient(eta)}`}` : "";
  return `F(${degrees(row.df1)}, ${degrees(row.df2)}) = ${decimal(row.f ?? 0)}, ${pEquals(row.p ?? 1)}${size}`;
}

/** A question mark inside quotation marks also ends the sentence. */
export function punctuated(text: string): string {
  return text.replace(/([?!]”)\.(?= |$)/g, "$1");
}

export function capitalised(text: string): string {
  return text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

/** Joins clauses that have commas or an "and" of their own. */
export function clauses(parts: string[]): string {
  if (parts.length < 2 || parts.every((part) => !/,| and /.test(part))) return listOf(parts);
  const mark = parts.some((part) => part.replace(/\(.*?\)|“.*?”/g, "").includes(", ")) ? ";" : ",";
  return `${parts.slice(0, -1).join(`${mark} `)}${mark} and ${parts.at(-1)}`;
}

const LONGEST_BARE_LABEL = 30;

/** A label for a sentence. It gets quotation marks where a reader could not tell where it ends. */
export function inSentence(label: string): string {
  const isPlain = label.length <= LONGEST_BARE_LABEL && !/[,;:?!]|\.( |$)| (and|than|for|but) /.test(label);
  return isPlain ? label : `“${label.replace(/(?<!\.)\.$/, "")}”`;
}

/** ", 95% CI [0.38, 0.86]", or nothing if there is no interval. */
export function confidence(printed: Printed, found: Omit<Interval, "estimate">): string {
  const range = brackets(printed, found);
  return range ? `, 95% CI ${range}` : "";
}

/** A label as it was written, or in words if it is only an id that stands in for one. */
export function worded(label: string): string {
  return /\s/.test(label) ? label : spoken(label);
}
