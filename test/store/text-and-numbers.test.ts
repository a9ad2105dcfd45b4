import { expect, test } from "vitest";
import { addSpending, listSpending } from "../../src/store/calls/attempts.js";
import { scratchStore } from "../support/store.js";

const spent = { study: "s", model: "m", replies: 1, usd: 0, unknown_costs: 0, assumed_usd: 0 };

test.each([
  ["NUL", "a\0b", "a\uFFFDb"],
  ["half a surrogate pair", "cut \ud83d", "cut \uFFFD"],
  ["a pair in the wrong order", "\ude00\ud83d", "\uFFFD\uFFFD"],
  [
    "other characters",
    "😀 e\u0301 \uFFFF \\u0000 \\x00 '$1' \r\n\t\x01 ",
    "😀 e\u0301 \uFFFF \\u0000 \\x00 '$1' \r\n\t\x01 ",
  ],
])("text with %s is read back alike from both databases, and found again", async (_, given, stored) => {
  const store = await scratchStore();
  await store.write((db) => addSpending(db, { ...spent, study: given }));
  expect((await listSpending(store.reader, given)).map(({ study }) => study)).toEqual([stored]);
});

test("floats keep every bit, and counts and sums are numbers", async () => {
  const store = await scratchStore();
  const floats = [0.1 + 0.2, 1 / 3, 5e-324, Number.MAX_VALUE, 2];
  await store.write(async (db) => {
    for (const [n, usd] of floats.entries()) await addSpending(db, { ...spent, model: `m${n}`, replies: 2e9, usd });
  });
  expect((await listSpending(store.reader, "s")).map(({ usd }) => usd)).toEqual(floats);
  const totals = store.reader
    .selectFrom("spending")
    .select(({ fn }) => [fn.countAll().as("count"), fn.sum("replies").as("sum"), fn.avg("replies").as("mean")]);
  expect(await totals.execute()).toEqual([{ count: 5, sum: 1e10, mean: 2e9 }]);
});

test("a snapshot streams more rows than one fetch holds", async () => {
  const store = await scratchStore();
  const rows = Array.from({ length: 25 }, (_, replies) => ({ ...spent, model: `m${replies}`, replies }));
  await store.write((db) => db.insertInto("spending").values(rows).execute());
  const streamed = await store.snapshot(async (db) => {
    const seen = [];
    for await (const row of db.selectFrom("spending").selectAll().orderBy("replies").stream(10)) seen.push(row);
    expect(await listSpending(db, "s")).toHaveLength(25);
    return seen;
  });
  expect(streamed).toEqual(rows);
});
