import { expect, test } from "vitest";
import { attributeDesigns, profileValue } from "../../src/study/attribute-designs.js";
import { outcomesOf, repeatedOutcomesOf } from "../../src/study/outcomes.js";
import { conjointStudy } from "../support/conjoint-study.js";
import { smallStudy } from "../support/study.js";

const page = (id, items) => ({ id, groups: [{ items }] });
const rowStudy = (section, changes = {}) =>
  smallStudy({ scores: [], sections: [{ id: "cases", ...section }], ...changes });

test("a conjoint is described by its attributes, ties, outcomes and profiles", async () => {
  const study = await conjointStudy({}, { analysis: { primary: ["pick"] } });
  const [design, other] = attributeDesigns(study);
  expect(other).toBeUndefined();
  expect(design.attributes[1]).toEqual({
    id: "language",
    label: "Language",
    values: [
      { id: "fluent", label: "Speaks fluently", chance: 0.5 },
      { id: "broken", label: "Needs an interpreter", chance: 0.5 },
    ],
  });
  // Five of the nine pairs of job and education are allowed, and three of those have a cook.
  const allowed = ["cook none", "cook school", "cook degree", "surgeon degree", "lawyer degree"];
  expect(design.ties).toEqual([
    {
      attributes: ["job", "education"],
      combinations: allowed.map((pair) => ({ values: pair.split(" "), chance: 0.2 })),
    },
  ]);
  expect(design.attributes[0].values[0].chance).toBeCloseTo(3 / 5);
  expect(design.outcomes).toEqual([
    { id: "pick", label: "Whom would you admit?", kind: "choice", range: { min: 0, max: 1 }, primary: true },
    { id: "rate", label: "rate", kind: "rating", range: { min: 1, max: 5 }, primary: false },
  ]);
  expect(design.profiles.map(({ task, profile }) => `${task}.${profile}`).join(" ")).toBe("1.1 1.2 2.1 2.2 3.1 3.2");
  expect(design.profiles[3].draws.get("job")).toBe("job_2_2");

  const answers = new Map(Object.entries({ pick_2: "2", rate_2_1: 4 }));
  expect(design.profiles.map((one) => profileValue(one, "pick", answers))).toEqual([null, null, 0, 1, null, null]);
  expect(design.profiles.map((one) => profileValue(one, "rate", answers))).toEqual([null, null, 4, null, null, null]);
  expect([outcomesOf(study), repeatedOutcomesOf(study)]).toEqual([[], []]);
});

test("a row's draws belong to that row's answers, and unlike ties them", async () => {
  const options = ["a", "b"].map((id) => ({ id, label: id.toUpperCase() }));
  const study = await rowStudy({
    each: [{ task: "t_1" }, { task: "t_2" }],
    draws: [
      { id: "left", values: [{ id: "x", weight: 2 }, "y", "z"] },
      { id: "right", values: ["x", "y", "z"], unlike: ["left"] },
    ],
    pages: [page("{task}", [{ id: "pick_{task}", type: "choice", text: "{left} or {right}?", options }])],
  });
  const [{ kind, ties, outcomes, profiles }] = attributeDesigns(study);
  expect([kind, outcomes.map(({ id }) => id)]).toEqual(["each", ["pick:b"]]);
  // The left value has the chances 1/2, 1/4 and 1/4, and the right one is then either of the two others.
  expect(ties[0].combinations.map(({ values, chance }) => `${values.join("")} ${chance}`)).toEqual([
    ...["xy 0.25", "xz 0.25"],
    ...["yx 0.125", "yz 0.125", "zx 0.125", "zy 0.125"],
  ]);
  expect(profiles[1]).toEqual({
    ...{ task: 2, profile: 1, draws: new Map(Object.entries({ left: "left_2", right: "right_2" })) },
    answers: new Map([["pick:b", { variable: "pick_t_2", option: "b" }]]),
  });
});

test("the rows of an inner section are pooled over the outer rows, whose draws they share", async () => {
  const inner = {
    id: "offers",
    each: [{ offer: "1" }, { offer: "2" }],
    draws: [{ id: "price", values: ["low", "high"] }],
    pages: [page("{shop}{offer}", [{ id: "buy_{shop}_{offer}", text: "{brand} at {price}" }])],
  };
  const draws = [{ id: "brand", values: ["old", "new"] }];
  const designs = attributeDesigns(await rowStudy({ each: [{ shop: "a" }, { shop: "b" }], draws, sections: [inner] }));
  expect(designs.map(({ section }) => section)).toEqual(["offers"]);
  expect(
    designs[0].profiles.map(({ draws, answers }) => [...draws.values(), answers.get("buy").variable].join()),
  ).toEqual([
    "brand_1,price_1_1,buy_a_1",
    "brand_1,price_1_2,buy_a_2",
    "brand_2,price_2_1,buy_b_1",
    "brand_2,price_2_2,buy_b_2",
  ]);
});

test("within-subject levels are the rows' values, whatever words those share", async () => {
  const rows = ["man_hits_dog", "dog_hits_man"];
  const items = ["blame", "warm", "able"].map((name) => ({ id: `${name}_{story}`, text: `${name} {story}` }));
  const score = (name, row) => ({ id: `mean_${name}_${row}`, items: [`${name}_${rows[row]}`] });
  // The scores are listed in another order for each row.
  const scores = [score("warm", 0), score("able", 0), score("able", 1), score("warm", 1)];
  const study = await rowStudy({ each: rows.map((story) => ({ story })), pages: [page("{story}", items)] }, { scores });
  const found = repeatedOutcomesOf(study).map(({ id, levels }) => [
    id,
    ...levels.map((one) => `${one.id}=${one.outcomes[0].id}`),
  ]);
  expect(found).toEqual([
    ["mean_warm", "man_hits_dog=mean_warm_0", "dog_hits_man=mean_warm_1"],
    ["mean_able", "man_hits_dog=mean_able_0", "dog_hits_man=mean_able_1"],
    ["blame", "man_hits_dog=blame_man_hits_dog", "dog_hits_man=blame_dog_hits_man"],
  ]);
});
