import { join } from "node:path";
import { expect, test } from "vitest";
import { datasetOf, inventory, simulateAnswers } from "../../../bench/structure-simulation.mjs";
import { analyse } from "../../../src/analysis/analyse.js";
import { reliabilityFinding } from "../../../src/analysis/reliability/findings.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { structureFinding } from "../../../src/analysis/structure/findings.js";
import { seededRandom } from "../../../src/base/random.js";
import { omega } from "../../../src/stats/reliability.js";
import { loadStudy } from "../../../src/study/load.js";
import { scratchFolder } from "../../support/scratch.js";
import { smallStudy } from "../../support/study.js";
import { dataset, notes, person, rows, trust, trustingSetup } from "../datasets.js";

const close = (value: number) => expect.closeTo(value, 5);

async function simulated(traits: number, each: number) {
  const study = await loadStudy(
    join(scratchFolder({ "study.yaml": JSON.stringify(inventory(traits, each)) }), "study.yaml"),
  );
  const draw = (seed: string, size: number, structure = "alike") =>
    simulateAnswers({ traits, each, size, structure, random: seededRandom(seed) });
  return { study, draw };
}

test("a congruence is judged against what as many people reach", async () => {
  const { study, draw } = await simulated(5, 5);
  const people = draw("people", 600);
  const judged = (models: object) => {
    const data = datasetOf(study, people, models);
    const tables = analyse(data, ["structure"]);
    return { found: rows(tables, "structure", { model: "m" }), said: structureFinding.say(resultsOf(data, tables))[0] };
  };

  const alike = judged({ m: draw("alike", 100) });
  expect(alike.found.some(({ congruence }) => congruence < 0.95)).toBe(true);
  expect(alike.said).toMatch(
    /The items grouped as they did for people\. The congruence .* 100 respondents .* people would typically reach/,
  );
  expect(judged({ other: draw("other", 50), m: draw("alike", 100) }).found).toEqual(alike.found);

  expect(judged({ m: draw("regrouped", 100, "items regrouped") }).said).toMatch(
    /The items of (Trait \d, ){3}Trait \d and Trait \d grouped differently than they did for people\./,
  );
  const few = judged({ m: draw("few", 20) });
  expect(few.found.map(({ verdict }) => verdict)).not.toContain("same");
  expect(few.said).toMatch(/cannot tell .*trait.3/i);
});

test(
  "samples of the people's own population are said to differ in about 5% of studies",
  { tags: ["slow"] },
  async () => {
    const { study, draw } = await simulated(3, 4);
    const alarms = Array.from({ length: 300 }, (_, run) => {
      const tables = analyse(datasetOf(study, draw(`people ${run}`, 300), { m: draw(`model ${run}`, 80) }), [
        "structure",
      ]);
      return rows(tables, "structure", { verdict: "different" }).length > 0;
    });
    // 15 are expected, with a standard error of 3.8.
    expect(alarms.filter(Boolean).length).toBeGreaterThan(3);
    expect(alarms.filter(Boolean).length).toBeLessThan(24);
  },
  120_000,
);

test("loadings, omega and the correlations between scores are those of R's psych, also for people alone", async () => {
  const { study, draw } = await simulated(2, 4);
  const [people, model] = [draw("people", 150), draw("model", 150)];
  const tables = analyse(datasetOf(study, people, { m: model }), ["structure"]);
  const loadings = (kind: string) => rows(tables, "loadings", { kind }).map(({ loading }) => loading);

  // psych 2.6.1: omega(x[items], nfactors = 1, flip = FALSE)$omega.tot
  expect(rows(tables, "omega").map((row) => row.omega)).toEqual([0.710619, 0.675825, 0.539666, 0.669243].map(close));
  // varimax(principal(x, 2, rotate = "none")$loadings, eps = 1e-15)
  expect(loadings("people")).toEqual(
    [
      ...[0.706398, 0.706307, 0.758509, 0.71168, -0.058663, 0.235037, 0.027259, 0.224387],
      ...[0.018073, 0.009326, 0.113893, 0.234794, 0.540303, 0.703831, 0.771415, 0.750696],
    ].map(close),
  );
  // Procrustes(principal(y, 2, rotate = "none")$loadings, the people's)
  expect(loadings("model")).toEqual(
    [
      ...[0.313364, 0.697319, 0.703346, 0.753518, -0.168821, 0.177871, 0.031714, 0.068658],
      ...[-0.025037, 0.012112, 0.020242, 0.059666, 0.519526, 0.657105, 0.76719, 0.827195],
    ].map(close),
  );
  // corr.test(scores)$ci
  expect(rows(tables, "score_correlations")).toMatchObject([
    {
      kind: "people",
      a: "trait_0",
      b: "trait_1",
      n: 150,
      r: close(0.281318),
      ci_low: close(0.126772),
      ci_high: close(0.42253),
    },
    { kind: "model", r: close(0.077277), ci_low: close(-0.084025), ci_high: close(0.234633) },
  ]);

  const alone = analyse(datasetOf(study, people, {}), ["structure"]);
  for (const id of ["omega", "loadings", "score_correlations"])
    expect(rows(alone, id)).toEqual(rows(tables, id, { kind: "people" }));
});

test("omega is withheld where one factor would explain more than all of an item", () => {
  // The first item's squared loading is .8 × .8 / .4 = 1.6.
  expect(
    omega([
      [1, 0.8, 0.8],
      [0.8, 1, 0.4],
      [0.8, 0.4, 1],
    ]),
  ).toBeNull();
});

test("response style uses weights, and alpha and rank tests say that they do not", async () => {
  const scores = [1, 3, 4, 2];
  const weighing = (weight: number) =>
    ["a", "b"].flatMap((condition) =>
      scores.map((score) => person(condition, trust(score), { weight: score === 1 ? weight : 1 })),
    );
  const study = await smallStudy();
  const [data, plain] = [5, 1].map((weight) =>
    dataset(study, weighing(weight), [trustingSetup("m", { a: Array(20).fill(3) })]),
  );
  const [tables, plainTables] = [data, plain].map((one) =>
    analyse(one, ["structure", "reliability", "conditionTests"]),
  );

  expect(rows(tables, "response_style")).toMatchObject([
    { kind: "people", weighted: true, extreme: 5 / 8, midpoint: 1 / 8, unweighted_extreme: 1 / 4 },
    { kind: "model", weighted: false, midpoint: 1, unweighted_extreme: null },
  ]);
  for (const id of ["reliability", "item_statistics", "model_reliability", "kruskal_wallis", "dunn"]) {
    expect(rows(tables, id)).toEqual(rows(plainTables, id));
    expect(notes(tables, id)).toContain("unweighted");
    expect(notes(plainTables, id)).not.toContain("unweighted");
  }
  expect(reliabilityFinding.say(resultsOf(data, tables))).toContain("unweighted α");
});
