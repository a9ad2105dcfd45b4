import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { verdictOf } from "../../../src/analysis/compare/verdict.js";
import type { Participant, Setup } from "../../../src/analysis/dataset.js";
import { smallStudy } from "../../support/study.js";
import { dataset, notes, person, rows, setup } from "../datasets.js";

const page = (id: string, ...items: object[]) => ({ id, groups: [{ items }] });
const item = (id: string, more: object = {}) => ({ id, text: `${id}?`, ...more });
const levels = (...ids: string[]) => ids.map((id) => ({ id }));

function studyOf(pages: object[], changes: object = {}) {
  const base = { conditions: levels("a", "b"), introduction: undefined, scores: [], sections: [{ id: "main", pages }] };
  return smallStudy({ ...base, ...changes });
}
const oneItem = (changes: object = {}) => studyOf([page("only", item("q"))], changes);
const answering = (byCondition: Record<string, number[]>, id = "q") =>
  Object.entries(byCondition).flatMap(([condition, values]) =>
    values.map((value) => person(condition, { [id]: value })),
  );
const effects = async (study: ReturnType<typeof studyOf>, people: Participant[], setups: Setup[] = []) =>
  analyse(dataset(await study, people, setups), ["effects"]);
const close = (value: number) => expect.closeTo(value, 5);
const asAnswers = (values: number[]) => values.map((q) => ({ q }));

/** The t quantile for 95% on two degrees of freedom. */
const T2 = 4.302653;

test("people alone get Welch's test", async () => {
  const tables = await effects(oneItem(), answering({ a: [1, 2, 3], b: [3, 4, 5] }));
  // Both variances are 1, so SE = √(2/3) on 4 degrees of freedom, whose t quantile is 2.776445.
  const margin = 2.776445 * Math.sqrt(2 / 3);
  expect(rows(tables, "effects")).toMatchObject([
    { contrast: "condition: b - a", estimate: 2, ci_low: close(2 - margin), d: 2, gap: null, verdict: null },
  ]);
});

test("a setup asked once at temperature 0 is a fixed value, and a sampled one needs two answers in a cell", async () => {
  const once = { a: [{ q: 1 }], b: [{ q: 5 }] };
  const setups = [setup("fixed", once), setup("sampled", once, { temperature: 1 })];
  const [people, fixed, sampled] = rows(
    await effects(oneItem(), answering({ a: [1, 2, 3], b: [3, 4, 5] }), setups),
    "effects",
  );

  expect(fixed).toMatchObject({ estimate: 4, p: null, d: null, gap: 2, gap_ci_low: close(4 - people.ci_high) });
  expect(sampled).toMatchObject({ estimate: 4, ci_low: null, gap: 2, gap_ci_low: null, verdict: null });
});

test("personas who answer every condition are contrasted one by one, with their repeats averaged", async () => {
  const personas = setup(
    "m",
    { a: asAnswers([1, 1, 2, 2, 1, 3]), b: asAnswers([2, 2, 4, 4, 5, 5]) },
    { kind: "personas" },
  );
  for (const one of personas.respondents) one.persona = { id: `persona ${Math.ceil(one.repeat / 2)}`, columns: {} };
  // Their own effects are 1, 2 and 3.
  expect(rows(await effects(oneItem(), [], [personas]), "effects")).toMatchObject([
    { n: 3, estimate: close(2), ci_high: close(2 + T2 / Math.sqrt(3)) },
  ]);
});

test("a setup's repeats are not paired across conditions by their number", async () => {
  const repeats = setup("m", { a: asAnswers([1, 2, 3]), b: asAnswers([3, 4, 5]) }, { temperature: 1 });
  const [people, model] = rows(
    await effects(oneItem(), answering({ a: [1, 2, 3], b: [3, 4, 5] }), [repeats]),
    "effects",
  );
  expect(model).toMatchObject({ n: 6, ci_low: close(people.ci_low) });
});

test("the rows of an each are a factor within respondents", async () => {
  const each = [{ who: "child" }, { who: "adult" }];
  const sections = [{ id: "victim", each, pages: [page("story_{who}", item("blame_{who}"))] }];
  const people = [2, 3, 4].map((blame_adult) => person("a", { blame_child: 1, blame_adult }));
  const tables = await effects(studyOf([], { sections, conditions: levels("a") }), [
    ...people,
    person("a", { blame_child: 5 }),
  ]);

  expect(rows(tables, "effects")).toMatchObject([
    { outcome: "blame", contrast: "victim: adult - child", n: 3, estimate: 2, ci_low: close(2 - T2 / Math.sqrt(3)) },
  ]);
});

