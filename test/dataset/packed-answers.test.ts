import { expect, test } from "vitest";
import { packer } from "../../src/dataset/packed-answers.js";

const ids = ["a", "b", "c", "d", "e"];

test("maps read back whole when they hold more distinct values than a character has codes", () => {
  const pack = packer<string | number>(ids);
  const maps = Array.from({ length: 40_000 }, (_, n) => {
    return new Map<string, string | number>(Object.entries({ a: `text ${n}`, b: n, c: String(n), e: n % 7 }));
  });

  const packed = maps.map(pack);

  expect(packed.filter((one, n) => one === maps[n])).toHaveLength(0);
  expect(packed.filter((one, n) => ids.some((id) => one.get(id) !== maps[n]?.get(id)))).toHaveLength(0);
});

test("a value under an unforeseen key is kept", () => {
  const given = new Map([...ids, "other"].map((id, place) => [id, place]));

  expect(new Map(packer<number>(ids)(given))).toEqual(given);
});
