import { expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { callsOf } from "../../../src/models/asking/cell-calls.js";
import { planSetups } from "../../../src/models/plan.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { choice, page, rating, studyOf } from "../../instrument/instruments.js";
import { smallStudy } from "../../support/study.js";
import { tally } from "../../support/survey.js";
import { startMock } from "../providers/mock-servers.js";
import { startLab } from "../running.js";
import { itemsIn, petStudy } from "./pets.js";

const models = [modelSpec("simulated:a")];
const plan = (study, choices = {}) => planSetups(study, { models, ...choices })[0];
const anchors = [page("anchor", [rating("more", { text: "More than {anchor}?" })]), page("guess", [rating("guess")])];

test("a conversation is the default only where asking by item cannot serve", async () => {
  const conditions = ["10", "90"].map((anchor) => ({ id: `at_${anchor}`, vars: { anchor } }));
  const draws = [{ id: "anchor", values: [10, 90] }];
  const [byCondition, byDraw] = [await studyOf(anchors, { conditions }), await studyOf(anchors, { draws })];
  const inStory = await studyOf([page("one", [rating("guess")], { text: "It was {anchor}." })], { draws });

  const studies = [await smallStudy(), inStory, await petStudy(), byCondition, byDraw];
  expect(studies.map((study) => plan(study).asking)).toEqual(["item", "item", ...Array(3).fill("conversation")]);
  expect(() => plan(byCondition, { asking: "item" })).toThrow(
    /item guess in conditions at_10 and at_90.*asking conversation/,
  );
  expect(plan(byDraw, { asking: "item" }).caveats[0].sentence).toContain("leaves out 1 item: guess");
});

test("a conversation is refused too where the template drops what differs", async () => {
  const study = await smallStudy({
    sections: [{ id: "main", pages: [page("one", [rating("trust")])] }],
    scores: [],
    models: { prompt: { template: "{statement}\n{options}" } },
  });
  expect(() => plan(study, { asking: "conversation" })).toThrow(/same prompt for item trust/);
});

test("asking by item leaves out what depends on an answer, and says so", async () => {
  const study = await petStudy();
  const setup = plan(study, { asking: "item" });
  expect([...callsOf(study, setup)].map(({ item }) => item.id)).toEqual(["owns", "mood"]);
  expect(setup.caveats[0].sentence).toContain("leaves out 3 items: walks, feeds, wish");
});

test("by item, rules on factors and draws decide who is asked, and no call is left pending for the others", async () => {
  const items = [
    rating("robots", { showIf: { factor: "agent", oneOf: ["robot"] } }),
    rating("dear", { text: "Statement dear at {price}", showIf: { draw: "price", oneOf: ["high"] } }),
    rating("film", { unsettled: "It lacks its film." }),
  ];
  const factors = [{ id: "agent", levels: [{ id: "nurse" }, { id: "robot" }] }];
  const lab = await startLab(
    await studyOf([page("one", items, { text: "{condition} at {price}." })], {
      factors,
      draws: [{ id: "price", values: ["low", "high"] }],
    }),
  );
  const mock = await startMock("openai", "Rating: 4");

  await lab.run(mock.spec(), { repeats: 20 });

  const sent = tally(mock.requests.map(({ user }) => `${/\w+ at \w+(?=\.)/.exec(user)} ${itemsIn(user)}`));
  expect(Object.keys(sent).sort()).toEqual([
    ...["nurse at high dear", "robot at high dear", "robot at high robots", "robot at low robots"],
  ]);
  expect(sent["robot at high robots"] + sent["robot at low robots"]).toBe(20);
  expect(await lab.calls()).toEqual({ rated: mock.requests.length });
  expect((await lab.run(mock.spec(), { repeats: 20 })).models).toEqual([]);
});

test("by item, an inner section's story has nothing of its shuffled neighbours", async () => {
  const part = (id) => ({ id, pages: [page(`${id}_story`, [], { text: `Of ${id}.` }), page(id, [rating(id)])] });
  const sections = [
    { id: "outer", sections: [part("first"), { id: "mixed", shuffle: true, sections: [part("left"), part("right")] }] },
  ];
  const study = await studyOf([], { sections });
  expect([...callsOf(study, plan(study))].map(({ prompt }) => prompt.user.match(/Of \w+/g))).toEqual([
    ["Of first"],
    ["Of first", "Of left"],
    ["Of first", "Of right"],
  ]);
});

test("every model and variant gets the same presentations, and every repeat its own", async () => {
  const study = await petStudy({ models: { variants: [{ id: "baseline" }, { id: "json", format: "json" }] } });
  const setups = planSetups(study, { models: [...models, modelSpec("simulated:b")], variants: ["all"], repeats: 8 });
  const orders = setups.map((setup) => [...callsOf(study, setup)].map(({ item }) => item.options[0].id));
  expect(orders).toEqual(Array(4).fill(orders[0]));
  expect(new Set(orders[0]).size).toBe(2);
});

test("the way of asking is part of the setup, and of the later one's name", async () => {
  const lab = await startLab();
  for (const asking of ["item", "conversation", "questionnaire"] as const) await lab.run(models, { asking });
  expect((await lab.status()).setups.map(({ model, planned }) => [model, planned])).toEqual([
    ["simulated:a", 12],
    ["simulated:a (by conversation)", 12],
    ["simulated:a (by questionnaire)", 4],
  ]);
});

const personas = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `p${index}`,
    system: `You are ${index}.`,
    columns: { n: `${index}` },
  }));

