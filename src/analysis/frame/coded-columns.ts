const BYTE_CODES = 256;
const NO_CODES = new Uint8Array();

/** A dictionary-coded column: each distinct value is kept once, and each row holds its index, with 0 for none. */
class Column<V> {
  readonly values: (V | undefined)[] = [undefined];
  /** One array for each condition, so that a question takes no room in the conditions that lack it. */
  readonly codes: (Uint8Array | Uint32Array | undefined)[] = [];
  private readonly known = new Map<V, number>();

  codeOf(value: V): number {
    const code = this.known.get(value) ?? this.values.length;
    if (code === this.values.length) this.known.set(value, this.values.push(value) - 1);
    return code;
  }

  put(group: number, place: number, code: number) {
    let codes = this.codes[group] ?? NO_CODES;
    if (place >= codes.length || (code >= BYTE_CODES && codes instanceof Uint8Array)) {
      const grown = new (this.values.length > BYTE_CODES ? Uint32Array : Uint8Array)(
        Math.max(codes.length, Math.ceil(place * 1.5) + 16),
      );
      grown.set(codes);
      codes = this.codes[group] = grown;
    }
    codes[place] = code;
  }
}

/** Values in the form that a row takes them in. Many rows may be filled from one. */
export type Coded<V> = readonly { column: Column<V>; code: number }[];

/** One respondent's values, read like a Map. Its keys come in the order of the columns. */
export class Row<V> implements ReadonlyMap<string, V> {
  constructor(
    readonly columns: ReadonlyMap<string, Column<V>>,
    readonly group: number,
    readonly place: number,
  ) {}

  fill(coded: Coded<V>) {
    for (const { column, code } of coded) column.put(this.group, this.place, code);
  }

  private valueIn({ values, codes }: Column<V>) {
    return values[codes[this.group]?.[this.place] ?? 0];
  }

  get(id: string) {
    const column = this.columns.get(id);
    return column && this.valueIn(column);
  }

  has(id: string) {
    return this.get(id) !== undefined;
  }

  private copied(): Map<string, V> {
    const copy = new Map<string, V>();
    for (const [id, column] of this.columns) {
      const value = this.valueIn(column);
      if (value !== undefined) copy.set(id, value);
    }
    return copy;
  }

  get size() {
    return this.copied().size;
  }

  entries() {
    return this.copied().entries();
  }

  keys() {
    return this.copied().keys();
  }

  values() {
    return this.copied().values();
  }

  forEach(visit: (value: V, id: string, row: ReadonlyMap<string, V>) => void) {
    this.copied().forEach(visit);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

/** A table with a column for each id, and for any other id that a value is given under. */
export class CodedColumns<V> {
  private readonly columns: Map<string, Column<V>>;
  private readonly groups = new Map<string | null, { group: number; rows: number }>();

  constructor(ids: string[]) {
    this.columns = new Map(ids.map((id) => [id, new Column()]));
  }

  addRow(condition: string | null): Row<V> {
    const found = this.groups.get(condition) ?? { group: this.groups.size, rows: 0 };
    this.groups.set(condition, found);
    return new Row(this.columns, found.group, found.rows++);
  }

  coded(entries: [id: string, value: V][]): Coded<V> {
    return entries.map(([id, value]) => {
      const column = this.columns.get(id) ?? new Column<V>();
      this.columns.set(id, column);
      return { column, code: column.codeOf(value) };
    });
  }
}

/** Rows of one table. Plain maps, as in a dataset that a program made, are copied into one. */
function inOneTable<V>(rows: readonly ReadonlyMap<string, V>[]): readonly Row<V>[] {
  const columns = rows[0] instanceof Row && rows[0].columns;
  if (rows.every((row): row is Row<V> => row instanceof Row && row.columns === columns)) return rows;
  const table = new CodedColumns<V>([]);
  return rows.map((given) => {
    const row = table.addRow(null);
    row.fill(table.coded([...given]));
    return row;
  });
}

/**
 * Gives a function that reads one id's values in the `selected` rows, as numbers, with NaN for null. It visits no row's
 * object, which in a large sample takes far longer than reading its code.
 */
export function columnReader<V>(given: readonly ReadonlyMap<string, V>[]) {
  const rows = inOneTable(given);
  const [groups, places] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  rows.forEach(({ group, place }, row) => {
    groups[row] = group;
    places[row] = place;
  });
  const columns = rows[0]?.columns;
  return (id: string, selected: Int32Array, toNumber: (value: V) => number | null): Float64Array => {
    const { values, codes } = columns?.get(id) ?? new Column<V>();
    const numberOf = (value: V | undefined) => (value === undefined ? null : toNumber(value)) ?? Number.NaN;
    const numbers = Float64Array.from(values.slice(0, BYTE_CODES), numberOf);
    const column = new Float64Array(selected.length);
    for (let place = 0; place < column.length; place++) {
      const row = selected[place] as number;
      const code = codes[groups[row] as number]?.[places[row] as number] ?? 0;
      column[place] = code < BYTE_CODES ? (numbers[code] as number) : numberOf(values[code]);
    }
    return column;
  };
}
