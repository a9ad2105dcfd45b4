// What the estimates do at the limits: extreme weights, shares at 0 or 1, and missing covariates. All data are made up.
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import type { Participant } from "../../../src/analysis/dataset.js";
import { normal, pick, seededRandom } from "../../../src/base/random.js";
import { estimateOf } from "../../../src/stats/estimate/estimate.js";
import { infer } from "../../../src/stats/estimate/inference.js";
import { meanOf } from "../../../src/stats/estimate/means.js";
import { conjointOf } from "../../support/estimate-studies.js";
import { smallStudy } from "../../support/study.js";
import { dataset, notes, person, rows, setup } from "../datasets.js";

const close = (value: number) => expect.closeTo(value, 7);
const options = ["no", "yes"].map((id) => ({ id, label: id }));
const ITEMS = [
  ...["q", "r", "s"].map((id) => ({ id, text: `${id}?` })),
  { id: "join", type: "choice", text: "Join?", options },
];
const CONJOINT = conjointOf({ values: [2, 3], tasks: 2 }).sections[0];

const studyOf = (covariates: string[] = []) =>
  smallStudy({
    introduction: undefined,
    conditions: [{ id: "a" }, { id: "b" }],
    demographics: [
      ...["x", "z"].map((id) => ({ id, type: "number", text: `${id}?` })),
      { id: "voted", type: "choice", text: "Voted?", options },
    ],
    sections: [{ id: "first", pages: [{ id: "only", text: "{condition}", groups: [{ items: ITEMS }] }] }, CONJOINT],
    scores: [
      { id: "one", items: ["q"] },
      { id: "both", items: ["r", "s"] },
    ],
    analysis: { effects: { covariates, by: "voted" }, corrected: { population: "Simulated adults" } },
  });

/** People who answer at random, every second one in each condition. */
function crowd(seed: unknown, size: number, changes = (_place: number, _random: () => number) => ({})) {
  const random = seededRandom(String(seed));
  return Array.from({ length: size }, (_, place) => {
    const rating = () => pick([1, 2, 3, 4, 5], random);
    const answers = { q: rating(), r: rating(), s: rating(), join: pick(["no", "yes"], random) };
    const picks = { pick_1: pick(["1", "2"], random), pick_2: pick(["1", "2"], random) };
    const draws = ["1_1", "1_2", "2_1", "2_2"].flatMap((profile): [string, string][] => [
      [`a0_${profile}`, pick(["v0", "v1"], random)],
      [`a1_${profile}`, pick(["v0", "v1", "v2"], random)],
    ]);
    const demographics = { x: rating(), z: rating(), voted: pick(["no", "yes"], random) };
    return person(
      "ab"[place % 2],
      { ...answers, ...picks },
      { demographics, draws: new Map(draws), ...changes(place, random) },
    );
  });
}

/** A model with these people's answers and weights, whose first rows are twins of `persons`. */
function modelOf(name: string, answering: Participant[], persons: Participant[] = []) {
  const model = setup(name, {}, { kind: "twins", role: "twins", imported: true });
  model.respondents = answering.map(({ condition, answers, draws, weight, demographics }, place) => ({
    ...{ id: `${name} ${place}`, condition, answers, draws, repeat: 1, distributions: new Map() },
    persona: { id: `row ${place}`, columns: demographics, weight, twinOf: persons[place]?.id },
  }));
  return model;
}

