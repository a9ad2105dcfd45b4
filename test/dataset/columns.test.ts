import { expect, test } from "vitest";
import { CodedColumns, columnReader } from "../../src/analysis/frame/coded-columns.js";

test("rows read back whole, in several conditions and with more distinct values than two bytes have codes", () => {
  const columns = new CodedColumns(["a", "b", "c", "d", "e"]);
  const given = Array.from({ length: 70_000 }, (_, n) => ({
    a: `text ${n}`,
    b: n % 300,
    c: n % 2 ? "1" : 1,
    ...(n % 3 === 0 && { e: n % 7 }),
  }));

  const rows = given.map((_, n) => columns.addRow(["first", "second", null][n % 3]));
  // The last row first, since a model's replies are not stored in the order of its respondents.
  for (const n of [...given.keys()].reverse()) rows[n].fill(columns.coded(Object.entries(given[n])));

  expect(rows.filter((row, n) => [..."abcde"].some((id) => row.get(id) !== given[n][id]))).toHaveLength(0);
});

test("a row is like a Map of its own values, those under an unforeseen key too", () => {
  const columns = new CodedColumns(["a", "b", "constructor"]);
  const [row, empty] = [columns.addRow("all"), columns.addRow("all")];

  row.fill(columns.coded(Object.entries({ other: "", b: 0, a: 5 })));

  expect([...row]).toEqual(Object.entries({ a: 5, b: 0, other: "" }));
  expect([row.size, row.has("b"), row.has("constructor"), row.has("unknown")]).toEqual([3, true, false, false]);
  expect([...empty]).toEqual([]);
});

test("a column is read alike from one table, from two, and from plain maps", () => {
  const given = Array.from({ length: 900 }, (_, n) => new Map(n % 5 === 0 ? [] : [["a", n % 7 === 0 ? "text" : n]]));
  const inTables = (tables) =>
    given.map((values, n) => {
      const table = tables[n % tables.length];
      const row = table.addRow(["first", "second", null][n % 3]);
      row.fill(table.coded([...values]));
      return row;
    });
  const selected = Int32Array.from({ length: 450 }, (_, place) => 899 - 2 * place);
  const doubled = (value) => (typeof value === "number" ? 2 * value : null);

  for (const rows of [
    given,
    inTables([new CodedColumns([])]),
    inTables([new CodedColumns([]), new CodedColumns([])]),
  ]) {
    const read = columnReader(rows);
    expect([...read("a", selected, doubled)]).toEqual([...selected].map((n) => (n % 5 && n % 7 ? 2 * n : Number.NaN)));
    expect(read("unknown", selected, doubled).every(Number.isNaN)).toBe(true);
  }
});
