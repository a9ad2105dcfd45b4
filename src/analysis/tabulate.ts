import type { Origin } from "../base/origin.js";
import { StatisticsError } from "../stats/index.js";
import { explained, type SETUP_QUALITY, type SetupColumn, text } from "./columns.js";
import type { Cell, Column, Row, RowOf, Table } from "./table.js";

/** Values by column id. A column without a value is left empty. */
export type Entry = Row & { origin: Origin };

/** Rows with the values that they all share. Faster for long tables than merging the two for each row. */
export type Block = [shared: Entry, rows: Row[]];

/** Types the pair as a tuple, where TypeScript would infer an array. */
export function block<Shared extends Entry, R extends Row>(shared: Shared, rows: R[]): [Shared, R[]] {
  return [shared, rows];
}

/** `{ [id]: value }`, keeping the key's literal type. */
export function cell<Id extends string, Value extends Cell>(id: Id, value: Value) {
  return { [id]: value } as Record<Id, Value>;
}

export type AddNote = (note: string) => void;

export interface Layout<C extends Column = Column, Id extends string = string>
  extends Pick<Table, "title" | "detail" | "narrowed" | "expected"> {
  id: Id;
  /** `tabulate` appends the column `origin`. */
  columns: C[];
  /** Notes on the method, shown only if the table has rows. */
  notes: string[];
  /** Why the table has no rows, if it has none. */
  empty: string;
}

export const NO_PEOPLE = "There are no completed responses from people to analyse.";
export const NO_MODELS = "No model has answered.";

export const OTHER_LANGUAGES =
  "Some setups were not asked in all the languages of the people with whom they are compared. The tables by group compare them within each language.";

/** Whether a row sets a model against people who answered in a language that it was not asked in. */
function crossesLanguages(entry: Entry | Block): boolean {
  const [shared, rows = [{}]]: [Row, Row[]?] = Array.isArray(entry) ? entry : [entry];
  return shared.lacks_languages === true && rows.some((row) => (shared.by ?? row.by) !== "language");
}

const ORIGIN = text("origin", "Origin");

/** Keys that a row may have even if its table has no such column. */
type Optional = (SetupColumn | (typeof SETUP_QUALITY)[number] | typeof ORIGIN)["id"] | "lacks_languages";

type KeysOf<E> = E extends [infer Shared, (infer Each)[]]
  ? (string extends keyof Shared ? never : KeysOf<Shared>) | KeysOf<Each>
  : E extends object
    ? keyof E
    : never;

/**
 * Gives a compile error that names any row keys without a column. It must accept `(Entry | Block)[]`, which the
 * compiler tries before it infers the callback's type.
 */
type Checked<Entries extends unknown[], Known, Stray = Exclude<KeysOf<Entries[number]>, Known>> = [Stray] extends [
  never,
]
  ? unknown
  : (Entry | Block)[] extends Entries
    ? unknown
    : { noColumnFor: Stray };

/**
 * Builds a table whose columns do not depend on the data. `entries` gives the rows, and may add notes. Do not annotate
 * the result as `Table`: that would lose the row type inferred from the columns.
 */
export function tabulate<C extends Column, const Id extends string, Entries extends (Entry | Block)[]>(
  layout: Layout<C, Id>,
  entries: ((note: AddNote) => Entries) & NoInfer<Checked<Entries, C["id"] | Optional>>,
): Table<RowOf<C | typeof ORIGIN>, Id>;
export function tabulate({ notes, empty, ...layout }: Layout, entries: (note: AddNote) => (Entry | Block)[]): Table {
  const columns = [...layout.columns, ORIGIN];
  const ids = columns.map(({ id }) => id);
  const remarks = new Set<string>();
  let rows: Row[];
  try {
    const given = entries((note) => remarks.add(note));
    rows = rowsOf(ids, given);
    if (given.some(crossesLanguages)) remarks.add(OTHER_LANGUAGES);
  } catch (error) {
    // The statistics refuse data that they cannot handle, such as a reply so large that its square overflows.
    if (!(error instanceof StatisticsError)) throw error;
    return {
      ...layout,
      columns,
      rows: [],
      expected: true,
      notes: [`This table could not be computed. ${error.message}`],
    };
  }
  if (rows.length === 0)
    return { ...layout, ...(remarks.size > 0 && { expected: true }), columns, rows, notes: [empty, ...remarks] };
  for (const { id, note } of columns)
    if (note && rows.some((row) => row[id] !== null && row[id] !== false)) remarks.add(note);
  const unreal = ["preview", "simulated"].flatMap((origin) => {
    const count = rows.filter((row) => row.origin === origin).length;
    return count > 0 ? `${count === rows.length ? "All rows" : `Rows marked ${origin}`} rest on ${origin} data.` : [];
  });
  if (unreal.length === 0) return { ...layout, columns, rows, notes: [...notes, ...remarks] };
  const note = unreal.join(" ");
  return { ...layout, columns: columns.with(-1, explained(ORIGIN, note)), rows, notes: [...notes, ...remarks, note] };
}

function rowsOf(ids: string[], entries: (Entry | Block)[]): Row[] {
  const blank: Row = Object.fromEntries(ids.map((id) => [id, null]));
  const filled = (start: Row, values: Row) => {
    const row = { ...start };
    for (const id in values) if (row[id] !== undefined) row[id] = values[id] ?? null;
    return row;
  };
  const rows: Row[] = [];
  for (const entry of entries) {
    if (!Array.isArray(entry)) rows.push(filled(blank, entry));
    else {
      const shared = filled(blank, entry[0]);
      for (const values of entry[1]) rows.push(filled(shared, values));
    }
  }
  return rows;
}