test("no table depends on the scale of the people's weights, or of a model's", { tags: ["slow"] }, async () => {
  const study = await studyOf(["x"]);
  const patterns = {
    unequal: (_: number, random: () => number) => Math.exp(normal(random) / 2),
    equal: () => 1,
    partial: (place: number, random: () => number) => (place % 3 ? 0.5 + random() : undefined),
  };
  function tablesAt(seed: number, pattern: string, ofPeople: number, ofModel: number) {
    const people = crowd(seed, 40, (place, random) => {
      const weight = patterns[pattern](place, random);
      return { id: `p${place}`, weight: weight && weight * ofPeople };
    });
    const own = crowd(seed + 2, 70, (place, random) => ({
      weight: place < 40 ? undefined : (0.5 + random()) * ofModel,
    }));
    const models = [modelOf("plain", crowd(seed + 1, 70), people), modelOf("weighted", own, people)];
    return analyse(
      dataset(
        study,
        people,
        models.map((model) => ({ ...model, id: model.model })),
      ),
    );
  }
  const scale = fc.constantFrom(0.001, 7, 5000);
  for (const pattern of Object.keys(patterns)) {
    const holds = fc.property(fc.nat(), scale, scale, (seed, ofPeople, ofModel) => {
      const [plain, scaled] = [tablesAt(seed, pattern, 1, 1), tablesAt(seed, pattern, ofPeople, ofModel)];
      for (const id of ["effects", "amce", "corrected", "twins"]) expect(rows(plain, id).length).toBeGreaterThan(0);
      const differing = plain.flatMap((table, place) =>
        table.rows.flatMap((row, line) =>
          Object.entries(row).flatMap(([column, value]) => {
            const other = scaled[place].rows[line][column];
            const isSame =
              Object.is(value, other) || Math.abs(Number(value ?? Number.NaN) - Number(other ?? Number.NaN)) < 1e-7;
            return isSame ? [] : `${pattern}: ${table.id} ${column} ${value} ${other}`;
          }),
        ),
      );
      expect(differing).toEqual([]);
    });
    fc.assert(holds, { seed: 1, numRuns: 2, endOnFailure: true });
  }
});

test("under 30 effective respondents, Kish's number gives the small-sample factor and the degrees of freedom", async () => {
  const [weights, x] = [
    [6, 1, 1, 1, 1, 1, 1, 4],
    [1, 3, 2, 5, 4, 1, 2, 5, 2, 4, 1, 5, 3, 3, 1, 2],
  ];
  const people = [1, 2, 3, 4, 5, 2, 3, 4, 4, 2, 2, 4, 4, 2, 2, 0].map((q, row) =>
    person(row < 8 ? "a" : "b", { q }, { weight: weights[row % 8], demographics: { x: x[row] } }),
  );
  const tables = analyse(dataset(await studyOf(["x"]), people), ["descriptives", "effects"]);
  // With k = 16² / 58 and f = k / (k - 1) * 7 / 8: SE(svymean(~q)) * sqrt(f) * qt(0.975, k - 1)
  expect(rows(tables, "descriptives")[0]).toMatchObject({ ci_low: close(0.1521384488), ci_high: close(4.9728615512) });
  // sqrt(vcovHC(lm(q ~ condition + x, weights = w), "HC2")[2, 2] * f), with Satterthwaite's df for two like cells
  const [estimate, se, df] = [0.176300578, 1.169719577, 2 * (256 / 58 - 1)];
  expect(rows(tables, "effects", { outcome: "one" })).toMatchObject([
    { estimate: close(estimate), se: close(se), df: close(df) },
  ]);
  expect(rows(tables, "factorial_anova", { outcome: "one" })[0]).toMatchObject({
    f: close((estimate / se) ** 2),
    df2: close(df),
  });
});

test.each([[[]], [["x"]]])(
  "one overwhelming weight leaves estimates without intervals or verdicts (%j)",
  async (covariates) => {
    // The heavy respondent is shown every value of the first attribute.
    const people = crowd("heavy", 80, (place) => ({ weight: place === 0 ? 10_000 : 1 }));
    people[0].draws = new Map([...people[0].draws, ["a0_1_1", "v0"], ["a0_1_2", "v1"]]);
    const tables = analyse(dataset(await studyOf(covariates), people, [modelOf("m", crowd("model", 100), people)]));
    const withheld = { p: null, reason: expect.stringContaining("weights") };
    for (const [id, where] of Object.entries({ effects: { outcome: "one" }, amce: { attribute: "a0", level: "v1" } }))
      expect(rows(tables, id, where)).toMatchObject([
        { ...withheld, estimate: expect.any(Number), ci_low: null },
        { ...withheld, gap_ci_low: null, verdict: null },
      ]);
    expect(rows(tables, "factorial_anova", { outcome: "one" })[0]).toMatchObject(withheld);
    expect(rows(tables, "corrected", { outcome: "one" })).toMatchObject([withheld, { reason: null }, withheld]);
    expect(notes(tables, "descriptives")).toContain("weights are so unequal");
  },
);

