import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { resultsOf } from "../../src/analysis/results.js";
import { closestFinding } from "../../src/analysis/sae/findings.js";
import { rankBySae } from "../../src/analysis/sae/sae.js";
import { smallStudy } from "../support/study.js";
import { dataset, notes, rows, setup, syntheticSample, trusting, trustingSetup } from "./datasets.js";

const near = (value: number) => expect.closeTo(value, 5);

/** Medians 2, 3, 4 and 4. */
const people = trusting({ a: [1, 2, 2, 2, 3], b: [2, 3, 3, 3, 4], c: [3, 4, 4, 4, 5], d: [1, 2, 4, 5, 5] });
const analysed = async (setups: any[], changes = {}) => analyse(dataset(await smallStudy(changes), people, setups));

describe("SAE", () => {
  const close = trustingSetup("close", { a: 2, b: 3, c: 4, d: 5 });
  const far = trustingSetup("far", { a: 5, b: 5, c: 1, d: 4 });

  test("sums the distances between medians, and ranks the closest first", async () => {
    const tables = await analysed([far, close]);

    expect(rows(tables, "sae")).toMatchObject([
      { model: "close", rank: 1, sae: 0 + 0 + 0 + 1, sae_low: 0, cells: 4, first_share: expect.closeTo(1, 1) },
      { model: "far", rank: 2, sae: 3 + 2 + 3 + 0 },
    ]);
    expect(rows(tables, "sae_by_cell", { model: "far", condition: "c" })).toMatchObject([
      { reference_value: 4, model_median: 1, difference: -3, absolute_error: 3 },
    ]);
    expect(rows(tables, "sae_pairs")).toMatchObject([
      { model: "close", other_model: "far", difference: -7, distinguishable: true },
    ]);
  });

  test("takes a model's median over its repeats", async () => {
    const varied = trustingSetup("varied", { a: [1, 2, 5], b: 3, c: 4, d: 5 });

    expect(rows(await analysed([varied]), "sae")).toMatchObject([{ sae: 0 + 0 + 0 + 1 }]);
  });

  test("calls a setup whose calls are pending unfinished, and not unreadable", async () => {
    const begun = trustingSetup("begun", { d: 4 });
    begun.calls.pending = 9;
    const data = dataset(await smallStudy(), people, [close, begun]);

    const tables = analyse(data);

    const said = `${notes(tables, "sae")} ${closestFinding.say(resultsOf(data, tables))}`;
    expect(said).toMatch(/Not ranked, being unfinished: begun.*1 setup is not ranked, being unfinished/s);
    expect(said).not.toMatch(/too few readable/i);
  });

  test("has no total with a cell missing, so refusing the hardest cell wins nothing", async () => {
    const evasive = trustingSetup("evasive", { a: 3, b: 3, c: 4 });
    const honest = trustingSetup("honest", { a: 2, b: 3, c: 4, d: 1 });
    const broken = trustingSetup("broken", { d: 4 });

    const tables = await analysed([evasive, broken, honest]);

    expect(rows(tables, "sae")).toMatchObject([
      { model: "honest", rank: 1, sae: 3, shared_cells: 3, shared_sae: 0 },
      { model: "evasive", rank: 2, sae: null, sae_high: null, shared_sae: 1 },
      { model: "broken", rank: null, sae: null, shared_sae: null, cells: 1 },
    ]);
    expect(notes(tables, "sae")).toContain("Too few readable cells to be ranked: broken");
    expect(rows(tables, "sae_by_score", { model: "evasive" })).toMatchObject([{ sae: null }]);
    const ranking = rankBySae(dataset(await smallStudy(), people), [evasive, broken, honest]);
    expect(ranking).toMatchObject({
      sharedCells: 3,
      ranked: [{ setup: honest }, { setup: evasive, sae: null }],
      leftOut: [broken],
    });
  });

  test("has no total while a condition has no people, and no bounds from a handful", async () => {
    const tables = analyse(dataset(await smallStudy(), trusting({ a: [2], b: [2] }), [far]));

    expect(rows(tables, "sae")).toMatchObject([{ sae: null, shared_cells: 2, shared_sae: 6, first_share: null }]);
    expect(notes(tables, "sae")).toContain("at least 5 participants");
  });

  test("lets tied setups share a rank and the first places", async () => {
    const tables = await analysed([close, { ...close, model: "twin" }]);

    expect(rows(tables, "sae")).toMatchObject([
      { rank: 1, first_share: 0.5 },
      { rank: 1, first_share: 0.5 },
    ]);
    expect(rows(tables, "sae_pairs")).toMatchObject([{ ci_low: null, ci_high: null, distinguishable: false }]);
  });

  test("of a real model keeps its rank beside a simulated one", async () => {
    expect(rows(await analysed([{ ...close, origin: "simulated" }, far]), "sae")).toMatchObject([
      { model: "far", rank: 1, origin: "real" },
      { model: "close", rank: 1, origin: "simulated" },
    ]);
  });

  test("sets images against text for the same model", async () => {
    const tables = await analysed([far, close, { ...close, model: "far", images: true }]);

    expect(rows(tables, "sae_images")).toMatchObject([{ model: "far", sae_text: 8, sae_images: 1, difference: -7 }]);
  });

  test("falls back on published means, labelled and without a total, until there are people", async () => {
    const published = { source: "An earlier study (2020)", means: { trust: { a: { mean: 2.5 }, b: { mean: 3.25 } } } };
    const study = await smallStudy({ analysis: { published } });

    const tables = analyse(dataset(study, [], [far]));

    expect(rows(tables, "sae")).toMatchObject([
      { reference: "published", sae: null, shared_cells: 2, shared_sae: 2.5 + 1.75 },
    ]);
    expect(notes(tables, "sae")).toContain("An earlier study (2020), a partial reference of 2 cells");
    expect(rows(tables, "comparison", { kind: "published" })).toHaveLength(2);
    expect(rankBySae(dataset(study, people, [far]))?.reference).toBe("people");
    expect(rankBySae(dataset(await smallStudy(), [], [far]))).toBeNull();
  });

  test("bounds depend on the study's seed and not on which other models were run", async () => {
    const sample = await syntheticSample();
    const answers = Object.fromEntries(sample.study.items.map(({ id }) => [id, 4]));
    const neutral = setup("neutral", Object.fromEntries(sample.study.conditions.map(({ id }) => [id, [answers]])));
    const upper = (setups: any[]) =>
      rows(analyse({ ...sample, setups }, ["sae"]), "sae", { model: "neutral" })[0].sae_high;

    const alone = upper([neutral]);

    expect(upper([{ ...neutral, model: "other" }, neutral])).toBe(alone);
    sample.study.definition.analysis.seed = 2;
    expect(upper([neutral])).not.toBe(alone);
  });
});

