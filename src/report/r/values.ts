import type { ModelSample } from "../../analysis/samples.js";
import type { Score } from "../../instrument/score.js";
import { categoriesOf, isReversed, type Variable } from "../../instrument/variable.js";
import type { OutcomeMeasure } from "../../study/outcomes.js";

/** R reads the JSON form of a text as the same string. */
export const quoted = (id: string) => JSON.stringify(id);
export const vector = (ids: string[]) => (ids.length > 0 ? `c(${ids.map(quoted).join(", ")})` : "character()");
export const logical = (value: boolean) => (value ? "TRUE" : "FALSE");
export const list = (entries: string[]) => `list(${entries.map((entry) => `\n  ${entry}`).join(",")}\n)`;

/** Rows of ids and numbers as a data frame. */
export function frame(columns: string[], rows: string[][]): string {
  const lines = [columns, ...rows].map((cells) => cells.join("|"));
  return `read.csv(sep = "|", colClasses = "character", na.strings = "", check.names = FALSE, text = "\n${lines.join("\n")}")`;
}

export function scoreFields({ items, range, minAnswered }: Score): string[] {
  return [
    `items = ${vector(items.map(({ id }) => id))}`,
    `reversed = ${vector(items.filter(isReversed).map(({ id }) => id))}`,
    `mirror = ${range ? range.min + range.max : "NA"}, width = ${range ? range.max - range.min : "NA"}`,
    `min_answered = ${minAnswered}`,
  ];
}

export function outcomeList({ score, option }: OutcomeMeasure): string {
  return `list(${scoreFields(score).join(", ")}, option = ${option === null ? "NA" : quoted(option)})`;
}

export function optionLabels(variable: Variable): string {
  return `c(${categoriesOf(variable)
    .map(({ value, label }) => `${quoted(String(value))} = ${quoted(label)}`)
    .join(", ")})`;
}

/** The name that the script gives a sample, by pasting together the columns that identify it. */
export function sampleName({
  alone: { model, role, variant, temperature, images, asking, language },
}: ModelSample): string {
  return [model, role, variant, temperature ?? "NA", images, asking, language ?? "NA"].join(" ");
}