test("assigned personas are balanced, and keep their conditions for other models and in a longer, reordered file", async () => {
  const lab = await startLab();
  const conditionsOf = async (model, list) => {
    const { setups } = await lab.run(modelSpec(model), { personas: list, assign: true });
    return Object.fromEntries(setups.map(({ role, assigned }) => [role, assigned]));
  };

  const first = await conditionsOf("simulated:a", personas(6));
  const second = await conditionsOf("simulated:b", personas(12).reverse());

  expect(Object.values(tally(Object.values(first))).sort()).toEqual([1, 1, 2, 2]);
  expect(second).toMatchObject(first);
  expect(tally(Object.values(second))).toEqual({ a: 3, b: 3, c: 3, d: 3 });
  expect(await lab.rows("cells")).toHaveLength((6 + 12) * 3);
  expect((await lab.rows("setups"))[0].persona).toBe('{"n":"0"}');
});

test("assigning personas that have answered every condition sends nothing", async () => {
  const lab = await startLab();
  const mock = await startMock("openai", "Rating: 4");
  await lab.run(mock.spec(), { personas: personas(2) });
  await lab.run(mock.spec(), { personas: personas(2), assign: true });

  expect(mock.requests).toHaveLength(2 * 12);
  expect((await lab.status()).setups.slice(2)).toMatchObject(
    Array(2).fill({ model: "openai:mock (assigned)", planned: 3, calls: { rated: 3 } }),
  );
  await expect(lab.run(mock.spec(), { assign: true })).rejects.toThrow("Only personas");
});

test("a difference in an earlier question is found however rare the draw, and behind another draw's rule", async () => {
  const rare = (id) => ({ id, values: [{ id: "usual", weight: 1000 }, { id: "rare" }] });
  const behind = rating("more", { text: "More than {anchor}?", showIf: { draw: "asked", oneOf: ["rare"] } });
  const studies = [
    await studyOf(anchors, { draws: [rare("anchor")] }),
    await studyOf([page("anchor", [behind], { text: "It is {asked}." }), anchors[1]], {
      draws: [rare("asked"), rare("anchor")],
    }),
  ];
  for (const study of studies) expect(plan(study, { asking: "item" }).caveats[0].sentence).toContain("1 item: guess");
});

test("where conditions differ only in an unsettled item, the others are asked, with a caveat", async () => {
  const film = rating("film", { text: "A film of {condition}", unsettled: "It lacks its film." });
  const study = await studyOf([page("one", [film]), anchors[1]], { conditions: [{ id: "a" }, { id: "b" }] });
  for (const asking of ["item", "conversation", "questionnaire"]) {
    const setup = plan(study, { asking });
    expect([...callsOf(study, setup)].map(({ item }) => item.id)).toEqual(["guess", "guess"]);
    expect(setup.caveats).toMatchObject([{ sentence: expect.stringContaining("not shown (film)"), blocking: false }]);
  }
});

test("simulated models and people mostly pass screen-outs on words, numbers and choices", async () => {
  const screen = (item, test) => page(item.id, [item], { screenOutIf: { not: { item: item.id, ...test } } });
  const study = await studyOf([
    screen(rating("word", { type: "text" }), { contains: "violet" }),
    screen(rating("sum", { type: "number", min: 0, max: 1000 }), { min: 17, max: 17 }),
    screen(choice("pick", ["a", "b", "c", "d", "e"]), { oneOf: ["e"] }),
    page("last", [rating("mood")]),
  ]);
  const { store, run } = await startLab(study);

  await run(models[0], { repeats: 40, temperatures: [1] });
  const people = await simulateParticipants(store, study, { finishers: 20, dropOutRate: 0, carelessRate: 0 });

  const reached = await store.reader.selectFrom("cells").select("repeat").where("item", "=", "mood").execute();
  expect(reached.length).toBeGreaterThan(30);
  expect(people.screenedOut).toBe(0);
});
