// The exported R script is a second implementation of the estimates, so its agreement tests both. All data are simulated.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { CONJOINT } from "../../support/conjoint-study.js";
import { studyFolder } from "../../support/study.js";
import { alter, csvOf, expectAgreement, exportAfter, options, page, RSCRIPT, runR } from "./support.js";

const VICTIMS = ["child", "adult", "dog"];
const CONDITIONS = ["nurse_mild", "nurse_severe", "robot_mild", "robot_severe"];
const levels = (name: string, ...ids: string[]) => ids.map((id) => ({ id, vars: { [name]: id } }));

const DEMOGRAPHICS = [
  { id: "gender", type: "choice", text: "Gender?", options: options("f", "m") },
  { id: "school", type: "choice", text: "Schooling?", options: options("some", "more", "most"), required: false },
  { id: "age", type: "number", text: "Age?", min: 18, max: 99, required: false },
];

/** Two factors between subjects, and one with three levels within. */
const factorial = (covariates: string[]) => ({
  ...{ introduction: undefined, conditions: undefined, demographics: DEMOGRAPHICS },
  factors: [
    { id: "agent", levels: levels("who", "nurse", "robot") },
    { id: "harm", levels: levels("how", "mild", "severe") },
  ],
  draws: [{ id: "price", values: ["cheap", "dear"] }],
  sections: [
    { id: "first", pages: [page("start", { id: "before", text: "Should carers answer for mistakes?" })] },
    {
      id: "victim",
      each: VICTIMS.map((whom) => ({ whom })),
      pages: [
        page("story_{whom}", { id: "blame_{whom}", text: "A {who} does {how} harm to a {whom}.", required: false }),
      ],
    },
    {
      id: "last",
      pages: [
        page(
          "end",
          { id: "trust", text: "Would you trust a {price} {who} after {how} harm?" },
          { id: "sue", type: "choice", text: "Sue the {who} for {how} harm?", options: options("no", "yes") },
        ),
      ],
    },
  ],
  scores: [{ id: "trusting", items: ["trust"] }],
  analysis: {
    primary: ["blame", "trusting", "sue"],
    effects: { by: "gender", draws: ["price"], covariates },
    corrected: { population: "Simulated adults" },
  },
});

/** Rows with one number have one background, so that a twin resembles its person. */
function factorialFile(
  seed: string,
  size: number,
  { prefix = "p", weight = 0, first = 0, changes = (_) => ({}) } = {},
) {
  const random = seededRandom(seed);
  return csvOf(size, (place) => {
    const row = first + place;
    const own = seededRandom(`background ${row}`);
    const [trait, age, cell] = [own(), own(), row % 4];
    const rating = (centre: number) => Math.max(1, Math.min(5, Math.round(centre + 2 * trait + 2 * (random() - 1))));
    const sometimes = (value: unknown) => (random() < 0.04 ? "" : value);
    const answers = {
      ...{ id: prefix + row, condition: CONDITIONS[cell], gender: own() < 0.5 ? "f" : "m" },
      ...{
        school: sometimes(["some", "more", "most"][Math.floor(3 * own())]),
        age: sometimes(Math.round(20 + 60 * age)),
      },
      ...{ price: own() < 0.5 ? "cheap" : "dear", before: rating(3) },
      ...Object.fromEntries(
        VICTIMS.map((whom, at) => [`blame_${whom}`, sometimes(rating(3 + at * (age - 0.6) + cell / 4))]),
      ),
      ...{ trust: rating(3.7 - cell / 2), sue: rating(2.6 + cell / 4) > 3 ? "yes" : "no" },
      ...(weight > 0 && { weight: (weight * (0.2 + 2 * age * random())).toFixed(2) }),
    };
    return { ...answers, ...changes(answers) };
  });
}

const personas = (size: number, weighted: boolean) =>
  csvOf(size, (row) => ({
    ...{
      id: `q${row}`,
      gender: row % 2 ? "F" : "m",
      school: ["SOME", "more", "most"][row % 3],
      age: 20 + ((row * 7) % 50),
    },
    ...(weighted && { weight: 1 + (row % 4) }),
  }));

