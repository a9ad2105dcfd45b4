import { SETUP } from "../../analysis/columns.js";
import type { Dataset } from "../../analysis/dataset.js";
import { brackets, capitalised, degrees } from "../../analysis/prose/apa.js";
import { digitsOf, isRounded, printCell } from "../../analysis/prose/numbers.js";
import { spoken } from "../../analysis/prose/prose.js";
import { setupNamer } from "../../analysis/prose/setup-names.js";
import type { Cell, Column, Row, Table } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { cellWords } from "./cell-words.js";

/** A column as people read it, which may stand for several of the data files. */
export interface PrintedColumn {
  id: string;
  label: string;
  numeric: boolean;
  cells: string[];
}

const SETTINGS = SETUP.map(({ id }) => id);
/** Columns that move to the note when all rows have the same value. */
const BACKGROUND =
  /^(other_)?(role|variant|temperature|images|asking)$|^((shared_)?cells|reference|factor|basis|caveat|readable_share|judge|labelled(_by)?|complete|samples|margin|adjusted_for|weighted|codebook|coder)$/;
/** Columns that only some rows fill, such as those of models. The others do not count against having one value. */
const PARTLY_FILLED =
  /^(role|variant|temperature|images|asking|caveat|readable_share|margin|adjusted_for|judge|labelled)$/;
/** A column that holds nothing but this value says nothing new, and is left out. */
const UNREMARKABLE: Record<string, Cell> = {
  ...{ caveat: false, mixed_hosts: false, weighted: false, model_weighted: false, reversed: false },
  ...{ primary: true, complete: true, current: true, readable_share: 1, reference: "people", outside: 0 },
};
/** A column of ids, and the one that has their labels. */
const LABELLED_BY: Record<string, string[]> = { yardstick: ["label"], gap: ["label"], code: ["label", "code_label"] };
/** A column, and the one that usually has the same numbers. */
const REPEATS: Record<string, string> = { shared_sae: "sae", shared_cells: "cells" };

const isBlank = (cell: Cell | undefined) => (cell ?? "") === "";

function isNeedless({ id, unprinted }: Column, rows: Row[], { study }: Dataset): boolean {
  const values = new Set(rows.flatMap((row) => (isBlank(row[id]) ? [] : [row[id]])));
  const has = (other: string) => other in (rows[0] ?? {});
  if (unprinted || values.size === 0) return true;
  if (values.size === 1 && values.has(entryOf(UNREMARKABLE, id))) return true;
  if (id === "origin" || id === "section") return values.size === 1;
  if (id === "condition") return study.conditions.length < 2;
  if ((id === "label" && has("value")) || (id === "primary" && has("p_holm"))) return true;
  if (id === "weighted") return rows.every((row) => !row.weighted || typeof row.unweighted_estimate === "number");
  if (id === "codebook_version") return values.size <= groupBy(rows, ({ codebook }) => codebook).size;
  if (entryOf(LABELLED_BY, id)?.some(has)) return true;
  const repeated = entryOf(REPEATS, id);
  return repeated !== undefined && rows.every((row) => row[repeated] === row[id]);
}

/** One column that names each row's sample, in place of its kind and the columns of its setup. */
function sampleColumns({ columns, rows }: Table, { setups }: Dataset) {
  const name = setupNamer(setups.length > 0 ? setups : rows.filter(({ model }) => model));
  return ["", "other_"].flatMap((prefix) => {
    // The protocol's tables are about the settings themselves, and lack `asking`.
    if (!columns.some(({ id }) => id === `${prefix}asking`)) return [];
    const model = columns.find(({ id }) => id === `${prefix}model`);
    const cells = rows.map((row) => {
      const setup = Object.fromEntries(SETTINGS.map((id) => [id, row[prefix + id] ?? null]));
      // A table without this column pools the models that were asked alike.
      if (!model) return name({ ...setup, model: "All models" });
      return setup.model ? name(setup) : capitalised(spoken((row.kind ?? "human") === "human" ? "people" : row.kind));
    });
    const label = model && rows.every((row) => row[model.id]) ? model.label : "Sample";
    const replaces = ["kind", ...SETTINGS].map((id) => prefix + id);
    return { replaces, column: { id: `${prefix}model`, label, numeric: false, cells } };
  });
}

