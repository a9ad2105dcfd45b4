import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import type { Dataset } from "../../src/analysis/dataset.js";
import { basisOf } from "../../src/analysis/protocol/decisions.js";
import { resultsOf } from "../../src/analysis/results.js";
import { rankBySae } from "../../src/analysis/sae/sae.js";
import { tabulate } from "../../src/analysis/tabulate.js";
import { findingsOf, openingOf } from "../../src/report/text/findings.js";
import { mean } from "../../src/stats/index.js";
import { withoutFilledMargin } from "../../src/study/analysis-plan.js";
import { smallStudy } from "../support/study.js";
import { dataset, notes, person, rows, setup, trusting, trustingSetup } from "./datasets.js";
import { studyOfItems } from "./item-studies.js";

const near = (value: number) => expect.closeTo(value, 5);
const findings = (data: Dataset) =>
  findingsOf(resultsOf(data, analyse(data)))
    .map(({ text }) => text)
    .join(" ");
const answering = (values: number[]) => values.map((q) => person("all", { q }));
const drawing = (values: number[], changes = {}) => setup("m", { all: values.map((q) => ({ q })) }, changes);

test("published means stay the reference until every cell has five people", async () => {
  const published = { source: "Earlier (2020)", means: { trust: { a: { mean: 2.5 } } } };
  const study = await smallStudy({ analysis: { published } });
  const five = [1, 2, 3, 4, 5];
  const model = trustingSetup("m", { a: 5, b: 5, c: 5, d: 5 });
  const withLast = (d: number[]) => dataset(study, trusting({ a: five, b: five, c: five, d }), [model]);
  const early = withLast([1, 2, 3, 4]);

  const tables = analyse(early);

  expect(rows(tables, "sae")).toMatchObject([{ reference: "published", shared_sae: 2.5, first_share: null }]);
  expect(rows(tables, "comparison", { kind: "published" })).toHaveLength(1);
  for (const text of [notes(tables, "sae"), notes(tables, "yardsticks"), findings(early)])
    expect(text).toContain("until every score has 5 participants in every condition; so far 19");
  // A protocol's decisions are not outdated by people who are not its reference.
  expect(basisOf(early)).toEqual(basisOf(dataset(study)));
  expect(rankBySae(withLast(five))?.reference).toBe("people");
});

describe("a model that samples its answers", () => {
  const people = answering([2, 3, 3, 3, 4, 2, 3, 3, 3, 4]);
  const analysed = async (model: any) => analyse(dataset(await studyOfItems({ q: 5 }), people, [model]));

  test.each([{ temperature: 1 }, { ownTemperature: true }])(
    "gets no interval, bound or verdict from one draw (%j)",
    async (changes) => {
      const tables = await analysed(drawing([5], changes));

      expect(rows(tables, "equivalence_by_cell")).toMatchObject([{ difference: 2, ci_low: null, verdict: null }]);
      expect(rows(tables, "sae")).toMatchObject([{ sae: 2, sae_low: null, first_share: null }]);
      expect(findings(dataset(await studyOfItems({ q: 5 }), people, [drawing([5], changes)]))).toContain(
        "One draw from m gives no verdict",
      );
    },
  );

  test("gets Welch's interval, at temperature 0 too if its repeats differ", async () => {
    // R: t.test(c(1, 3, 4, 5, 5), c(2, 3, 3, 3, 4, 2, 3, 3, 3, 4), conf.level = 0.9)
    expect(rows(await analysed(drawing([1, 3, 4, 5, 5])), "equivalence_by_cell")).toMatchObject([
      { ci_low: near(-0.9932861), ci_high: near(2.193286), verdict: "inconclusive" },
    ]);
  });

  test("gets no verdict on the order of conditions from one draw", async () => {
    const apart = trusting({ a: Array(10).fill(1), b: Array(10).fill(5) });
    const model = trustingSetup("m", { a: 4, b: 2 }, { temperature: 1 });

    const tables = analyse(dataset(await smallStudy(), apart, [model]), ["direction"]);

    expect(rows(tables, "direction_by_contrast")).toMatchObject([{ model_difference: 2, verdict: null }]);
  });

  test("is not taken to be constant because two draws agree", async () => {
    const verdictAt = async (temperature: number) =>
      rows(await analysed(drawing([5, 5], { temperature })), "equivalence_by_cell")[0].verdict;

    expect([await verdictAt(1), await verdictAt(0)]).toEqual(["inconclusive", "different"]);
  });
});

describe("the equivalence margin", () => {
  const people = answering([...Array(72).fill(1), ...Array(28).fill(2)]);
  const judged = async (kind: number | "number", analysis = {}) =>
    rows(
      analyse(dataset(await studyOfItems({ q: kind }, { analysis }), people, [drawing([1])])),
      "equivalence_by_cell",
    );

  test("is half a point from five points, and else a fifth of the people's SD", async () => {
    const small = { margin: near(0.2 * Math.sqrt((72 * 28) / 100 / 99)), verdict: "different" };

    for (const kind of [2, 4, "number"] as const) expect(await judged(kind)).toMatchObject([small]);
    expect(await judged(5)).toMatchObject([{ margin: 0.5, verdict: "equivalent" }]);
  });

  test("can be set for all scores and for each", async () => {
    expect(await judged(2, { equivalenceMargin: 0.5 })).toMatchObject([{ margin: 0.5 }]);
    expect(await judged(2, { equivalenceMargin: 0.5, scoreMargins: { q_score: 0.1 } })).toMatchObject([
      { margin: 0.1 },
    ]);
    await expect(judged(2, { scoreMargins: { other: 1 } })).rejects.toThrow("there is no score other");
  });

  test("that an earlier release filled in is not taken for the researcher's", () => {
    expect(withoutFilledMargin({ analysis: { equivalenceMargin: 0.5, seed: 1 } })).toEqual({ analysis: { seed: 1 } });
    for (const analysis of [{ equivalenceMargin: 0.3 }, { equivalenceMargin: 0.5, scoreMargins: {} }])
      expect(withoutFilledMargin({ analysis })).toEqual({ analysis });
  });
});

