import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy } from "../../src/base/group-by.js";
import { seededRandom } from "../../src/base/random.js";
import { drawPageOrder } from "../../src/instrument/presentation.js";
import { questionnaire } from "../../src/instrument/questionnaire.js";
import { loadStudy } from "../../src/study/load.js";
import { smallStudy } from "../support/study.js";

const pma = questionnaire(await loadStudy("pma"), "nao");

test("every order has every page once, with a scenario's two pages together", () => {
  const property = fc.property(fc.integer(), (seed) => {
    const order = drawPageOrder(pma, seededRandom(seed));
    expect(order.slice(0, 2)).toEqual(["introduction", "scale"]);
    expect(order.toSorted()).toEqual([...pma.pages.keys()].sort());
    for (let at = 2; at < order.length; at += 2) expect(order[at + 1]).toBe(`${order[at]}_outcome`);
  });
  fc.assert(property, { seed: 1 });
});

test("each scenario comes first equally often", () => {
  const random = seededRandom("first");
  const firsts = groupBy(
    Array.from({ length: 8000 }, () => drawPageOrder(pma, random)[2]),
    (id) => id,
  );
  const chiSquared = [...firsts.values()].reduce((sum, { length }) => sum + (length - 1000) ** 2 / 1000, 0);
  expect(firsts.size).toBe(8);
  // R: qchisq(0.999, 7)
  expect(chiSquared).toBeLessThan(24.32);
});

test("a sample is spread evenly over its cells, however unequal they are", async () => {
  const each = ["x", "x", "x", "x", "x", "x", "y", "y", "z", "z"].map((kind, n) => ({ kind, n }));
  const pages = [{ id: "{kind}{n}", groups: [{ items: [{ id: "item{n}", text: "Good." }] }] }];
  const sections = [{ id: "rows", each, pages, sample: { size: 5, balanceBy: ["kind"] } }];
  const sampled = questionnaire(await smallStudy({ sections, scores: [], introduction: undefined }), "a");

  const property = fc.property(fc.integer(), (seed) => {
    const cells = groupBy(drawPageOrder(sampled, seededRandom(seed)), (id) => id[0]);
    expect([...cells.values()].map(({ length }) => length).sort()).toEqual([1, 2, 2]);
  });
  fc.assert(property, { seed: 2 });
});