/** The ends of an interval, by their columns' ids, and the column of the estimate that they follow if there is one. */
function intervalsOf(columns: Column[]) {
  return columns.flatMap((low, place) => {
    const high = columns.find(({ id }) => id === low.id.replace(/_low$/, "_high") && id !== low.id);
    if (!high) return [];
    const estimate = columns.slice(0, place).findLast(({ id }) => id !== "sd");
    const isOwn = estimate?.id.includes(low.id.replace(/_?(ci_)?low$/, "")) && isRounded(estimate);
    return { low, high, estimate: isOwn ? estimate : undefined };
  });
}

function rangeOf(row: Row, { low, high }: { low: Column; high: Column }): string | null {
  const [from, to] = [row[low.id], row[high.id]];
  if (typeof from !== "number" || typeof to !== "number") return null;
  return low.type === "number" && digitsOf(low) === 2
    ? brackets({ isShare: false }, { ci_low: from, ci_high: to })
    : `[${printCell(from, low)},\u00a0${printCell(to, high)}]`;
}

/** What an interval is called, from the label of its lower end, such as "90% CI lower" or "Lower bound". */
const rangeName = ({ label }: Column) => /^\d+% CI/.exec(label)?.[0] ?? (label.endsWith("bound") ? "bounds" : "95% CI");

/** The columns worth printing, with labels for ids, and the notes that they need. */
export function printedColumns(table: Table, dataset: Dataset): { columns: PrintedColumn[]; notes: string[] } {
  const { rows } = table;
  const samples = sampleColumns(table, dataset);
  const intervals = intervalsOf(table.columns).filter((one) => rows.some((row) => rangeOf(row, one)));
  const shared: string[] = [];
  const columns = table.columns.flatMap((column): PrintedColumn[] => {
    const { id, label } = column;
    const sample = samples.find(({ replaces }) => replaces.includes(id));
    if (sample) return id === sample.replaces.at(-1) ? [sample.column] : [];
    const interval = intervals.find(({ low, high, estimate }) => [low, high, estimate].includes(column));
    if (interval && column !== (interval.estimate ?? interval.low)) return [];
    if (interval && !interval.estimate) {
      const cells = rows.map((row) => rangeOf(row, interval) ?? "—");
      return [{ id, label: `${label.replace(/ lower$/, "")} [${rangeName(column)}]`, numeric: true, cells }];
    }
    if (!interval && isNeedless(column, rows, dataset)) return [];

    const cells = rows.map((row) => {
      const [cell, range] = [row[id], interval && rangeOf(row, interval)];
      if (typeof cell === "string") return cellWords(cell, id, row, dataset.study);
      if (id === "df1" || id === "df2") return degrees(typeof cell === "number" ? cell : null);
      return range ? `${printCell(cell, column)} ${range}` : printCell(cell, column);
    });
    const counted = PARTLY_FILLED.test(id) ? cells.filter((_, row) => !isBlank(rows[row]?.[id])) : cells;
    if (!BACKGROUND.test(id) || new Set(counted).size > 1)
      return [
        {
          id,
          label: interval ? `${label} [${rangeName(interval.low)}]` : label,
          numeric: isRounded(column) && id !== "component",
          cells,
        },
      ];
    shared.push(`${label}: ${counted[0]}`);
    return id === "adjusted_for" && counted.length < rows.length
      ? [{ id, label: "Adjusted", numeric: false, cells: cells.map((cell) => (cell ? "yes" : "no")) }]
      : [];
  });
  const hidden = table.columns.filter(({ id }) => !columns.some((column) => column.id === id));
  const notes = table.notes.filter((note) => !hidden.some((column) => column.note === note));
  return { columns, notes: shared.length > 0 ? [...notes, `${shared.join("; ")}.`] : notes };
}
