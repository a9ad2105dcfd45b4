// A conversion in brief, for the terminal and the dashboard.
import { groupBy } from "../base/group-by.js";
import { counted } from "../base/words/counted.js";
import type { CreatedStudy } from "./create.js";
import { type ConversionNote, inFull } from "./notes.js";

const MOST_NAMED = 5;

export function firstFew(names: string[], separator = ", "): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(separator) + (more > 0 ? ` and ${more.toLocaleString("en-US")} more` : "");
}

export function summaryOf({ questions, conditions, pictures }: CreatedStudy): [label: string, words: string][] {
  const { live, carried, unsettled } = questions;
  const lines: [string, string | false][] = [
    ["Questions", `${carried} of ${live} carried over (${unsettled} unsettled), ${live - carried} left out`],
    ["Conditions", conditions !== null && (conditions > 1 ? String(conditions) : "1, the same for everyone")],
    ["Pictures", pictures.found + pictures.missing > 0 && `${pictures.found} found, ${pictures.missing} missing`],
  ];
  return lines.flatMap(([label, words]) => (words ? [[label, words]] : []));
}

export const describeUnknownFields = (fields: string[]) =>
  `The survey shows ${counted(fields.length, "field")} whose values it does not hold (${firstFew(fields)}).`;

/** The notes of each kind, with one entry for all the questions of which the same is said. The commonest come first. */
export function groupedNotes(notes: ConversionNote[]) {
  return [...groupBy(notes, ({ kind }) => kind)].map(([kind, own]) => ({
    kind,
    entries: [...groupBy(own, inFull)]
      .map(([text, alike]) => ({ text, about: alike.map(({ about }) => about) }))
      .sort((first, second) => second.about.length - first.about.length),
  }));
}
