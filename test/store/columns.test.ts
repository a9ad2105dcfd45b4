import fc from "fast-check";
import { expect, test } from "vitest";
import { columnsOf, insertRows } from "../../src/store/rows.js";
import { scratchStore } from "../support/store.js";

const entry = fc.record({
  study: fc.constantFrom("a", "b", "a,a", 'a","a', "null", "\\"),
  replies: fc.constantFrom(1, 11, 111),
  unknown_costs: fc.constantFrom(0, 1),
});
// Runs of equal rows make columns that are constant, or nearly so.
const runs = fc.array(fc.tuple(entry, fc.integer({ min: 1, max: 4 })), { maxLength: 3 });

test("rows that are read as columns come back as stored, whether or not they have the usual values", async () => {
  const store = await scratchStore();
  const readBack = fc.asyncProperty(runs, entry, async (given, usual) => {
    const rows = given.flatMap(([row, times]) => Array(times).fill(row));
    await store.write(async (db) => {
      await db.deleteFrom("spending").execute();
      const stored = rows.map((row, place) => ({ ...row, model: String(place), usd: 0, assumed_usd: 0 }));
      await insertRows(db, "spending", stored);
    });
    const query = store.reader.selectFrom("spending").selectAll();
    const { model, study, replies, rest } = await columnsOf(store.reader, query, ["model", "study", "replies"], usual);
    const expected = model.map((place) => rows[Number(place)]);
    expect(expected).toHaveLength(rows.length);
    expect(rest).toEqual(expected);
    expect(study).toEqual(expected.map((row) => row.study));
    expect(replies).toEqual(expected.map((row) => row.replies));
  });
  await fc.assert(readBack, { seed: 1, numRuns: 60 });
});
