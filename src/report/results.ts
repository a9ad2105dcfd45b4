import { type Dataset, hasSimulatedData, type Setup } from "../analysis/dataset.js";
import type { Cell, Row, Table } from "../analysis/table.js";
import { listOf } from "./text/prose.js";

/** One instrument version's data and its tables. Every file of an export is made from this. */
export interface Results {
  dataset: Dataset;
  tables: Table[];
  /** What a reader must be told about data that is not real. */
  notice: string | null;
  /** Where real and simulated data lie side by side: the results of the real, which findings and methods tell. */
  withoutRehearsals?: Results;
}

export function resultsOf(dataset: Dataset, tables: Table[]): Results {
  return { dataset, tables, notice: noticeFor(dataset) };
}

function noticeFor(dataset: Dataset): string | null {
  const people = dataset.participants.length > 0 ? dataset.origin : "real";
  if (people === "real" && !hasSimulatedData(dataset)) return null;
  const simulated = dataset.setups.filter(({ origin }) => origin === "simulated").length;
  const some = simulated < dataset.setups.length ? "some " : "";
  const coders = dataset.codedTexts?.filter(({ coder }) => coder.origin === "simulated") ?? [];
  const judged = coders.every(({ coder }) => coder.kind === "judge");
  const label = listOf(
    [
      people !== "real" && `${people} participants`,
      simulated > 0 && `${some}simulated models`,
      coders.length > 0 && (judged ? "codes by a simulated judge" : "simulated codes"),
    ].flatMap((part) => part || []),
  );
  const kind = hasSimulatedData(dataset) ? "Simulated" : "Preview";
  return `${kind} data: these results include ${label}.`;
}

/** The rows of a table, or none if the study does not have it. */
export function rowsOf({ tables }: Pick<Results, "tables">, id: string): Row[] {
  return tables.find((table) => table.id === id)?.rows ?? [];
}

/** The real rows or setups, or all where none is real, so that nothing is summarised over both. */
export function mostReal<T extends Row | Setup>(rows: T[]): T[] {
  const real = rows.filter(({ origin }) => origin === "real");
  return real.length > 0 ? real : rows;
}

/** The rows in which all these columns hold numbers. */
export function withNumbers<Id extends string>(rows: Row[], ...ids: Id[]): (Row & Record<Id, number>)[] {
  return rows.filter((row): row is Row & Record<Id, number> => ids.every((id) => typeof row[id] === "number"));
}

/** The label that the study gives to a condition's or a score's id. Any other value stands for itself. */
export function labelOf(named: { id: string; label: string }[], id: Cell | undefined): string {
  return named.find((candidate) => candidate.id === id)?.label ?? String(id ?? "");
}

/** The notice, unless every row of the table says that it is from real data. */
export function noticeOf({ notice }: Results, rows: Row[]): string | null {
  return rows.length > 0 && rows.every(({ origin }) => origin === "real") ? null : notice;
}
