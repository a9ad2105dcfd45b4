import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { ONE_DRAW } from "../../../src/analysis/compare/quantity.js";
import { variablesReachedByChance } from "../../../src/instrument/chance.js";
import { ASKING_WAYS } from "../../../src/models/asking/ways.js";
import { infer } from "../../../src/stats/estimate/inference.js";
import { meanOf } from "../../../src/stats/estimate/means.js";
import { observationsOf } from "../../../src/stats/estimate/observations.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup } from "../datasets.js";

const item = (id: string, more: object = {}) => ({ id, text: `${id}?`, ...more });
const page = (id: string, more: object = {}, own: object = {}) => ({
  id,
  groups: [{ items: [item(id, own)] }],
  ...more,
});
const choice = (fixed: boolean) => ({
  ...{ type: "choice", shuffle: true },
  options: [
    { id: "x", label: "X" },
    { id: "y", label: "Y", fixed },
  ],
});
const draws = [{ id: "anchor", values: [50, 450] }];
const anchored = { pages: [page("q", {}, { text: "More than {anchor}?" })] };

const studyAround = (middle: object, changes: object = {}) =>
  smallStudy({
    ...{ conditions: [{ id: "a" }, { id: "b" }], introduction: undefined, scores: [], ...changes },
    sections: [
      { id: "start", pages: [page("before")] },
      { id: "middle", ...middle },
      { id: "end", pages: [page("after")] },
    ],
  });

const shuffledItems = { pages: [{ id: "both", groups: [{ shuffle: true, items: [item("q"), item("r")] }] }] };

test.each([
  ["nothing random", { pages: [page("q")] }, {}, "", ""],
  ["a drawn question", anchored, { draws }, "q", "q after"],
  ["a drawn story", { pages: [page("q", { text: "It cost {anchor}." })] }, { draws }, "q after", "q after"],
  ["shuffled options", { pages: [page("q", {}, choice(false))] }, {}, "q", "q after"],
  ["options of which only one may move", { pages: [page("q", {}, choice(true))] }, {}, "", ""],
  ["shuffled items", shuffledItems, {}, "", "q r after"],
  ["shuffled pages", { shuffle: true, pages: [page("q"), page("r")] }, {}, "", "q r after"],
  ["a sample of pages", { sample: { size: 1 }, pages: [page("q"), page("r")] }, {}, "", "q r after"],
])("what chance reaches in each way of asking, given %s", async (_, middle, changes, byItem, inConversation) => {
  const [asked] = (await studyAround(middle, changes)).questionnaires;
  expect(ASKING_WAYS.map((way) => [...variablesReachedByChance(asked, way)].join(" "))).toEqual([
    byItem,
    inConversation,
    inConversation && `before ${inConversation}`,
  ]);
});

/** People answer 2, 3 and 4 in both conditions. The model always answers 1 in one, and 5 in the other. */
async function resultsOf(asking: string, repeats: number) {
  const answers = (value: number) => ({ before: value, q: value, after: value });
  const people = ["a", "b"].flatMap((condition) => [2, 3, 4].map((value) => person(condition, answers(value))));
  const model = setup("m", { a: Array(repeats).fill(answers(1)), b: Array(repeats).fill(answers(5)) }, { asking });
  const tables = analyse(dataset(await studyAround(anchored, { draws }), people, [model]));
  return (table: string, outcome: string) => rows(tables, table, { outcome, model: "m" })[0];
}

const FIXED = { estimate: 4, se: 0, verdict: "invented" };

test("one respondent at temperature 0 gets no verdict on what follows a draw", async () => {
  const row = await resultsOf("conversation", 1);
  const { reason } = ONE_DRAW;
  expect(row("effects", "after")).toMatchObject({ estimate: 4, se: null, gap_ci_low: null, verdict: null, reason });
  expect(row("factorial_anova", "after")).toMatchObject({ f: null, reason });
  expect(row("effects", "before")).toMatchObject(FIXED);
  expect((await resultsOf("item", 1))("effects", "after")).toMatchObject(FIXED);
});

test("repeats that agree after a draw get the variance floor", async () => {
  const row = await resultsOf("conversation", 2);
  // The people's variance is 1. Four drawn cells of 1 df have the ratio 0, and four assumed draws have 1, so the floor
  // is 4 / 8. The effect's variance is 0.5 / 2 + 0.5 / 2, and F = 4² / 0.5.
  expect(row("effects", "after").se).toBeCloseTo(Math.sqrt(0.5), 9);
  expect(row("factorial_anova", "after").f).toBeCloseTo(32, 9);
  expect(row("effects", "before")).toMatchObject(FIXED);
  expect(row("factorial_anova", "before").f).toBeNull();
});

test("fixed values that cancel but for rounding are no effect", () => {
  const fixed = (value: number, unit: number) =>
    meanOf([observationsOf({ values: Float64Array.of(value), units: Int32Array.of(unit), weights: null })], "fixed");
  const terms = [0.1, 0.2, -0.3].map((value, unit) => [fixed(value, unit), 1] as const);
  expect(infer(new Map(terms))).toMatchObject({ estimate: 0, se: 0 });
});
