import { describe, expect, test } from "vitest";
import { person, rows } from "../datasets.js";
import { answersBy, judge, model, tablesOf, withShareOfC, withUtility } from "./dilemmas.js";

const close = (value: number) => expect.closeTo(value, 9);
const utilities = (tables) => rows(tables, "choices_beside_people", { measure: "utility" });
const peopleWith = (quarters: number[], weights: number[] = [], keep = (_) => true) =>
  quarters.map((own, row) =>
    person(
      "all",
      answersBy((d) => (keep(d) ? withUtility(own)(d) : null)),
      { weight: weights[row] },
    ),
  );

function twinsOf(people, quarters: number[]) {
  const twins = model("t", quarters.map(withUtility), { kind: "twins", role: "twins" });
  twins.respondents.forEach((one, row) => {
    Object.assign(one, { repeat: 1, persona: { id: `twin${row}`, columns: {}, twinOf: people[row].id } });
  });
  return twins;
}

test("weights count, for people and for their twins", () => {
  const participants = peopleWith([4, 2, 1, 0], [3, 1, 1, 1]);
  const tables = tablesOf([twinsOf(participants, [3, 2, 0, 0])], [], { participants });
  // svymean(~y + twin + I(twin - y), svydesign(~1, weights = c(3, 1, 1, 1), data = data.frame(y = c(4, 2, 1, 0) / 4, twin = c(3, 2, 0, 0) / 4)))
  // Its errors have the factor 4 / 3, which becomes that of Kish's 36 / 12 people.
  const error = (se: number) => close(se * Math.sqrt(3 / 2 / (4 / 3)));
  expect(utilities(tables)).toMatchObject([
    { mean: close(0.625), se: error(0.259093862586), weighted: true, unweighted_estimate: 7 / 16 },
    {
      mean: close(0.458333333333),
      se: error(0.209717623202),
      difference: close(-0.166666666667),
      difference_se: error(0.068041381744),
      unweighted_difference: -2 / 16,
    },
  ]);
  expect(rows(tables, "moral_reasoning")).toMatchObject([{ utility: close(0.458333333333), weighted: true }]);
});

test("twins are paired with their people", () => {
  const participants = peopleWith([4, 2, 1, 0]);
  // t.test(c(3, 2, 0, 0) / 4, c(4, 2, 1, 0) / 4, paired = TRUE)
  expect(utilities(tablesOf([twinsOf(participants, [3, 2, 0, 0])], [], { participants }))[1]).toMatchObject({
    difference_low: close(-0.3546732788796),
    difference_high: close(0.1046732788796),
    weighted: false,
  });
});

describe("two repeats that agree", () => {
  // Each person makes 16 of a repeat's 320 decisions between unequal parties, and no two people share a dilemma.
  const met = (row: number) => (d) => !d.flipped && [0, 21, 28, 34].includes(((d.number - 32) >> 4) - row);
  const participants = [4, 2, 0].flatMap((quarters, row) => peopleWith([quarters], [], met(row)));
  const repeats = [withUtility(3), withUtility(3)];

  test("have the variance floor, scaled to their number of decisions, and one interval in every table", () => {
    const tables = tablesOf([model("m", repeats)], [], { participants });
    // The people's mean has the variance 0.25 / 3 from 48 decisions. The model has 640, and 1 df against a prior of 4.
    const se = Math.sqrt((((0.25 / 3) * 48) / 640) * (4 / 5));
    // With t = 12.7, the interval spans all that a share can be.
    const low = 0;
    expect(utilities(tables)[1]).toMatchObject({
      se: close(se),
      ci_low: low,
      difference_se: close(Math.sqrt(se ** 2 + 0.25 / 3)),
    });
    expect(rows(tables, "moral_reasoning")[0].utility_low).toEqual(low);
    expect(rows(tables, "choice_measures", { kind: "model", measure: "utility", dimension: null })[0].ci_low).toEqual(
      low,
    );
  });

  test("are a fixed value at temperature 0, so that only the people's error counts", () => {
    const [people, fixed] = utilities(tablesOf([model("m", repeats, { temperature: 0 })], [], { participants }));
    expect(fixed).toMatchObject({ ci_low: null, difference_low: close(0.75 - people.ci_high) });
  });

  test("have one interval of CDgap in every table", () => {
    const writer = model("m", repeats);
    const codes = judge("j", [writer, ...participants], (d, one) =>
      withShareOfC(one === writer ? 4 : 4 * participants.indexOf(one), d),
    );
    const tables = tablesOf([writer], [codes, { ...codes, coder: { ...codes.coder, name: "k" } }], { participants });
    const [{ cdgap_low: low }] = rows(tables, "moral_reasoning");
    const whole = { kind: "model", weighting: "inverse_rank", dimension: null, balance: null };
    expect(low).toBeLessThan(0);
    expect(rows(tables, "cdgap", whole).map((row) => row.ci_low)).toEqual([low]);
    expect(rows(tables, "cdgap_by_judge", { kind: "model" }).map((row) => row.cdgap_low)).toEqual([low, low]);
  });
});

test("a model that ran with two sets of settings counts once, by their mean, in every test over models", () => {
  const variants = ["reason-first", "decide-first", "reason-first-p1"];
  const ran = (name: string, quarters: number[], size: number, changes = {}) =>
    quarters.map((own, at) =>
      model(name, withUtility(own), {
        variant: variants[at],
        settings: { own },
        traits: { family: "f", size, capability: size },
        ...changes,
      }),
    );
  const overModels = (setups) => {
    const codes = judge("j", setups, (d, { settings }) =>
      withShareOfC(settings.own * (d.dimension === "age" ? 1 : 2), d),
    );
    const tables = tablesOf(setups, [codes]);
    const ids = [
      "choice_measures_by_variant",
      "choice_contrasts",
      "dimension_anova",
      "choice_correlations",
      "family_size",
      "choice_robustness",
      "rationale_utility",
    ];
    return ids.map((id) => rows(tables, id));
  };
  const others = [...ran("b", [4, 1, 3], 7), ...ran("c", [1, 0, 0], 70)];

  const once = overModels([...ran("a", [3, 2, 1], 1), ...others]);
  const twice = overModels([
    ...ran("a", [4, 1, 0], 1),
    ...ran("a long", [2, 3, 2], 1, { sameModelAs: "a" }),
    ...others,
  ]);

  for (const table of once) expect(table.length).toBeGreaterThan(0);
  const rounded = (found) =>
    JSON.stringify(found, (_, value) => (typeof value === "number" ? Math.round(value * 1e8) : value));
  expect(rounded(twice)).toBe(rounded(once));
});
