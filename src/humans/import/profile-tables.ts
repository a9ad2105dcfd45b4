// Reads a conjoint's profiles from a wide file that has a column for each cell of each task's table. Where attributes
// are shuffled, a further column says which attribute each row showed.
import { groupBy } from "../../base/group-by.js";
import type { Path } from "../../base/problem.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import type { ConjointProfile } from "../../instrument/questionnaire.js";
import { allows } from "../../instrument/ties.js";
import { type LongConjoint, longConjoints } from "../../study/long-format.js";
import type { Study } from "../../study/study.js";
import type { SheetRow } from "../../tables/sheet.js";
import type { ImportErrors } from "./errors.js";
import type { ColumnFinder, FileColumn } from "./layout.js";
import type { ImportMap } from "./map/map-file.js";
import { excerpt, folded, listed } from "./map/wording.js";

type Written = NonNullable<ImportMap["conjoints"]>[string];
/** Finds the id that a cell stands for. */
type LookUp = (cell: string) => string | undefined;

interface TableRow {
  /** The attribute's id, or the column that names it. */
  attribute: string | FileColumn;
  cells: FileColumn[];
}

export interface ProfileTables {
  /** The conjoint's key in the map. */
  key: string;
  conjoint: LongConjoint;
  tasks: { profiles: ConjointProfile[]; rows: TableRow[] }[];
  attributeOf: LookUp;
  valuesOf: Map<string, LookUp>;
}

export function planProfileTables(study: Study, map: ImportMap, finder: ColumnFinder): ProfileTables[] {
  return Object.entries(map.conjoints ?? {}).flatMap(([key, written]) => {
    const conjoint = longConjoints(study).find(({ written }) => [written.choice?.id, written.rating?.id].includes(key));
    if (conjoint) return planTables(key, conjoint, written, finder);
    finder.problems.push({ path: ["conjoints", key], message: "is not the id of a conjoint's choice or rating" });
    return [];
  });
}

function planTables(key: string, conjoint: LongConjoint, written: Written, finder: ColumnFinder): ProfileTables | [] {
  const refuse = (path: Path, message: string) => finder.problems.push({ path: ["conjoints", key, ...path], message });
  const draws = [...(conjoint.profiles[0]?.draws ?? [])];
  const attributes = draws.map(([id, draw]) => ({ id, text: draw.written.label }));
  const byTask = [...groupBy(conjoint.profiles, ({ task }) => task).values()];
  const width = byTask[0]?.length ?? 0;

  const checkId = (id: string, among: { id: string }[], ...path: Path) => {
    const ids = among.map((each) => each.id);
    if (!ids.includes(id)) refuse(path, `${excerpt(id)} is not one of ${listed(ids)}`);
    return id;
  };
  const lookUp = (parts: { id: string; text: string }[], codes: Record<string, string> = {}, ...path: Path): LookUp => {
    for (const [cell, id] of Object.entries(codes)) checkId(id, parts, ...path, cell);
    // Ids are made from the texts, so a cell is never read as one: "5" may be the id of "-5".
    const [exact, alike] = [groupBy(parts, ({ text }) => text), groupBy(parts, ({ text }) => folded(text))];
    return (cell) => {
      const [part, other] = exact.get(cell) ?? alike.get(folded(cell)) ?? [];
      return entryOf(codes, cell) ?? (other ? undefined : part?.id);
    };
  };
  for (const id of Object.keys(written.codes ?? {})) checkId(id, attributes, "codes", id);
  const valuesOf = new Map(
    draws.map(([attribute, draw]) => {
      const values = draw.values.map(({ id, words }) => ({ id, text: words[draw.id] ?? id }));
      return [attribute, lookUp(values, entryOf(written.codes, attribute), "codes", attribute)];
    }),
  );
  const attributeOf = lookUp(attributes, written.labels, "labels");

  const misfits = (names: unknown) => Array.isArray(names) && names.length !== byTask.length;
  const fits = written.rows.every(
    ({ label, attribute, profiles }) => profiles.length === width && ![label, attribute, ...profiles].some(misfits),
  );
  if (!fits || written.rows.length !== attributes.length) {
    const size = `${counted(attributes.length, "row")} of ${counted(width, "profile")}`;
    refuse(["rows"], `must be ${size}, for ${counted(byTask.length, "task")}, as in the study`);
    return [];
  }
  const tasks = byTask.map((profiles, task) => {
    const nameIn = (names: string | string[] = "") =>
      typeof names === "string" ? names.replaceAll("{task}", String(task + 1)) : (names[task] ?? "");
    const rows = written.rows.map(({ label, attribute, profiles }, row): TableRow => {
      const bind = (names: string | string[]) => finder.bind(nameIn(names), ["conjoints", key, "rows", row]);
      return {
        attribute: label === undefined ? checkId(nameIn(attribute), attributes, "rows", row) : (bind(label) ?? ""),
        cells: profiles.flatMap((names) => bind(names) ?? []),
      };
    });
    return { profiles, rows };
  });
  return { key, conjoint, tasks, attributeOf, valuesOf };
}

/**
 * A row's draws, and the order of each conjoint's attributes if all its tasks had the same. A task with a blank cell
 * stays unknown.
 */
export function readProfileTables(all: ProfileTables[], row: SheetRow, errors: ImportErrors) {
  const draws = new Map<string, string>();
  const orders = new Map<string, string[]>();
  for (const tables of all) {
    const shown = tables.tasks.flatMap((task) => readTask(tables, task, row, errors) ?? []);
    for (const [id, value] of shown.flatMap((task) => [...task.draws])) draws.set(id, value);
    const { section, written } = tables.conjoint;
    const [first] = shown;
    if (first && written.shuffleAttributes && shown.every(({ order }) => order.join() === first.order.join()))
      orders.set(section, first.order);
  }
  return { draws, orders };
}

function readTask(tables: ProfileTables, task: ProfileTables["tasks"][0], row: SheetRow, errors: ImportErrors) {
  const draws = new Map<string, string>();
  const order: string[] = [];
  const read = (column: FileColumn, lookUp: LookUp | undefined, what: string, key: string) => {
    const cell = row.cells[column.index]?.trim() ?? "";
    const id = lookUp?.(cell);
    if (id === undefined && cell !== "")
      errors.inCell(
        row,
        column,
        `is not ${what}. Add it to the study, or under conjoints.${tables.key}.${key} in the map`,
      );
    return id;
  };

  for (const { attribute, cells } of task.rows) {
    const id =
      typeof attribute === "string" ? attribute : read(attribute, tables.attributeOf, "an attribute", "labels");
    if (id === undefined) continue;
    if (order.includes(id)) errors.inRow(row.number, `task ${task.profiles[0]?.task} shows ${id} in two rows`);
    order.push(id);
    for (const [place, column] of cells.entries()) {
      const value = read(column, tables.valuesOf.get(id), `a value of ${id}`, `codes.${id}`);
      const draw = task.profiles[place]?.draws.get(id);
      if (draw && value !== undefined) draws.set(draw.id, value);
    }
  }
  if (draws.size < task.rows.length * task.profiles.length) return null;

  for (const { task: number, profile, draws: own } of task.profiles)
    for (const { id, tie } of own.values()) {
      if (tie?.draws[0] !== id || allows(tie, draws)) continue;
      const values = listed(tie.draws.flatMap((each) => draws.get(each) ?? []));
      errors.inRow(
        row.number,
        `profile ${profile} of task ${number} has ${values}, which the study's never rules forbid`,
      );
    }
  return { draws, order };
}