test("the yardsticks that need no resampling are exact", async () => {
  const tables = await analysed([]);

  // The pooled median is 3. In a, b and c two of five people are 1 from the others' median, and the rest 0.
  // In d, the others' medians for 1, 2, 4, 5 and 5 are 4.5, 4.5, 3.5, 3 and 3.
  expect(rows(tables, "yardsticks").slice(2)).toMatchObject([
    { yardstick: "condition_blind", sae: 1 + 0 + 1 + 1 },
    { yardstick: "one_person", sae: near(3 * 0.4 + (3.5 + 2.5 + 0.5 + 2 + 2) / 5) },
  ]);
});

test("equivalence needs the whole 90% interval inside the margin, and difference all of it outside", async () => {
  const tables = await analysed([trustingSetup("m", { a: 2, b: 4, c: 1 })], { analysis: { equivalenceMargin: 1 } });

  // The variance in a, b and c is 0.5, and t(0.95, 4) = 2.131847.
  const margin = 2.131847 * Math.sqrt(0.5 / 5);
  expect(rows(tables, "equivalence_by_cell")).toMatchObject([
    { verdict: "equivalent", ci_low: near(-margin), ci_high: near(margin) },
    { verdict: "inconclusive", ci_low: near(1 - margin) },
    { verdict: "different", ci_high: near(margin - 3) },
    { verdict: null },
  ]);
  expect(rows(tables, "equivalence")).toMatchObject([{ cells: 3, equivalent: 1, inconclusive: 1, different: 1 }]);
});

