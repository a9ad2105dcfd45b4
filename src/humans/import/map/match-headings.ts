// Tells which import id each column of a Qualtrics export has, from the map's `headings`.

import { groupBy } from "../../../base/group-by.js";
import { entryOf } from "../../../base/record.js";
import { compact, type FileColumn, type FileLayout } from "../layout.js";
import type { HeadingGroup, ImportMap } from "./map-file.js";
import { bareWords } from "./wording.js";

/** Headings by import id: one way in which an export may head a group's columns. */
type Way = Record<string, string>;

interface Candidate {
  id: string;
  group: HeadingGroup;
  /** Whether all the group's ways that fit the file give this id this column. */
  sure: boolean;
}

/** Exports since 2017 have these columns, and no older one does. */
const OF_CURRENT_EXPORTS = ["recordeddate", "progress", "durationinseconds", "distributionchannel", "userlanguage"];
const BY_NUMBER = new Intl.Collator("en", { numeric: true });
/** R's readr adds the column's number to a heading that repeats. */
export const NUMBERED_BY_R = /\.\.\.\d+$/;

export function headingGroups(headings: ImportMap["headings"] = {}): HeadingGroup[] {
  return Object.entries(headings).map(([id, entry]) =>
    typeof entry === "string" || Array.isArray(entry)
      ? { text: "", choices: {}, current: [entry].flat().map((heading) => ({ [id]: heading })), older: [] }
      : entry,
  );
}

export function idsIn(groups: HeadingGroup[]): Set<string> {
  return new Set(groups.flatMap(({ current, older }) => [...current, ...older].flatMap(Object.keys)));
}

export function headingsIn(groups: HeadingGroup[]): string[] {
  return groups.flatMap(({ current, older }) => [...current, ...older].flatMap(Object.values));
}

/**
 * Matches `columns` to import ids. A column that could be several is decided by its question text, or by its order if
 * the file has all the columns with that heading. Otherwise its possible ids are `unsure`, each with the column.
 */
export function matchHeadings(layout: FileLayout, columns: FileColumn[], groups: HeadingGroup[]) {
  const listed = new Set(headingsIn(groups));
  const known = idsIn(groups);
  const headingOf = ({ heading }: FileColumn) => (listed.has(heading) ? heading : heading.replace(NUMBERED_BY_R, ""));
  // A heading that is an import id says which column it is: that is how a researcher settles a doubt.
  const matched = new Map(
    columns.flatMap((column) =>
      known.has(column.heading) && !listed.has(column.heading) ? [[column, column.heading]] : [],
    ),
  );
  const settled = new Set(matched.values());
  const rest = columns.filter((column) => !matched.has(column));
  const exactly = groupBy(rest, headingOf);
  // Statistics programs change the case and punctuation of headings.
  const loosely = groupBy(
    rest.filter((column) => !listed.has(headingOf(column))),
    (column) => bareWords(headingOf(column)),
  );
  const headed = (heading: string) => exactly.get(heading) ?? loosely.get(bareWords(heading)) ?? [];
  const isCurrent = layout.columns.some(({ heading }) => OF_CURRENT_EXPORTS.includes(compact(heading)));

  const candidates = new Map<FileColumn, Candidate[]>(rest.map((column) => [column, []]));
  for (const group of groups) {
    const ways = likeliestWays(group, isCurrent, headed);
    const found = ways.flatMap((way) =>
      Object.entries(way).flatMap(([id, heading]) => headed(heading).map((column) => ({ id, column }))),
    );
    for (const [id, places] of groupBy(found, ({ id }) => id)) {
      for (const [column, { length }] of settled.has(id) ? [] : groupBy(places, ({ column }) => column))
        candidates.get(column)?.push({ id, group, sure: length === ways.length });
    }
  }

  const narrowed = [...candidates].map(([column, all]) => ({ column, possible: byQuestionText(column, all) }));
  const claims = groupBy(
    narrowed.flatMap(({ possible }) => possible),
    ({ id }) => id,
  );
  const unsure = new Map<string, { column: FileColumn; ids: string[] }>();
  for (const alike of groupBy(narrowed, ({ possible }) => possible.map(({ id }) => id).join()).values()) {
    const { possible } = alike[0];
    const ids = possible.map(({ id }) => id);
    const areAllThere =
      possible.length === alike.length && possible.every(({ id }) => claims.get(id)?.length === alike.length);
    const isCertain =
      areAllThere && (alike.length === 1 || alike.every((each) => each.possible.every(({ sure }) => sure)));
    alike.forEach(({ column }, place) => {
      const candidate = possible[place];
      if (isCertain && candidate && !isOfOtherChoice(column, candidate)) matched.set(column, candidate.id);
      else for (const id of ids) unsure.set(id, { column, ids });
    });
  }
  return { matched, unsure };
}

function endsWithChoice({ question }: FileColumn, { choices }: HeadingGroup, id: string) {
  const words = compact(entryOf(choices, id) ?? "");
  return words !== "" && compact(question).endsWith(words);
}

/** Whether the column's text names another choice than its heading does, as when rows were moved after the export. */
function isOfOtherChoice(column: FileColumn, { id, group }: Candidate) {
  if (column.question === column.heading || endsWithChoice(column, group, id)) return false;
  return Object.keys(group.choices).some((other) => endsWithChoice(column, group, other));
}

/** The ways that explain most of the file's columns; of those, most question texts; and of those, their order. */
function likeliestWays(group: HeadingGroup, isCurrent: boolean, headed: (heading: string) => FileColumn[]): Way[] {
  const count = (way: Way, fits: (column: FileColumn, id: string) => boolean) =>
    Object.entries(way).filter(([id, heading]) => headed(heading).some((column) => fits(column, id))).length;
  const isInOrder = (way: Way) => {
    let last = -1;
    return Object.values(way).every((heading) => {
      const next = headed(heading).find(({ index }) => index > last);
      last = next?.index ?? last;
      return next !== undefined || headed(heading).length === 0;
    });
  };
  // Legacy exports sort columns by their choices' numbers, so there 1, 2, 3 does not show that they count places.
  const isSorted = (way: Way) => {
    const headings = Object.values(way).filter((heading) => headed(heading).length > 0);
    return headings.join() === headings.toSorted(BY_NUMBER.compare).join();
  };
  const scores = [
    (way: Way) => count(way, () => true),
    (way: Way) => count(way, (column, id) => column.question !== column.heading && endsWithChoice(column, group, id)),
    (way: Way) => Number(isInOrder(way) && (isCurrent || !isSorted(way))),
  ];
  return scores.reduce(
    (ways, score) => {
      const scored = groupBy(ways, score);
      return scored.get(Math.max(...scored.keys())) ?? [];
    },
    [...group.current, ...(isCurrent ? [] : group.older)],
  );
}

/** Drops the candidates whose words the column's question text lacks, provided that it has another's. */
function byQuestionText(column: FileColumn, candidates: Candidate[]) {
  if (column.question === column.heading) return candidates;
  const tests: [wordsOf: (candidate: Candidate) => string, method: "includes" | "endsWith"][] = [
    [({ group }) => group.text, "includes"],
    [({ group, id }) => entryOf(group.choices, id) ?? "", "endsWith"],
  ];
  const text = compact(column.question);
  return tests.reduce((left, [wordsOf, method]) => {
    const fitting = left.filter((candidate) => text[method](compact(wordsOf(candidate))));
    return fitting.some((candidate) => compact(wordsOf(candidate)) !== "") ? fitting : left;
  }, candidates);
}
