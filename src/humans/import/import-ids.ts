// A converted survey's map names columns by Qualtrics's import ids. This finds them in an export, with or without its
// row of import ids.

import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { UserError } from "../../base/user-error.js";
import { compact, type FileColumn, type FileLayout } from "./layout.js";
import type { ImportMap } from "./map/map-file.js";
import { headingGroups, headingsIn, idsIn, matchHeadings, NUMBERED_BY_R } from "./map/match-headings.js";

/** The import ids of the columns that say who counts, by their usual heading. */
const METADATA: Record<string, string[]> = {
  ResponseId: ["_recordId", "responseId"],
  Status: ["status"],
  finished: ["finished"],
  Progress: ["progress"],
  DistributionChannel: ["distributionChannel"],
};
const OF_QUESTION = /^(x?\d+_)?QID/;

/** The layout in which `find` takes an import id, since headings can be ambiguous. */
export function byImportIds(file: string, layout: FileLayout, { headings }: ImportMap): FileLayout {
  const hasIds = layout.columns.some(({ importId }) => importId !== null);
  if (!hasIds && !headings)
    throw new UserError(
      `${file}: the map finds columns by the row of import ids, which this file lacks. Export from Qualtrics as CSV or TSV, and keep all three heading rows. Or convert the survey again, for a map that knows the headings too.`,
    );
  const groups = headingGroups(headings);
  const known = idsIn(groups);
  const ids = new Map(layout.columns.map((column) => [column, currentId(column, known)]));
  const listed = new Set(headingsIn(groups));
  // Qualtrics's own columns come first, before any embedded data of the same name.
  for (const [name, [id = null]] of hasIds ? [] : Object.entries(METADATA)) {
    const column = layout.columns.find(({ heading }) => compact(heading.replace(NUMBERED_BY_R, "")) === compact(name));
    if (column && !listed.has(column.heading)) ids.set(column, id);
  }
  const stated = new Set(ids.values());
  const open = layout.columns.filter((column) => ids.get(column) === null && (!hasIds || column.importId !== null));
  const { matched, unsure } = matchHeadings(layout, open, groups);
  for (const [column, id] of matched) if (!stated.has(id)) ids.set(column, id);

  const columns = groupBy(layout.columns, (column) => ids.get(column));
  const find = (name: string) =>
    [name, ...(entryOf(METADATA, name) ?? [])].map((id) => columns.get(id)).find(Boolean) ??
    (OF_QUESTION.test(name) || unsure.has(name)
      ? []
      : layout.find(name).filter((column) => !OF_QUESTION.test(ids.get(column) ?? "")));
  const note =
    "The file has no import ids, so its columns were found by their headings. That is right only if no question was renamed or rearranged between the two downloads.";
  return {
    ...layout,
    rows: withoutMarksOfR(layout),
    find,
    named: (id) => layout.named(id).filter((column) => column.importId === null && ids.get(column) === null),
    unsure: hasIds ? new Map() : unsure,
    notes: [...layout.notes, ...(hasIds ? [] : [note])],
  };
}

/** R writes NA in every empty cell, free text too. That shows in Qualtrics's own columns, where nobody types. */
function withoutMarksOfR({ columns, rows }: FileLayout) {
  const own = columns.filter(({ heading, records }) => records !== null || heading.startsWith("Recipient"));
  const isFromR = own.some(({ index }) => rows.some(({ cells }) => cells[index] === "NA"));
  return isFromR ? rows.map((row) => ({ ...row, cells: row.cells.map((cell) => (cell === "NA" ? "" : cell)) })) : rows;
}

/**
 * A column's import id as Qualtrics writes it today. In 2016 it wrote `QID1-2` for `QID1_2`, and ended every typed
 * answer's id with `-TEXT`. Null for a box whose choice only the heading can tell.
 */
function currentId({ importId }: FileColumn, known: Set<string>) {
  if (importId === null || !/^(\d+_)?QID[^_]+-/.test(importId)) return importId;
  const id = importId.replaceAll("-", "_");
  if (known.has(id) || known.size === 0 || !id.endsWith("_TEXT")) return id;
  const bare = id.slice(0, -"_TEXT".length);
  return /QID[^_]+$/.test(bare) ? null : bare;
}