test("with very unequal weights, a mean's interval holds the truth about as often as it says", () => {
  const random = seededRandom("coverage");
  const column = (of: () => number) => Float64Array.from({ length: 20 }, of);
  const units = Int32Array.from({ length: 20 }, (_, unit) => unit);
  const tests = Array.from({ length: 2000 }, () => {
    const [values, weights] = [column(() => normal(random)), column(() => Math.exp(1.5 * normal(random)))];
    return infer(estimateOf(meanOf([{ values, units, weights }]))).p ?? [];
  }).flat();
  expect(tests.length).toBeGreaterThan(1900);
  expect(tests.filter((p) => p > 0.05).length / tests.length).toBeGreaterThan(0.92);
});

test.each([
  ["plain", [], false],
  ["weighted", [], true],
  ["adjusted", ["x"], false],
  ["weighted and adjusted", ["x"], true],
])("a %s difference of 100 points has an interval that ends there, and no p", async (_, covariates, isWeighted) => {
  const people = crowd("all", 60, (place, random) => ({
    answers: new Map([["join", place % 2 ? "yes" : "no"]]),
    weight: isWeighted ? 1 + random() : undefined,
  }));
  const [row] = rows(analyse(dataset(await studyOf(covariates), people), ["effects"]), "effects", {
    outcome: "join:yes",
  });
  expect(row).toMatchObject({ estimate: close(1), ci_high: close(1), p: null });
  expect(row.ci_low).toBeLessThan(0.97);
});

test("a share and its interval lie within 0 and 1, and every interval holds its estimate", async () => {
  const study = await studyOf();
  const holds = fc.property(fc.nat(), fc.boolean(), (seed, isWeighted) => {
    const people = crowd(seed, 8, (_, random) => ({ weight: isWeighted ? 1 + random() : undefined }));
    const answering = [...people.map((one) => ({ ...one, weight: undefined })), ...crowd(seed + 1, 12)];
    const tables = analyse(dataset(study, people, [modelOf("m", answering, people)]), ["effects", "amce", "corrected"]);
    const cells = rows(tables, "corrected", { outcome: "join:yes", contrast: null });
    const ordered = [
      ...cells.map((row) => [0, row.ci_low, row.estimate, row.ci_high, 1]),
      ...cells.map((row) => [0, row.people_ci_low, row.people_estimate, row.people_ci_high, 1]),
      ...rows(tables, "amce").map((row) => [0, row.mean_ci_low, row.marginal_mean, row.mean_ci_high, 1]),
      ...rows(tables, "effects", { outcome: "join:yes" }).map((row) => [-1, row.ci_low, row.estimate, row.ci_high, 1]),
    ].map((list) => list.filter((value) => value !== null));
    expect(cells).toHaveLength(2);
    expect(ordered).toEqual(ordered.map((list) => list.toSorted((first, second) => first - second)));
  });
  fc.assert(holds, { seed: 1, numRuns: 25 });
});

test("a cell that a missing covariate empties names it, in the effect and in the F test", async () => {
  const people = crowd("lacking", 20, (place) => ({ demographics: { z: place, ...(place % 2 && { x: place ** 2 }) } }));
  const tables = analyse(dataset(await studyOf(["z", "x"]), people), ["effects"]);
  for (const id of ["effects", "factorial_anova"])
    expect(rows(tables, id, { outcome: "one" })).toMatchObject([
      { reason: "all who answered in a cell lack the covariate x" },
    ]);
});

test("where one respondent alone has the covariate, neither the effect nor the F test is adjusted", async () => {
  const people = crowd("lacking", 20, (place) => ({ demographics: place === 0 ? { x: 1 } : {} }));
  const tables = analyse(dataset(await studyOf(["x"]), people), ["effects"]);
  for (const id of ["effects", "factorial_anova"]) {
    expect(rows(tables, id, { outcome: "one" })).toMatchObject([{ n: 20, adjusted_for: null, p: expect.any(Number) }]);
    expect(notes(tables, id)).not.toContain("those who lack a covariate");
  }
});
