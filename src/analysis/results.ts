import { type Dataset, hasSimulatedData } from "./dataset.js";
import { listOf } from "./prose/prose.js";
import type { Cell, Row, RowWith, Table } from "./table.js";

/** The data and result tables of one questionnaire version. Every exported file is made from this. */
export interface Results {
  dataset: Dataset;
  tables: Table[];
  /** The warning to show if any data are simulated or from previews. */
  notice: string | null;
  /** If real and simulated data are mixed: the results of the real data alone, used for the report's text. */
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

type TablesOf<Make> = Make extends (...given: never[]) => (infer T extends Table)[] ? T : never;

/** The row of the table with this id, among those that the function `Make` returns. */
export type RowIn<Make, Id> =
  TablesOf<Make> extends infer T ? (T extends Table<infer R, infer Own> ? (Id extends Own ? R : never) : never) : never;

/**
 * Reads an analysis's tables with their types: given `const saeRows = rowsFrom<typeof saeTables>()`, the call
 * `saeRows(results, "sae")` gives that table's rows, or none if the study does not have it.
 */
export function rowsFrom<Make>() {
  return <Id extends TablesOf<Make>["id"]>({ tables }: Pick<Results, "tables">, id: Id) =>
    (tables.find((table) => table.id === id)?.rows ?? []) as RowIn<Make, Id>[];
}

/** The rows from real data, or all rows if there are none, so that real and simulated are never pooled. */
export function mostReal<T extends RowWith<"origin">>(rows: T[]): T[] {
  const real = rows.filter(({ origin }) => origin === "real");
  return real.length > 0 ? real : rows;
}

/** The rows in which all these columns hold numbers. */
export function withNumbers<R extends Row, Id extends keyof R & string>(rows: R[], ...ids: Id[]) {
  return rows.filter((row): row is R & Record<Id, number> => ids.every((id) => typeof row[id] === "number"));
}

/** The label for `id`, or the id itself if it has none. */
export function labelOf(named: { id: string; label: string }[], id: Cell | undefined): string {
  return named.find((candidate) => candidate.id === id)?.label ?? String(id ?? "");
}

/** The warning about simulated or preview data, or null if all `rows` are real. */
export function noticeOf({ notice }: Results, rows: Row[]): string | null {
  return rows.length > 0 && rows.every(({ origin }) => origin === "real") ? null : notice;
}

/** The first words of a notice: "Simulated data" or "Preview data". */
export function warningOf(notice: string | null): string | undefined {
  return notice?.split(":")[0];
}