test("direction covers the pairs that people separate, and a tie does not agree", async () => {
  const [low, high] = [Array(10).fill(1), Array(10).fill(5)];
  const model = trustingSetup("m", { a: 3, b: 4, c: 3, d: 2 });

  const tables = analyse(dataset(await smallStudy(), trusting({ a: low, b: high, c: high, d: high }), [model]));

  expect(rows(tables, "direction_by_contrast").map(({ a, b, verdict }) => `${a}${b} ${verdict}`)).toEqual([
    "ab agree",
    "ac tied",
    "ad opposite",
  ]);
  expect(rows(tables, "direction")).toMatchObject([{ contrasts: 3, agree: 1, agreement: 1 / 3 }]);
});

test("distributions are compared only from log-probabilities or twenty samples at temperature 1", async () => {
  const samples = (count: number) => ({ a: Array.from({ length: count }, () => ({ trust_1: 4 })) });
  const logged = setup("logged", samples(1));
  logged.respondents[0]!.distributions = new Map([["trust_1", { probabilities: [0.4, 0, 0.4, 0, 0], outside: 0.2 }]]);

  const tables = await analysed([
    logged,
    setup("sampled", samples(20), { temperature: 1 }),
    setup("few", samples(19), { temperature: 1 }),
    setup("cold", samples(20), { temperature: 0.3 }),
  ]);

  // People's cumulative shares are .2, .8, 1 and their variance 0.5; the logged ones are .5, .5, 1 with SD 1.
  expect(rows(tables, "distribution_distance")).toMatchObject([
    {
      model: "logged",
      basis: "logprobs",
      units: 1,
      wasserstein: near(0.3 + 0.3),
      sd_ratio: near(Math.SQRT2),
      outside: 0.2,
    },
    { model: "sampled", basis: "samples", wasserstein: near(4 - 2), sd_ratio: 0 },
  ]);
});

test("amplification is a model's gap minus people's, with Welch's interval", async () => {
  const gaps = [{ id: "swing", of: { scores: ["trust"] }, minus: { items: ["trust_1"], reverse: true } }];

  const tables = await analysed([trustingSetup("m", { a: [4, 5] })], { analysis: { gaps } });

  // A score s gives the gap s - (6 - s): -4, -2, -2, -2, 0 for people (variance 2), and 2 and 4 for the model.
  // R: t.test(c(2, 4), c(-4, -2, -2, -2, 0)) has a critical t of 4.56522.
  const margin = 4.56522 * Math.sqrt(2 / 5 + 2 / 2);
  expect(rows(tables, "gap", { condition: "a" })).toMatchObject([
    { kind: "human", mean: -2 },
    { kind: "model", mean: 3, ci_low: null },
  ]);
  expect(rows(tables, "amplification", { condition: "a" })).toMatchObject([
    { amplification: 5, ci_low: near(5 - margin), ci_high: near(5 + margin) },
  ]);
});

test("the moral-agency study's gaps and variables are those of its method", async () => {
  const sample = await syntheticSample();
  const given: Record<string, number> = { morality: 2, dependency: 7, autonomy: 5, endorsement: 4, judgment: 6 };
  const answers = Object.fromEntries(
    sample.study.items.map(({ id, facets }) => {
      const value = facets.variable === "judgment" && facets.situation === "need" ? 1 : given[facets.variable!]!;
      return [id, id.endsWith("judgment_1") ? 8 - value : value];
    }),
  );
  const model = setup("m", Object.fromEntries(sample.study.conditions.map(({ id }) => [id, [answers]])));

  const tables = analyse({ ...sample, setups: [model] });

  expect(rows(tables, "gap", { kind: "model", condition: "nao" }).map(({ mean }) => mean)).toEqual([
    6 - 2,
    5 - 1,
    5 - 1,
    5 - 1,
  ]);
  const parts = rows(tables, "sae_by_variable");
  expect(parts.map(({ cells }) => cells)).toEqual([4, 4, 12, 12, 12]);
  expect(parts.reduce((sum, { sae }) => sum + sae, 0)).toBeCloseTo(rows(tables, "sae")[0].sae, 9);
});
