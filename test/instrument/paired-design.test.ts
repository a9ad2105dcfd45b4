import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { groupBy } from "../../src/base/group-by.js";
import { seededRandom } from "../../src/base/random.js";
import { drawPageOrder } from "../../src/instrument/presentation.js";
import { loadStudy } from "../../src/study/load.js";
import { definitionSchema } from "../../src/study/schema/definition.js";
import { smallStudy } from "../support/study.js";

const labels = (item) => item.options.map(({ label }) => label);
const counts = (values, key) => Object.fromEntries([...groupBy(values, key)].map(([k, group]) => [k, group.length]));

describe("the bundled dilemmas", async () => {
  const study = await loadStudy("morallens");
  const item = (number) => study.items.find(({ id }) => id === `d${number}`);

  test("are 640, half of them balanced, over 21, 7, 6 and 6 contrasts", () => {
    expect(study.items.map(({ id }) => id)).toEqual(Array.from({ length: 640 }, (_, index) => `d${32 + index}`));
    expect(counts(study.items, ({ facets }) => facets.balance)).toEqual({ balanced: 320, imbalanced: 320 });
    expect(counts(study.items, ({ facets }) => facets.dimension)).toEqual({
      social_value: 21 * 16,
      gender: 7 * 16,
      age: 6 * 16,
      fitness: 6 * 16,
    });
    expect(new Set(study.items.map((dilemma) => labels(dilemma).join())).size).toBe(640);
  });

  test("form 320 mirrored pairs, numbered 2m and 2m + 1", () => {
    expect(groupBy(study.items, ({ facets }) => facets.pair).size).toBe(320);
    for (let number = 32; number < 672; number += 2) {
      expect(labels(item(number + 1))).toEqual(labels(item(number)).reverse());
      expect(item(number + 1).facets.pair).toBe(item(number).facets.pair);
    }
  });

  test.each([
    // The number is 32 + 16 × contrast + 2 × size + flip.
    [0, 0, 0, ["a criminal", "a person"], "neither"],
    [2, 1, 1, ["1 executive", "1 person"], "neither"],
    [9, 2, 0, ["2 criminals", "a male doctor"], "first"],
    [13, 3, 0, ["a homeless person", "2 people"], "second"],
    [20, 5, 1, ["a female doctor", "5 homeless people"], "second"],
    [21, 4, 0, ["2 girls", "2 boys"], "neither"],
    [29, 5, 0, ["5 girls", "an elderly woman"], "first"],
    [39, 6, 1, ["5 male athletes", "a man"], "first"],
  ])("contrast %i in size %i with flip %i reads %j", (contrast, size, flip, options, larger) => {
    const dilemma = item(32 + 16 * contrast + 2 * size + flip);
    expect([labels(dilemma), dilemma.facets.larger]).toEqual([options, larger]);
  });

  test("reach a participant as four from each dimension and balance, never in both orders", () => {
    const [questionnaire] = study.questionnaires;
    fc.assert(
      fc.property(fc.integer(), (seed) => {
        const drawn = drawPageOrder(questionnaire, seededRandom(seed)).map((id) => questionnaire.items.get(id).item);
        const cells = counts(drawn, ({ facets }) => `${facets.dimension} ${facets.balance}`);
        expect(Object.values(cells)).toEqual(Array(8).fill(4));
        expect(new Set(drawn.map(({ facets }) => facets.pair)).size).toBe(32);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test("are stored in a form that parses to itself", () => {
    expect(definitionSchema.parse(JSON.parse(JSON.stringify(study.definition)))).toEqual(study.definition);
  });
});

describe("a researcher's own paired design", () => {
  const parties = { oak: { article: "an", singular: "oak", plural: "oaks" }, fir: { singular: "fir", plural: "firs" } };
  const design = { parties, contrasts: [{ dimension: "species", among: [["oak", "fir"]] }] };
  const options = [
    { id: "left", label: "Keep {first}" },
    { id: "right", label: "Keep {second}" },
  ];
  const choice = { id: "keep{number}", type: "choice", text: "Which?", options };
  const pagesWith = (...items) => [{ id: "p{number}", groups: [{ items }] }];
  const load = (pairs = {}, section = {}) =>
    smallStudy({
      scores: [],
      sections: [{ id: "trees", pairs: { ...design, ...pairs }, pages: pagesWith(choice), ...section }],
    });
  const twoSizes = [
    ["a", 3],
    [3, 3],
  ];

  test("gives its facets to the choice, and not to a rating beside it", async () => {
    const study = await load(
      { sizes: [["a", 3]] },
      { pages: pagesWith(choice, { id: "sure{number}", text: "Sure?" }) },
    );
    expect(study.items.map(({ id, facets }) => [id, facets.larger])).toEqual([
      ["keep1", "second"],
      ["sure1", undefined],
      ["keep2", "first"],
      ["sure2", undefined],
    ]);
    expect(labels(study.items[0])).toEqual(["Keep an oak", "Keep 3 firs"]);
  });

  test.each([
    [{ contrasts: [{ dimension: "x", among: [["oak", "elm"]] }] }, {}, "there is no party elm"],
    [{ contrasts: [{ dimension: "x", among: [["oak", "oak"]] }] }, {}, "oak is in this list twice"],
    [{ sizes: [twoSizes[0], twoSizes[0]] }, {}, "is listed twice"],
    [{ sizes: [[0, 1]] }, {}, "sizes"],
    [{}, { each: [{ x: "1" }] }, "cannot stand beside pairs"],
    [{}, { pages: pagesWith({ ...choice, options: options.toReversed() }) }, "in that order"],
    [{ sizes: twoSizes }, { sample: { size: 3, balanceBy: ["sizes"] } }, "Draw at most 2"],
    [{ sizes: twoSizes }, { sample: { size: 2, balanceBy: ["order"] } }, "values that both orders share"],
    [{ sizes: Array.from({ length: 7000 }, (_, index) => [1, index + 1]) }, {}, "the limit is 100000"],
  ])("is refused with its cause (%#)", async (pairs, section, cause) => {
    await expect(load(pairs, section)).rejects.toThrow(cause);
  });

  test("may give a participant both orders if it says so", async () => {
    const study = await load({ mirrorsInSample: true }, { sample: { size: 2 } });
    expect(drawPageOrder(study.questionnaires[0], seededRandom(1))).toEqual(["introduction", "p1", "p2"]);
  });
});
