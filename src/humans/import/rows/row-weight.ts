import { UserError } from "../../../base/user-error.js";
import type { Study } from "../../../study/study.js";
import { whereWeightless } from "../../../study/weightless.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { holdsValue } from "../layout.js";
import { excerpt } from "../map/wording.js";
import type { ImportPlan } from "../plan.js";
import { numberReader } from "./number-cells.js";
import type { ReadParticipant } from "./read-rows.js";

/** Returns a reader of a row's sampling weight. If the file has weights, each `needed` row must have one. */
export function weightReader({ weight: column, layout, map }: ImportPlan, errors: ImportErrors) {
  const isUsed = column && (typeof map.weight === "string" || layout.rows.some((row) => holdsValue(row, column)));
  const plainNumber = numberReader(layout, map, column ? [column] : []);
  return (row: SheetRow, needed: boolean): number | null => {
    if (!column || !isUsed || (!needed && !holdsValue(row, column))) return null;
    const text = plainNumber(row.cells[column.index] ?? "");
    if (text !== null && /^(\d+\.?\d*|\.\d+)$/.test(text) && Number.isFinite(Number(text))) return Number(text);
    const advice =
      text === null
        ? 'Set "decimalMark" in a map'
        : 'It takes a number from 0 up; "weight: null" in a map passes the column over';
    errors.inCell(row, column, `is no weight. ${advice}`);
    return null;
  };
}

/** Refuses weights with which none of the analysed rows would count, overall or in a condition. */
export function checkWeights(
  file: string,
  study: Study,
  { weight: column }: ImportPlan,
  rows: ReadParticipant[],
): void {
  const analysed = rows.filter(({ status, included }) => status === "complete" && included !== false);
  const where = whereWeightless(
    study,
    analysed.map(({ weight, condition }) => ({ weight, conditions: [condition] })),
  );
  if (column && where)
    throw new UserError(
      `${file}: the weight in column ${excerpt(column.name)} is 0 ${where}, so none of those rows would count. Mend the weights, or pass the column over with "weight: null" in a map. Nothing was imported.`,
    );
}
