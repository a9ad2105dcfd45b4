import { groupBy } from "../../base/group-by.js";
import type { Part } from "../analysis.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import type { SetupCells } from "../prose/setup-names.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal } from "../results.js";
import { studyKind } from "../study-kind.js";
import type { Row, RowWith } from "../table.js";

/** More setups than this would not fit a table as columns, nor a passage one by one. */
const MOST_TOLD = 4;

/**
 * The rows of the few setups that the report tells of, by setup and the closest to people first: the finalists of the
 * protocol, or else one setup of each model.
 */
export function toldSetups<R extends Row & SetupCells & RowWith<"origin">>(rows: R[], results: Results) {
  const real = mostReal(rows);
  const { featured, others } = featuredSetups(real, results, MOST_TOLD);
  const bySetup = groupBy(real, (row: R) => setupKey(row));
  const told = featured.map(({ key, name }) => ({ key, name, rows: [...(bySetup.get(key) ?? [])] }));
  return { told, others };
}

/** The part of the report for a finding that only a study of closeness tells. */
export function inCloseness(part: Part) {
  return (results: Results) => (studyKind(results) === "closeness" ? part : null);
}
