import type { Score } from "../../instrument/score.js";
import { isReversed } from "../../instrument/variable.js";

/** R reads the JSON form of a text as the same string. */
export const quoted = (id: string) => JSON.stringify(id);
export const vector = (ids: string[]) => (ids.length > 0 ? `c(${ids.map(quoted).join(", ")})` : "character()");
export const logical = (value: boolean) => (value ? "TRUE" : "FALSE");
export const list = (entries: string[]) => `list(${entries.map((entry) => `\n  ${entry}`).join(",")}\n)`;

/** Rows of ids and numbers as a data frame. */
export function frame(columns: string[], rows: string[][]): string {
  const lines = [columns, ...rows].map((cells) => cells.join("|"));
  return `read.csv(sep = "|", colClasses = "character", na.strings = "", text = "\n${lines.join("\n")}")`;
}

export function scoreFields({ items, range, minAnswered }: Score): string[] {
  return [
    `items = ${vector(items.map(({ id }) => id))}`,
    `reversed = ${vector(items.filter(isReversed).map(({ id }) => id))}`,
    `mirror = ${range ? range.min + range.max : "NA"}, width = ${range ? range.max - range.min : "NA"}`,
    `min_answered = ${minAnswered}`,
  ];
}
