import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { normal, seededRandom } from "../../src/base/random.js";
import { drawPresentation } from "../../src/instrument/presentation.js";
import { amceSizes } from "../../src/sharing/plan/amce-sample-size.js";
import { renderPlan } from "../../src/sharing/plan/plan.js";
import { sampleSizes } from "../../src/sharing/plan/sample-size.js";
import { normalBelow } from "../../src/stats/power.js";
import { attributeDesigns } from "../../src/study/attribute-designs.js";
import { dataset, person, rows } from "../analysis/datasets.js";
import { conjointOf, covariateStudy, FACTORS } from "../support/estimate-studies.js";
import { smallStudy } from "../support/study.js";

const planText = async (changes, assumptions = {}) => {
  const html = await renderPlan(await smallStudy(changes), "html", {
    assumptions,
    run: { command: "run", models: [] },
  });
  return parseHTML(String(html)).document.querySelector("main").textContent.replace(/\s+/g, " ");
};

test("covariates cut the sample by the share that they explain, and their slopes cost a little", async () => {
  const { rows } = sampleSizes(await smallStudy(covariateStudy()), { effect: 0.3 });
  // power.t.test(delta = 0.3, sd = sqrt(1 - c(0, 0.25, 0.5)), power = 0.8)$n is 175.4, 131.8 and 88.2. Each slope costs half a person in each group.
  expect(rows.map(({ explained, needed }) => [explained, ...needed[0].perCondition])).toEqual([
    [0, 177],
    [0.25, 133],
    [0.5, 90],
  ]);
  expect(() => sampleSizes(null, { explained: 30 })).toThrow("variance explained must be from 0 to 0.95");
});

test("a contrast within people gains nothing from covariates", async () => {
  const within = [{ id: "liking", factor: "time", levels: ["trust_1", "trust_3"].map((id) => ({ id, of: id })) }];
  const sizes = async (covariates) => {
    const study = await smallStudy({
      demographics: covariateStudy().demographics,
      analysis: { primary: ["liking"], effects: { within, covariates } },
    });
    return sampleSizes(study, { effect: 0.3, explained: 0.4 }).rows;
  };
  const [plain, adjusted] = [await sizes([]), await sizes(["age"])];
  const ofTime = (rows) => rows.filter(({ contrasts }) => contrasts.join().includes("trust 3"));

  expect(ofTime(adjusted).length).toBeGreaterThan(0);
  expect(ofTime(adjusted)).toEqual(ofTime(plain));
  expect(adjusted[0].needed[0].perCondition[0]).toBeLessThan(plain[0].needed[0].perCondition[0]);
});

test.each([
  [2, 1],
  [5, 3],
  [5, 10],
])("an attribute of %i values in %i tasks needs Schuessler and Freitag's number of profiles", async (values, tasks) => {
  const study = await smallStudy(conjointOf({ tasks, values: [values] }));
  const [{ needed }] = amceSizes(study, { amce: 0.05 }).rows;
  // K / 2 × (z(.975) + z(.8))² / δ² × 4 × .475 × .525 profiles. A t test over respondents needs about two more of them.
  const people = ((values / 2) * ((1.959964 + 0.841621) / 0.05) ** 2 * 4 * 0.475 * 0.525) / (2 * tasks);
  expect(needed[0].total[0] - people).toBeGreaterThan(1.5);
  expect(needed[0].total[0] - people).toBeLessThan(3.5);
});

test("the plan lists the covariates, F tests, simple effects, AMCEs and corrected estimates", async () => {
  const { analysis, ...rest } = covariateStudy(FACTORS);
  const text = await planText(
    { ...rest, analysis: { ...analysis, corrected: { population: "All nurses." } } },
    { explained: 0.3 },
  );
  for (const words of [
    "adjusted for before and age",
    "agent; harm; agent × harm; before; age",
    "Simple effects",
    ", at ",
    "Explained by covariates",
    "30%",
    "population: All nurses.",
  ])
    expect(text).toContain(words);

  const conjoint = await planText(conjointOf({ tasks: 4, values: [2, 3] }), { target: 500 });
  // 1.965 × √(0.25 × (2 + 2) / 4,000 profiles) is 3.11 points, rounded up.
  for (const words of [
    "Effects of attributes",
    "v1; v2",
    "Participants needed for the effects of attributes",
    "3.2 points",
  ])
    expect(conjoint).toContain(words);
  expect(conjoint).not.toMatch(/no power is computed|F tests|adjusted for/);
});

