import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { structureFinding } from "../../../src/analysis/structure/findings.js";
import { errorsOfOthersMode } from "../../../src/stats/comparison/leave-one-out.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup, trusting, trustingSetup } from "../datasets.js";

const options = (...ids: string[]) => ids.map((id) => ({ id, label: id }));
const poll = (analysis: object = {}) =>
  smallStudy({
    ...{ conditions: [{ id: "all" }], introduction: undefined, scores: [], analysis },
    demographics: [{ id: "area", type: "choice", text: "Where?", options: options("town", "farm") }],
    sections: [
      {
        id: "main",
        pages: [
          {
            id: "only",
            groups: [{ items: [{ id: "q", type: "choice", text: "Well?", options: options("no", "yes") }] }],
          },
        ],
      },
    ],
  });

function stating(yes: number) {
  const model = setup("m", { all: [{}] });
  const stated = { probabilities: [1 - yes, yes], outside: 0, stated: true as const };
  for (const one of model.respondents) one.distributions = new Map([["q", stated]]);
  return model;
}
const close = (value: number, digits = 10) => expect.closeTo(value, digits);

test("published shares stand in for people, beside a uniform guess and a second sample", async () => {
  const study = await poll({ published: { source: "A poll", n: 400, shares: { q: { all: { no: 20, yes: 80 } } } } });
  const tables = analyse(dataset(study, [person("all", { q: "no" })], [stating(0.7)]), ["distributions"]);

  expect(rows(tables, "distribution_distance")).toMatchObject([
    {
      ...{ basis: "stated", reference: "published", weighted: false, wasserstein_scaled: null },
      total_variation: close(0.1),
      total_variation_uniform: close(0.3),
      // Two shares differ by a nearly normal amount, whose mean size is its SD times √(2/π).
      total_variation_second_sample: close(Math.sqrt((2 * 0.8 * 0.2) / 400) * Math.sqrt(2 / Math.PI), 2.5),
    },
  ]);
});

test("weights move the people's shares and lower their effective number", async () => {
  const people = [person("all", { q: "yes" }, { weight: 3 }), person("all", { q: "no" }, { weight: 1 })];
  const tables = analyse(dataset(await poll(), people, [stating(0.5)]), ["distributions"]);

  expect(rows(tables, "distribution_distance_by_item")).toMatchObject([
    { total_variation: 0.25, effective_n: 4 ** 2 / (9 + 1), weighted: true },
  ]);
});

test("the best and the worst served group are named", async () => {
  const group = (area: string, answers: string) =>
    answers.split(" ").map((q) => person("all", { q }, { demographics: { area } }));
  const people = [...group("town", "yes yes yes yes no"), ...group("farm", "yes no no no no")];
  const tables = analyse(dataset(await poll({ effects: { by: "area" } }), people, [stating(0.7)]), ["distributions"]);

  expect(rows(tables, "distance_by_group")).toMatchObject([
    { group: "town", total_variation: close(0.1), served: "best", own_group: false },
    { group: "farm", total_variation: close(0.5), served: "worst" },
  ]);
});

test("the baseline for a choice never sees the person's own answer", () => {
  // Without one x, x and y tie. Without one y, x leads.
  expect(errorsOfOthersMode(["x", "x", "x", "y", "y"])).toEqual([0.5, 0.5, 0.5, 1, 1]);
});

test("a sample that never varies is a finding about structure, and response style counts the ends", async () => {
  const people = trusting({ a: Array.from({ length: 40 }, (_, index) => 1 + (index % 5)) });
  const data = dataset(await smallStudy(), people, [trustingSetup("flat", { a: Array(20).fill(3) })]);
  const tables = analyse(data, ["structure"]);

  expect(rows(tables, "model_reliability")).toMatchObject([{ alpha: null, varies: false, people_alpha: close(1) }]);
  expect(rows(tables, "structure")).toMatchObject([
    { constant_items: 3, congruence: null, baseline_congruence: close(1) },
  ]);
  expect(rows(tables, "response_style")).toMatchObject([
    { kind: "people", extreme: 0.4, midpoint: 0.2, acquiescence: close(0) },
    { kind: "model", extreme: 0, midpoint: 1 },
  ]);
  expect(structureFinding.say(resultsOf(data, tables))[0]).toContain("For flat, the answers never varied");
});