const FACTORIAL_VALUES = { effects: 17, simple_effects: 17, effects_by_group: 17, factorial_anova: 7 };

const BY_HAND = {
  id: "offers",
  each: [{ n: "one" }, { n: "two" }],
  draws: [
    { id: "pay", values: ["low", "high"] },
    { id: "boss", values: ["ann", "bob", "cy"] },
    { id: "peer", values: ["ann", { id: "bob", weight: 3 }, "cy"], unlike: ["boss"] },
  ],
  pages: [
    page(
      "offer_{n}",
      { id: "take_{n}", type: "choice", text: "{pay} pay under {boss}, with {peer}?", options: options("no", "yes") },
      { id: "hours_{n}", type: "number", text: "Hours for {pay} pay?", min: 0, max: 60 },
    ),
  ],
};

const ATTRIBUTES = {
  ...{ introduction: undefined, scores: [], demographics: DEMOGRAPHICS.slice(0, 1) },
  conditions: [{ id: "a" }, { id: "b" }],
  sections: [{ id: "visas", conjoint: CONJOINT }, BY_HAND],
  analysis: { primary: ["pick", "hours"], effects: { by: "gender" } },
};

function attributesFile(seed: string, size: number, weighted: boolean) {
  const random = seededRandom(seed);
  return csvOf(size, (row) => {
    const own = seededRandom(`draws ${row}`);
    const pick = (...values: string[]) => values[Math.floor(values.length * own())];
    const cells = { id: `p${row}`, condition: "ab"[row % 2], gender: pick("f", "m") };
    for (const task of [1, 2, 3]) {
      const worths = [1, 2].map((profile) => {
        const [job, education] = pick(
          "cook none",
          "cook school",
          "cook degree",
          "surgeon degree",
          "lawyer degree",
        ).split(" ");
        const language = pick("fluent", "broken");
        const worth = 1 + Number(language === "fluent") + Number(job === "surgeon") + 2 * random();
        for (const [id, value] of Object.entries({ job, language, education, rate: Math.round(worth) }))
          cells[`${id}_${task}_${profile}`] = value;
        return worth;
      });
      cells[`pick_${task}`] = worths[0] > worths[1] ? 1 : 2;
    }
    ["one", "two"].forEach((n, place) => {
      const [pay, boss] = [pick("low", "high"), pick("ann", "bob", "cy")];
      const peer = pick(...["ann", "bob", "cy"].filter((name) => name !== boss));
      for (const [id, value] of Object.entries({ pay, boss, peer })) cells[`${id}_${place + 1}`] = value;
      cells[`take_${n}`] = random() < (pay === "high" ? 0.7 : 0.3) ? "yes" : "no";
      cells[`hours_${n}`] = Math.round(20 * random() + (pay === "high" ? 20 : 5));
    });
    return { ...cells, ...(weighted && { weight: (0.3 + 2 * random()).toFixed(2) }) };
  });
}