describe("the planned sample has the stated power in the real analysis", { tags: "slow" }, () => {
  const RUNS = 1500;
  /** The share of simulated studies in which the row is significant. Its standard error is 0.01. */
  function powerOf(study, people: (random) => any[], table: string, where: object) {
    const random = seededRandom(JSON.stringify(where));
    const isFound = () => rows(analyse(dataset(study, people(random)), [table]), table, where)[0].p < 0.05;
    return Array.from({ length: RUNS }, isFound).filter(Boolean).length / RUNS;
  }
  function expectPlanned(power: number, most = 0.835) {
    expect(power).toBeGreaterThan(0.77);
    expect(power).toBeLessThan(most);
  }

  /** People whose two covariates together explain half of a standard normal `level`. */
  const sample = (study, each: number, answer) => (random) =>
    study.conditions.flatMap(({ id }, place) =>
      Array.from({ length: each }, () => {
        const [before, age] = [normal(random), normal(random)];
        return person(
          id,
          { before, blame: answer(place, (before + age) / Math.SQRT2, random) },
          { demographics: { age } },
        );
      }),
    );

  test.each([
    ["two groups", {}, 0.4],
    ["two small groups", {}, 1],
    ["an interaction", FACTORS, 0.8],
  ])("with covariates, for %s", async (_, design, effect) => {
    const study = await smallStudy(covariateStudy(design, { type: "number" }));
    const last = study.conditions.length - 1;
    const [each] = sampleSizes(study, { effect, explained: 0.5 }).rows.at(-1).needed[0].perCondition;
    const answer = (place, known, random) => effect * Number(place === last) + (known + normal(random)) / Math.SQRT2;
    const contrast = rows(
      analyse(dataset(study, sample(study, each, answer)(seededRandom("any"))), ["effects"]),
      "effects",
      { outcome: "blame" },
    ).at(-1).contrast;
    // Rounding up to whole people adds power to a small sample.
    expectPlanned(
      powerOf(study, sample(study, each, answer), "effects", { outcome: "blame", contrast }),
      each < 20 ? 0.87 : 0.835,
    );
  });

  test("with covariates, for a share", async () => {
    const options = ["no", "yes"].map((id) => ({ id, label: id }));
    const study = await smallStudy(covariateStudy({}, { type: "choice", options }));
    // With a latent correlation of √0.5 and the threshold z, R² is 0.5 × dnorm(z)² / (p × (1 − p)): 0.311 at .4 and .6.
    const [each] = sampleSizes(study, { shares: [0.4, 0.6], explained: 0.311 }).rows[0].needed[0].perCondition;
    const answer = (place, known, random) =>
      normalBelow((known + normal(random)) / Math.SQRT2) < [0.4, 0.6][place] ? "yes" : "no";
    expectPlanned(powerOf(study, sample(study, each, answer), "effects", { outcome: "blame:yes" }));
  });

  test.each([
    ["a choice between two", { tasks: 5, values: [3, 2] }, { amce: 0.1 }],
    ["a choice among three", { tasks: 3, profiles: 3, values: [2, 4] }, { amce: 0.1 }],
    ["a rating", { tasks: 6, profiles: 1, values: [4, 3] }, { effect: 0.4 }],
    [
      "a rating, with a combination ruled out",
      { tasks: 6, profiles: 1, values: [2, 3], never: [{ a0: "v1", a1: "v2" }] },
      { effect: 0.4 },
    ],
  ])("in a conjoint, for %s", async (_, design, assumptions) => {
    const study = await smallStudy(conjointOf(design));
    const [{ profiles, outcomes }] = attributeDesigns(study);
    const [total] = amceSizes(study, assumptions).rows[0].needed[0].total;
    const [{ id: outcome }] = outcomes;
    const respondent = (random) => {
      const { draws } = drawPresentation(study.questionnaires[0], random);
      const has = (profile) => Number(draws.get(profile.draws.get("a0")) === "v1");
      const [answers, level] = [{}, normal(random)];
      for (let task = 1; task <= design.tasks; task++) {
        const shown = profiles.filter((profile) => profile.task === task);
        const { variable } = shown[0].answers.get(outcome);
        if (shown.length === 1)
          answers[variable] = assumptions.effect * has(shown[0]) + (level + normal(random)) / Math.SQRT2;
        else {
          // The value adds the AMCE to its profile's chance, and takes it from the others in equal parts.
          const chance = (one) =>
            shown.reduce(
              (sum, other) => sum + assumptions.amce * has(other) * (other === one ? 1 : -1 / (shown.length - 1)),
              1 / shown.length,
            );
          const drawn = random();
          const isReached = (_, place) => shown.slice(0, place + 1).reduce((sum, one) => sum + chance(one), 0) > drawn;
          answers[variable] = (shown.find(isReached) ?? shown.at(-1)).answers.get(outcome).option;
        }
      }
      return person(study.conditions[0].id, answers, { draws });
    };
    const people = (random) => Array.from({ length: total }, () => respondent(random));
    expectPlanned(powerOf(study, people, "amce", { attribute: "a0", level: "v1" }));
  });
});