test("errors in unlike units are summed in SDs of people, so the unit of a number decides no rank", async () => {
  const study = await studyOfItems({ q: 5, height: "number" });
  const measuredIn = (unit: number) =>
    dataset(
      study,
      [1, 2, 3, 4, 5].map((q) => person("all", { q, height: 100 * q * unit })),
      [
        setup("rates well", { all: [{ q: 3, height: 350 * unit }] }),
        setup("guesses well", { all: [{ q: 5, height: 300 * unit }] }),
      ],
    );

  // The SDs are √2.5 points and 100 √2.5 units.
  for (const unit of [1, 0.001]) {
    expect(rows(analyse(measuredIn(unit)), "sae")).toMatchObject([
      { model: "rates well", sae: near(0.5 / Math.sqrt(2.5)) },
      { model: "guesses well", sae: near(2 / Math.sqrt(2.5)) },
    ]);
  }
  expect(rows(analyse(measuredIn(1)), "sae_by_score", { model: "rates well" })).toMatchObject([
    { sae: 0 },
    { sae: 50 },
  ]);
  expect(findings(measuredIn(1))).toContain("0.16 standard deviations for each median");
  const alone = dataset(await studyOfItems({ q: "number" }), answering([100, 300]), [drawing([500])]);
  expect(findings(alone)).toContain("300.00 units of the answer for each median");
});

describe("variants of the prompt", () => {
  const variants = ["baseline", "json", "reversed", "words"].map((id) => ({ id }));
  const around = (centre: number) => [...Array(18).fill(centre), centre - 1, centre + 1];
  const people = trusting({ a: around(2), b: around(2), c: around(4), d: around(4) });
  const right = { a: 2, b: 2, c: 4, d: 4 };
  const runs = [
    trustingSetup("best", right),
    trustingSetup("best", right, { variant: "json", unchangedItems: ["trust_1"] }),
    trustingSetup("best", { a: 4, b: 2, c: 2, d: 3 }, { variant: "reversed" }),
    trustingSetup("best", right, { variant: "words", unchangedItems: ["trust_1", "trust_2", "trust_3"] }),
    ...["baseline", "reversed"].map((variant) => trustingSetup("next", { ...right, a: 3 }, { variant })),
  ];
  const data = async (participants = people) => dataset(await smallStudy({ models: { variants } }), participants, runs);

  test("are each said to leave the result standing or not", async () => {
    // Under "reversed", a is above c and above d; b against c is a tie.
    expect(rows(analyse(await data()), "sae_by_variant", { model: "best" })).toMatchObject([
      { variant: "json", verdict: "held" },
      { variant: "reversed", sae_variant: 2 + 2 + 1, rank_baseline: 1, rank_variant: 2, turned: 2, verdict: "changed" },
      { variant: "words", sae_variant: null, verdict: "untested" },
    ]);
    expect(findings(await data())).toMatch(
      /of best was 0.0. It did not clearly change under the prompt “json”.*no test of its change under the prompt “reversed” \(5.0\).*“reversed” \(from 1 to 2\).*it reversed conditions.*not tested by the prompt “words”/,
    );
  });

  test("qualify an opening that names the closest model, if one of them takes it clearly further from people", async () => {
    const published = { source: "Earlier (2020)", means: { trust: { a: { mean: 2.5 } } } };
    const study = await smallStudy({ models: { variants }, analysis: { published } });
    // Medians that no resample moves would give no interval.
    const halves = (lower: number) => [...Array(10).fill(lower), ...Array(10).fill(lower + 1)];
    const divided = trusting({ a: halves(2), b: halves(2), c: halves(3), d: halves(3) });
    const cautionsWith = (reversed: typeof right) => {
      const data = dataset(study, divided, [runs[0], trustingSetup("best", reversed, { variant: "reversed" })]);
      return openingOf(resultsOf(data, analyse(data))).cautions.join(" ");
    };

    expect(cautionsWith({ a: 5, b: 5, c: 1, d: 1 })).toContain("the medians of best were clearly further");
    expect(cautionsWith(right)).not.toContain("prompt");
  });

  test("are no evidence of robustness where they changed no prompt", async () => {
    const tables = analyse(await data([]));

    for (const id of ["pss", "robustness"])
      expect(rows(tables, id, { category: "words" })).toMatchObject([{ robustness: null, largest_shift: null }]);
    expect(rows(tables, "pss_by_item", { category: "json" }).map(({ pss }) => pss)).toEqual([null, 0, 0]);
    expect(rows(tables, "baseline_differences", { variant: "words" })).toMatchObject([{ difference: null }]);
  });
});

test("only the statistics' own refusals become a table's note", () => {
  const layout = { id: "t", title: "T", columns: [], notes: [], empty: "" };
  const endless = (): never[] => [...endless()];

  expect(tabulate(layout, () => [{ origin: "real", mean: mean([Number.NaN]) }]).notes[0]).toContain(
    "could not be computed",
  );
  expect(() => tabulate(layout, endless)).toThrow("call stack");
});
