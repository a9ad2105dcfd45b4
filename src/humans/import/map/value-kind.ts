import { isFilled } from "../../../tables/sheet.js";
import type { FileColumn, FileLayout } from "../layout.js";
import { type Coding, codeOf } from "../rows/cell-reader.js";
import type { ImportMap } from "./map-file.js";

/**
 * Detects whether a file holds answer codes or labels. "2" may be one choice's code and another's label, so only
 * unambiguous cells count. Undefined if there are none, or they disagree.
 */
export function valueKindOf(
  layout: FileLayout,
  map: ImportMap,
  fields: { sources: { column: FileColumn; coding: Coding }[] }[],
): ImportMap["values"] {
  if (map.values || !map.labels) return map.values;
  const kinds = new Set<ImportMap["values"]>();
  for (const { column, coding } of fields.flatMap(({ sources }) => sources)) {
    if (!coding.codes || !coding.labels) continue;
    const [isCode, isLabel] = [coding.codes, coding.labels].map((table) => new Set(Object.keys(table).map(codeOf)));
    const cells = new Set(layout.rows.map(({ cells }) => cells[column.index]));
    for (const cell of [...cells].filter(isFilled).map(codeOf))
      if (isCode?.has(cell) !== isLabel?.has(cell)) kinds.add(isCode?.has(cell) ? "codes" : "labels");
  }
  return kinds.size === 1 ? [...kinds][0] : undefined;
}
