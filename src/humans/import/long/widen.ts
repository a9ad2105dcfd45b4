// Folds a long file into one row for each respondent, so that it is imported like any other.
import { groupBy } from "../../../base/group-by.js";
import { isFilled, type SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { type FileColumn, type FileLayout, holdsValue } from "../layout.js";
import type { ImportMap } from "../map/map-file.js";
import { excerpt } from "../map/wording.js";
import { codeOf, unguarded } from "../rows/cell-reader.js";
import type { LongPlan } from "./long-plan.js";
import { taskCellReader } from "./task-cells.js";

export interface WidenedFile {
  layout: FileLayout;
  /** Reports where a respondent's rows disagree in one of these columns. Other columns, such as timings, may vary. */
  checkRepeated(columns: Iterable<FileColumn>): void;
}

export function widen(plan: LongPlan, long: FileLayout, map: ImportMap, errors: ImportErrors): WidenedFile {
  const added = addedColumns(plan, long.columns.length);
  const sources = plan.conjoints.flatMap((conjoint) => conjoint.sources.map(({ column }) => column));
  const varying = new Set([plan.task, plan.profile, ...sources]);
  const repeated = long.columns.filter((column) => !varying.has(column));
  const taskCellsOf = taskCellReader(plan, long, map, errors);

  const idIn = (row: SheetRow) => unguarded(row.cells[plan.id.index] ?? "", long).trim();
  const hasId = (row: SheetRow) => !["", "NA"].includes(idIn(row));
  for (const row of long.rows) if (!hasId(row)) errors.inCell(row, plan.id, "does not say whose row this is");
  const respondents = [...groupBy(long.rows.filter(hasId), idIn)].map(([id, rows]) => ({
    whose: `id ${excerpt(id)}`,
    rows,
  }));

  const rows = respondents.map(({ whose, rows }): SheetRow => {
    const wide = { number: rows[0].number, cells: [] as string[], cellRows: [] as number[] };
    const put = ({ index }: FileColumn, text: string, row: number) => {
      wide.cells[index] = text;
      wide.cellRows[index] = row;
    };
    for (const column of repeated) {
      // A value may stand in just one of the respondent's rows.
      const row =
        rows.find((one) => holdsValue(one, column)) ?? rows.find(({ cells }) => isFilled(cells[column.index]));
      put(column, row?.cells[column.index] ?? "", row?.number ?? wide.number);
    }
    for (const [id, { text, row }] of taskCellsOf(rows, whose)) {
      const column = added.get(id);
      if (column) put(column, text, row);
    }
    return wide;
  });

  const lookUp = (among: FileLayout["find"]) => (name: string) => {
    const column = name === "id" ? plan.id : added.get(name);
    return column ? [column] : among(name).filter((found) => !varying.has(found));
  };
  const columns = [...repeated, ...added.values()];
  return {
    layout: { ...long, rows, columns, longRows: long.rows.length, find: lookUp(long.find), named: lookUp(long.named) },
    checkRepeated(used) {
      for (const column of [...used].filter(({ madeFrom }) => !madeFrom))
        for (const { whose, rows } of respondents) {
          const [first, ...others] = rows.filter((row) => holdsValue(row, column));
          const [expected = ""] = [first?.cells[column.index]];
          const other = others.find(
            ({ cells: { [column.index]: cell = "" } }) => cell !== expected && codeOf(cell) !== codeOf(expected),
          );
          if (other)
            errors.inCell(
              other,
              column,
              `differs from ${excerpt(expected)} in row ${first?.number}, which is of ${whose} too`,
            );
        }
    },
  };
}

/** The wide columns by id, for every task, even one that nobody in the file has. They follow the file's own. */
function addedColumns({ conjoints }: LongPlan, firstIndex: number): Map<string, FileColumn> {
  const madeFrom = new Map(
    conjoints.flatMap(({ profiles, sources }) =>
      profiles.flatMap((profile) => sources.map(({ wideId, column }) => [wideId(profile), column] as const)),
    ),
  );
  return new Map(
    [...madeFrom].map(([id, column], place) => [
      id,
      {
        index: firstIndex + place,
        heading: id,
        name: id,
        question: id,
        importId: null,
        personal: false,
        records: null,
        madeFrom: column,
      },
    ]),
  );
}