describe.skipIf(!RSCRIPT)("R", () => {
  test("agrees where a weight overwhelms a cell, twins inherit it, and a model has hardly any ages", {
    tags: "slow",
  }, async () => {
    const cwd = studyFolder(factorial(["age"]), {
      "people.csv": factorialFile("people", 60, {
        weight: 1000,
        changes: ({ id }) => (id === "p0" ? { weight: 1e7 } : {}),
      }),
      "twins.csv": factorialFile("twins", 100),
      "ageless.csv": factorialFile("ageless", 40, {
        prefix: "m",
        changes: ({ id }) => ({ age: id === "m0" ? 30 : "", sue: "no" }),
      }),
    });
    const imports = ["people.csv", "twins.csv --model m", "ageless.csv --model n"];
    expectAgreement(
      await exportAfter(
        cwd,
        imports.map((file) => `import . ${file} --simulated`),
      ),
      FACTORIAL_VALUES,
    );
  });

  test("recomputes weighted and adjusted effects, F tests and corrected estimates, and notices a change", {
    tags: "slow",
  }, async () => {
    const cwd = studyFolder(factorial(["before", "age", "school"]), {
      "people.csv": factorialFile("people", 90, { weight: 1000 }),
      "twins.csv": factorialFile("twins", 120, { first: 15 }),
    });
    const out = await exportAfter(cwd, ["import . people.csv --simulated", "import . twins.csv --model m --simulated"]);

    expectAgreement(out, { ...FACTORIAL_VALUES, descriptives: 9, corrected: 15 });

    const changed = {
      ...{
        descriptives: "median",
        comparison: "unweighted_estimate",
        effects: "gap_ci_low",
        simple_effects: "d_people",
      },
      ...{ effects_by_group: "verdict", factorial_anova: "f", corrected: "se" },
    };
    await alter(out, changed);
    const { status, wrong } = runR(out);
    expect({ status, wrong }).toEqual({
      status: 1,
      wrong: Object.fromEntries(Object.keys(changed).map((id) => [id, 1])),
    });
  });

  test("recomputes AMCEs of a conjoint and of an each, with tied attributes, and notices a change", {
    tags: "slow",
  }, async () => {
    const cwd = studyFolder(ATTRIBUTES, { "people.csv": attributesFile("people", 50, true) });
    const out = await exportAfter(cwd, [
      "import . people.csv --simulated",
      "run . --model simulated:a --repeats 6 --temperature 1",
    ]);

    expectAgreement(out, { amce: 20, amce_by_group: 20 });

    await alter(out, { amce: "estimate", amce_by_group: "marginal_mean" });
    expect(runR(out)).toMatchObject({ status: 1, wrong: { amce: 1, amce_by_group: 1 } });
  });

  test.for([
    ["plain", [], 0],
    ["weighted", [], 1000],
    ["adjusted", ["before", "age", "school"], 0],
    ["weighted and adjusted for an item", ["before"], 1000],
  ])("agrees on %s effects in every kind of sample", { tags: "slow" }, async ([, covariates, weight]) => {
    const alike = ({ blame_child }) => ({ blame_adult: blame_child, blame_dog: blame_child, trust: 3, sue: "no" });
    const cwd = studyFolder(factorial(covariates), {
      "people.csv": factorialFile("people", 110, { weight }),
      "twins.csv": factorialFile("twins", 150, { first: 15 }),
      "copies.csv": factorialFile("people", 110, { weight }),
      "others.csv": factorialFile("others", 70, { prefix: "m", weight: 1 }),
      "flat.csv": factorialFile("flat", 60, { prefix: "m", changes: alike }),
      "few.csv": factorialFile("few", 7, { prefix: "m" }),
      "personas.csv": personas(14, weight > 0),
    });
    const out = await exportAfter(cwd, [
      "import . people.csv --simulated",
      ...["twins", "copies", "others", "flat", "few"].map((name) => `import . ${name}.csv --model ${name} --simulated`),
      "run . --model simulated:a --personas personas.csv --repeats 2 --temperature 1",
      "run . --model simulated:b --repeats 4 --temperature 1",
      "run . --model simulated:c --repeats 2 --temperature 0",
      "run . --model simulated:d --repeats 1 --temperature 1",
    ]);

    expectAgreement(out, FACTORIAL_VALUES);
  });

  test("agrees on AMCEs of twins, personas and a model that does not sample", { tags: "slow" }, async () => {
    const cwd = studyFolder(ATTRIBUTES, {
      "people.csv": attributesFile("people", 60, false),
      "twins.csv": attributesFile("twins", 50, false),
      "personas.csv": personas(10, true),
    });
    const out = await exportAfter(cwd, [
      "import . people.csv --simulated",
      "import . twins.csv --model m --simulated",
      "run . --model simulated:a --personas personas.csv --repeats 2 --temperature 1",
      "run . --model simulated:b --repeats 3 --temperature 0",
    ]);

    expectAgreement(out, { amce: 20, amce_by_group: 20 });
  });
});