test("an item is contrasted only where it is shown, and a score only where the same items are", async () => {
  const factors = [
    { id: "agent", levels: levels("nurse", "robot") },
    { id: "harm", levels: levels("mild", "severe") },
  ];
  const showIf = { factor: "agent", oneOf: ["robot"] };
  const study = studyOf([page("only", item("q", { showIf }), item("r"), item("s", { showIf }))], {
    ...{ conditions: undefined, factors },
    scores: [{ id: "both", items: ["r", "s"], minAnswered: 0.5 }],
  });
  const people = [
    ...answering({ nurse_mild: [1, 1], nurse_severe: [2, 2] }, "r"),
    ...[1, 2].flatMap((q) => [
      person("robot_mild", { q, r: 1, s: 5 }),
      person("robot_severe", { q: q + 3, r: 5, s: 5 }),
    ]),
  ];
  const tables = await effects(study, people);

  expect(rows(tables, "effects")).toMatchObject([
    { outcome: "both", contrast: "harm: severe - mild", estimate: (1 + 2) / 2 },
    { outcome: "q", contrast: "harm: severe - mild", estimate: 3 },
  ]);
  expect(notes(tables, "effects")).toContain("Not shown whole in every condition");
});

test("an item behind an earlier answer is contrasted only if the study names it, and then with a warning", async () => {
  const pages = [page("first", item("gate")), page("second", item("q", { showIf: { item: "gate", min: 4 } }))];
  const people = answering({ a: [1, 2], b: [4, 5] });

  const unnamed = await effects(studyOf(pages), people);
  const named = await effects(studyOf(pages, { analysis: { primary: ["q"] } }), people);

  expect(rows(unnamed, "effects", { outcome: "q" })).toEqual([]);
  expect(notes(unnamed, "effects")).toContain("an earlier answer decides who is asked: q");
  expect(rows(named, "effects", { outcome: "q" })).toMatchObject([{ estimate: 3 }]);
  expect(notes(named, "effects")).toContain("need not be an effect of the condition: q");
});

test("declared contrasts and draws join the default ones, and Holm's family is the primary outcomes", async () => {
  const study = studyOf([page("only", item("q", { text: "At {price}?" }), item("r"))], {
    conditions: levels("a", "b", "c"),
    draws: [{ id: "price", values: ["low", "high"] }],
    analysis: {
      primary: ["q"],
      effects: { draws: ["price"], contrasts: [{ id: "trend", weights: { a: -1, b: -1, c: 2 } }] },
    },
  });
  const people = ["a", "b", "c"].flatMap((condition, at) =>
    ["low", "high"].map((price, more) =>
      person(condition, { q: 1 + at + more, r: 1 + more }, { draws: new Map([["price", price]]) }),
    ),
  );
  const tables = await effects(study, people);

  const own = rows(tables, "effects", { outcome: "q" });
  expect(Object.fromEntries(own.map(({ contrast, estimate }) => [contrast, estimate]))).toEqual({
    trend: 3,
    "condition: b - a": 1,
    "condition: c - a": 2,
    "price: high - low": 1,
  });
  const [clearest] = own.toSorted((first, second) => first.p - second.p);
  expect(clearest.p_holm).toBeCloseTo(4 * clearest.p, 10);
  expect(rows(tables, "effects", { outcome: "r" }).map(({ p_holm }) => p_holm)).toEqual([null, null, null, null]);
});

test("200 conditions on 20 items give a bounded table that says what it leaves out", async () => {
  const ids = (prefix: string, length: number) => Array.from({ length }, (_, index) => prefix + index);
  const study = studyOf([page("only", ...ids("q", 20).map((id) => item(id)))], {
    conditions: levels(...ids("c", 200)),
  });
  const answers = Object.fromEntries(ids("q", 20).map((id) => [id, 3]));
  const tables = await effects(
    study,
    ids("c", 200).map((condition) => person(condition, answers)),
  );

  expect(rows(tables, "effects")).toHaveLength(5 * 199);
  expect(notes(tables, "effects")).toContain("Left out unless named in analysis.primary");
});

test.each([
  ["matched", 1, 1.1, 0.3],
  ["undecided", 1, 1.3, 0.6],
  ["invented", 0.1, 2, 0.6],
  ["missed", 2, 0.1, 0.6],
  ["reversed", 1, -1, 0.6],
  ["larger", -1, -2, 0.6],
  ["smaller", -2, -1, 0.6],
  ["reversed", 0.15, -0.15, 0.1],
  ["missed", 0.3, 0, 0.1],
])("the verdict is %s for effects of %d and %d", (verdict, people, model, margin) => {
  const within = (estimate: number) => ({
    n: 9,
    estimate,
    ciLow: estimate - margin,
    ciHigh: estimate + margin,
    p: null,
    d: null,
  });
  expect(verdictOf(within(people), within(model), within(model - people), 0.5)).toBe(verdict);
});

test.each([
  [{ primary: ["nothing"] }, "there is no outcome nothing"],
  [{ effects: { contrasts: [{ id: "c", weights: { a: 1, b: -0.9 } }] } }, "must add up to 0, but add up to 0.1"],
  [{ effects: { contrasts: [{ id: "c", weights: { a: 1, z: -1 } }] } }, "there is no condition z"],
  [{ effects: { by: "q" } }, "q is part of the questionnaire"],
  [{ effects: { draws: ["price"] } }, "there is no draw price"],
  [{ published: { source: "A poll", shares: { q: { a: { 1: 20, 2: 30 } } } } }, "must add up to about 100"],
  [{ published: { source: "A poll", shares: { q: { a: { 9: 100 } } } } }, "q has no answer 9"],
])("a study whose analysis is %j is refused", async (analysis, message) => {
  await expect(oneItem({ analysis })).rejects.toThrow(message);
});
