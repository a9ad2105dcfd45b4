import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import type { Participant, Setup } from "../../../src/analysis/dataset.js";
import { contrast } from "../../../src/stats/index.js";
import { attributeDesigns } from "../../../src/study/attribute-designs.js";
import { smallStudy } from "../../support/study.js";
import { dataset, notes, person, rows, setup } from "../datasets.js";

const page = (id: string, ...items: object[]) => ({ id, groups: [{ items }] });
const item = (id: string, more: object = {}) => ({ id, text: `${id}?`, ...more });
const levels = (...ids: string[]) => ids.map((id) => ({ id }));
const close = (value: number) => expect.closeTo(value, 9);
const studyOf = (pages: object[], changes: object = {}) =>
  smallStudy({
    conditions: levels("a", "b"),
    introduction: undefined,
    scores: [],
    sections: [{ id: "main", pages }],
    ...changes,
  });
const scored = (analysis: object = {}) =>
  studyOf([page("only", item("q"), item("r"))], {
    scores: [
      { id: "first", items: ["q"] },
      { id: "second", items: ["r"] },
    ],
    analysis,
  });
const repeated = <Value>(values: Value[], times: number) => Array.from({ length: times }, () => values).flat();
const answering = (byCondition: Record<string, number[]>) =>
  Object.entries(byCondition).flatMap(([condition, values]) => values.map((q) => person(condition, { q })));

function modelOf(
  name: string,
  people: Participant[],
  changes: Partial<Setup>,
  twinOf: (place: number) => string | undefined = () => undefined,
) {
  const model = setup(name, {}, changes);
  model.respondents = people.map(({ condition, answers, weight, demographics, draws }, place) => ({
    ...{ id: `${name} ${place}`, condition: condition!, answers, draws, repeat: 1, distributions: new Map() },
    ...(model.kind !== "repeats" && {
      persona: { id: `persona ${place}`, columns: demographics, weight, twinOf: twinOf(place) },
    }),
  }));
  return model;
}

test("for the same cells, every table that gives a difference gives the same estimate and standard error", async () => {
  const study = await scored({
    contrasts: [{ a: "first", b: "second" }],
    gaps: [{ id: "lead", of: { scores: ["first"] }, minus: { scores: ["second"] } }],
    corrected: { population: "Everyone" },
    effects: {
      by: "gender",
      within: [
        {
          id: "both",
          factor: "item",
          levels: [
            { id: "r", of: "second" },
            { id: "q", of: "first" },
          ],
        },
      ],
    },
  });
  const rating = fc.integer({ min: 1, max: 5 });
  const respondent = fc.record({ q: rating, r: rating, weight: fc.integer({ min: 1, max: 5 }) });
  const sample = fc.array(respondent, { minLength: 8, maxLength: 20 });
  const kind = fc.constantFrom("repeats", "personas", "twins" as const);

  const respondents = (given: any[], isWeighted: boolean) =>
    given.map(({ weight, ...answers }, place) =>
      person(place % 2 ? "b" : "a", answers, {
        demographics: { gender: "female" },
        ...(isWeighted && { weight }),
      }),
    );
  let compared = 0;

  fc.assert(
    fc.property(sample, sample, kind, fc.boolean(), (theirs, own, kind, isWeighted) => {
      const people = respondents(theirs, isWeighted);
      const model = modelOf("m", respondents(own, isWeighted), { kind, temperature: 1 }, (place) =>
        kind === "twins" && place < 6 ? people[place].id : undefined,
      );
      const tables = analyse(dataset(study, people, [model]), [
        "effects",
        "equivalence",
        "gaps",
        "contrasts",
        "corrected",
      ]);
      const one = (id: string, where: object) => rows(tables, id, where)[0];
      const same = (found: (number | null)[], wanted: (number | null)[]) => {
        compared++;
        expect(found).toEqual(wanted.map((value) => (value === null ? null : close(value))));
      };

      // Everyone is in one group, except repeats, which are in none.
      for (const whose of kind === "repeats" ? ["people"] : ["people", "model"]) {
        const [overall, ofGroup] = ["effects", "effects_by_group"].map((id) =>
          one(id, { outcome: "first", kind: whose }),
        );
        same(
          [ofGroup.estimate, ofGroup.se, ofGroup.gap, ofGroup.gap_se],
          [overall.estimate, overall.se, overall.gap, overall.gap_se],
        );
      }
      const [ofPeople, ofModel] = rows(tables, "effects", { outcome: "first" });
      const [a, b] = rows(tables, "equivalence_by_cell", { score: "first" });
      same([ofModel.gap], [ofModel.estimate - ofPeople.estimate]);
      same([ofModel.gap], [b.difference - a.difference]);
      if (a.se && b.se) same([ofModel.gap_se], [Math.hypot(a.se, b.se)]);
      const corrected = one("corrected", { outcome: "first", contrast: ofPeople.contrast });
      if (corrected?.n) same([corrected.people_estimate, corrected.people_se], [ofPeople.estimate, ofPeople.se]);

      const within = rows(tables, "simple_effects", { contrast: "item: q - r", at: "condition: a" });
      const paired = one("paired_contrasts", { kind: "human", condition: "a" });
      const amplified = one("amplification", { condition: "a" });
      same([paired.difference, paired.se ?? 0], [within[0].estimate, within[0].se]);
      same([amplified.amplification, amplified.se], [within[1].gap, within[1].gap_se]);
    }),
    { seed: 20_270_104, numRuns: 60 },
  );
  expect(compared).toBeGreaterThan(400);
});

test("a model with the opposite effect, or none, does not match a small effect, unless the study's own margin says so", async () => {
  // In 800 people with an SD of 0.5, effects of ±0.2 and their gap of 0.4 are all clear, and within 0.5.
  const shifted = (a: number, b: number) =>
    answering({
      a: repeated([...repeated([3], 10 - a), ...repeated([4], a)], 40),
      b: repeated([...repeated([3], 10 - b), ...repeated([4], b)], 40),
    });
  const models = [
    modelOf("opposite", shifted(6, 4), { kind: "personas" }),
    modelOf("blind", shifted(5, 5), { kind: "personas" }),
    modelOf("near", shifted(4, 6), { kind: "personas" }),
  ];
  const verdicts = async (analysis: object) =>
    rows(analyse(dataset(await scored(analysis), shifted(4, 6), models), ["effects"]), "effects", { kind: "model" });

  expect(await verdicts({})).toMatchObject([
    { verdict: "reversed" },
    { verdict: "missed", margin: close(0.1) },
    { verdict: "matched" },
  ]);
  expect(await verdicts({ equivalenceMargin: 0.05 })).toMatchObject([{}, {}, { verdict: "undecided", margin: 0.05 }]);
});

test("repeats that agree by chance get the same floor in every table, and no d", async () => {
  const people = answering({ a: repeated([2, 4], 10), b: repeated([2, 4], 10) });
  const model = setup("m", { a: [{ q: 3 }, { q: 3 }], b: [{ q: 4 }, { q: 4 }] }, { temperature: 1 });
  const tables = analyse(dataset(await scored(), people, [model]), ["effects"]);
  // The people's variance is 20/19. Two cells of one df with a ratio of 0, and 4 assumed df at 1, give 4/6 of that.
  const least = (20 / 19) * (4 / 6);

  expect(rows(tables, "effects", { kind: "model" })).toMatchObject([
    { estimate: 1, se: close(Math.sqrt(least)), d: null, d_people: close(Math.sqrt(19 / 20)), verdict: "undecided" },
  ]);
  expect(rows(tables, "factorial_anova", { kind: "model" })).toMatchObject([{ f: close(1 / least) }]);
});

test("what does not vary has no interval, and a sample that hardly varies has no d", async () => {
  const people = answering({ a: repeated([1, 5], 10), b: repeated([1, 5], 10) });
  const narrow = answering({ a: [...repeated([2], 99), 3], b: repeated([4], 100) });
  const models = [
    modelOf("constant", answering({ a: [2, 2], b: [4, 4] }), { kind: "personas" }),
    modelOf("narrow", narrow, { kind: "personas" }),
  ];
  const tables = analyse(dataset(await scored(), people, models), ["effects"]);

  expect(rows(tables, "effects", { kind: "model" })).toMatchObject([
    { estimate: 2, ci_low: null, p: null, reason: "the answers do not vary", verdict: "invented" },
    { estimate: close(1.99), d: null, reason: null },
  ]);
  expect(rows(tables, "factorial_anova", { model: "constant" })).toMatchObject([
    { f: null, reason: "the answers do not vary" },
  ]);
});

test("a weighted share that nobody in a cell chose still has a variance there", async () => {
  const study = await studyOf([
    page("only", item("pick", { type: "choice", options: ["no", "yes"].map((id) => ({ id, label: id })) })),
  ]);
  const people = ["a", "b"].flatMap((condition) =>
    [1, 3, 1, 3].map((weight) => person(condition, { pick: "no" }, { weight })),
  );
  // Kish's n is 64/20, so the adjusted share is 1/5.2, with a variance of that times 4.2/5.2 over 5.2.
  expect(rows(analyse(dataset(study, people), ["effects"]), "effects")).toMatchObject([
    { se: close(Math.sqrt((2 * 4.2) / 5.2 ** 3)), p: null },
  ]);
});

test("a reply that several conditions share counts once in the effect of a draw", async () => {
  const study = await studyOf([page("only", item("q", { text: "At a {price} price?" }))], {
    draws: [{ id: "price", values: ["low", "high"] }],
    analysis: { effects: { draws: ["price"] } },
  });
  const replies = Object.entries({ low: [1, 2, 3], high: [3, 4, 5] }).flatMap(([price, values]) =>
    values.map((q) => ({ q, draws: new Map([["price", price]]) })),
  );
  const twice = replies.flatMap(({ q, draws }) => ["a", "b"].map((condition) => person(condition, { q }, { draws })));
  const model = modelOf("shared", twice, { temperature: 1 });
  for (const [place, respondent] of model.respondents.entries()) respondent.repeat = 1 + (place >> 1);

  // R: t.test(c(3, 4, 5), c(1, 2, 3)) has a standard error of sqrt(2/3), on 4 degrees of freedom.
  expect(
    rows(analyse(dataset(study, [], [model]), ["effects"]), "effects", { contrast: "price: high - low" }),
  ).toMatchObject([{ estimate: 2, se: close(Math.sqrt(2 / 3)), df: close(4), n: 6 }]);
});

const withCovariates = (covariates: string[], changes: object = {}) =>
  studyOf([], {
    conditions: ["a", "b"].map((id) => ({ id, vars: { who: id } })),
    sections: [
      {
        id: "main",
        pages: [
          page("before", item("x"), item("z")),
          { ...page("story", item("q")), text: "{who}" },
          page("after", item("late")),
        ],
        ...changes,
      },
    ],
    analysis: { effects: { covariates } },
  });
const covaried = (zOf: (x: number, condition: string) => number) =>
  ["a", "b"].flatMap((condition) =>
    [1, 2, 3, 4, 5].map((x) => person(condition, { x, z: zOf(x, condition), q: 1 + ((x * x) % 5) })),
  );

test.each([
  ["another covariate", (x: number) => 6 - x],
  ["the condition", (_: number, condition: string) => (condition === "a" ? 1 : 4)],
])("a covariate that is collinear with %s gives a reason and no number", async (_, zOf) => {
  const tables = analyse(dataset(await withCovariates(["x", "z"]), covaried(zOf)), ["effects"]);
  const reason = expect.stringContaining("z is collinear");
  expect(rows(tables, "effects", { outcome: "q" })).toMatchObject([{ estimate: null, reason }]);
  expect(rows(tables, "factorial_anova", { outcome: "q" })).toMatchObject([{ f: null, reason }]);
});

const withinStudy = (ids: string[]) =>
  studyOf([page("before", item("x")), { ...page("story", ...ids.map((id) => item(id))), text: "{who}" }], {
    conditions: ["a", "b"].map((id) => ({ id, vars: { who: id } })),
    analysis: {
      primary: ["rated"],
      effects: {
        covariates: ["x"],
        within: [{ id: "rated", factor: "target", levels: ids.map((id) => ({ id, of: id })) }],
      },
    },
  });

test("a weighted F test within subjects is taken at the weighted mean of a covariate", async () => {
  // r − q averages 1 for three people of weight 1, and is −1 for one of weight 3, so its weighted mean is 0.
  const people = ["a", "b"].flatMap((condition) => [
    ...[0, 1, 2].map((more) => person(condition, { x: 1, q: 2, r: 2 + more }, { weight: 1 })),
    person(condition, { x: 5, q: 3, r: 2 }, { weight: 3 }),
  ]);
  const tables = analyse(dataset(await withinStudy(["q", "r"]), people), ["effects"]);
  expect(rows(tables, "factorial_anova", { term: "target" })).toMatchObject([{ f: close(0), adjusted_for: "x" }]);
});

test("the unit of the people's weights changes no F test of a model", async () => {
  const study = await scored();
  const model = modelOf("steady", answering({ a: [1, 1, 1], b: [3, 3, 3] }), { temperature: 1 });
  const [ofOnes, ofThousands] = [1, 1000].map((unit) => {
    const people = answering({ a: [1, 2, 4], b: [2, 3, 5] }).map((one, row) => ({ ...one, weight: unit * (1 + row) }));
    return rows(analyse(dataset(study, people, [model]), ["effects"]), "factorial_anova", { kind: "model" })[0].f;
  });
  expect(ofOnes).toBeGreaterThan(1);
  expect(ofThousands).toEqual(close(ofOnes));
});

test("where everyone answers all levels alike, rounding error gives no interval and no F", async () => {
  const ids = ["q", "r", "s", "t", "u", "v"];
  const people = covaried(() => 1).map(({ condition, answers }) =>
    person(condition!, { x: answers.get("x"), ...Object.fromEntries(ids.map((id) => [id, answers.get("q")])) }),
  );
  const tables = analyse(dataset(await withinStudy(ids), people), ["effects"]);
  const reason = "the answers do not vary";
  expect(rows(tables, "effects", { contrast: "target: v - q" })).toMatchObject([{ estimate: 0, p: null, reason }]);
  expect(rows(tables, "factorial_anova", { term: "target" })).toMatchObject([{ f: null, reason }]);
});

test("a sample without a covariate is not adjusted, nor is the covariate itself, and an empty cell is named", async () => {
  const models = [
    modelOf("lacking", answering({ a: [1, 2], b: [4, 5] }), { kind: "personas" }),
    modelOf("partial", answering({ a: [1, 2] }), { kind: "personas" }),
  ];
  const tables = analyse(
    dataset(
      await withCovariates(["x"]),
      covaried(() => 1),
      models,
    ),
    ["effects"],
  );

  expect(rows(tables, "effects", { outcome: "q" })).toMatchObject([
    { adjusted_for: "x" },
    { estimate: 3, adjusted_for: null },
    { estimate: null, reason: "a cell has no answer" },
  ]);
  expect(rows(tables, "effects", { outcome: "x" })).toMatchObject([{ adjusted_for: null, estimate: 0 }]);
  expect(notes(tables, "effects")).toContain("have no value for x, and are not adjusted");
});

test.each([
  [["late"], {}, "late is not asked before the manipulation on the page story"],
  [["q"], {}, "q is not asked before the manipulation"],
  [["x"], { shuffle: true }, "x is not asked before the manipulation"],
  [["nothing"], {}, "there is no demographic item, item or score nothing"],
  [["x", "x"], {}, "x is named twice"],
])("the covariates %j are refused in a section with %j", async (covariates, changes, message) => {
  await expect(withCovariates(covariates, changes)).rejects.toThrow(message);
});

test("a row's draw meets only that row's answers, and one respondent gives no AMCE interval", async () => {
  const study = await studyOf([], {
    conditions: levels("a"),
    sections: [
      {
        id: "tasks",
        each: [{ task: "t1" }, { task: "t2" }],
        draws: [{ id: "age", values: ["young", "old"] }],
        pages: [{ ...page("{task}", item("rate_{task}")), text: "{age}" }],
      },
    ],
    analysis: { effects: { draws: ["age_1", "age_2"] } },
  });
  const judging = (first: string, second: string, rate_t1: number, rate_t2: number) =>
    person(
      "a",
      { rate_t1, rate_t2 },
      {
        draws: new Map([
          ["age_1", first],
          ["age_2", second],
        ]),
      },
    );
  const people = [judging("young", "old", 1, 4), judging("old", "young", 5, 2), judging("old", "old", 3, 4)];
  const tables = analyse(dataset(study, people, [modelOf("one", people.slice(0, 1), { kind: "personas" })]), [
    "effects",
    "amce",
  ]);

  expect(attributeDesigns(study)).toHaveLength(1);
  const ofDraws = rows(tables, "effects", { kind: "people" }).filter(({ contrast }) => contrast.startsWith("age"));
  expect(ofDraws.map(({ outcome, contrast }) => `${outcome} ${contrast}`)).toEqual([
    "rate_t1 age_1: old - young",
    "rate_t2 age_2: old - young",
  ]);
  expect(rows(tables, "amce", { level: "old" })).toMatchObject([
    { estimate: close(4 - 1.5), marginal_mean: 4, n: 3 },
    { estimate: close(3), ci_low: null, verdict: null, reason: expect.stringContaining("too few respondents") },
  ]);
});

test("twins and further personas correct a mean, unless they cannot be from one population", async () => {
  const study = await studyOf([page("only", item("q"))], {
    conditions: levels("a"),
    analysis: { corrected: { population: "Adults" } },
  });
  const people = answering({ a: repeated([1, 3], 10) });
  const asked = (name: string, further: number[]) => [
    modelOf(
      name,
      answering({ a: repeated([3, 5], 10) }),
      { kind: "twins", role: "twins" },
      (place) => people[place].id,
    ),
    modelOf(name, answering({ a: further }), { kind: "personas", role: "personas" }),
  ];
  const models = [...asked("biased", repeated([3, 5, 5, 3, 5], 16)), ...asked("others", repeated([1, 2], 40))];
  // The twins are the people plus 2, with a variance of 20/19. The 80 others have the mean 4.2 and squares of 76.8.
  const lambda = 20 / 19 / 20 / (((20 + 76.8) / 98) * (1 / 20 + 1 / 80));

  expect(rows(analyse(dataset(study, people, models), ["corrected"]), "corrected")).toMatchObject([
    {
      estimate: close(2 + lambda * 0.2),
      lambda: close(lambda),
      people_estimate: 2,
      model_estimate: close(4.2),
      further: 80,
    },
    { estimate: null, reason: expect.stringContaining("one population") },
  ]);
});

test("the library's contrast pairs the cells that share respondents", () => {
  const cell = (weight: number, values: number[]) => ({ weight, values: new Map(values.entries()) });
  // The differences are 1, 2 and 3, and t is 4.302653 on two degrees of freedom.
  expect(contrast({ cells: [cell(-1, [1, 5, 2]), cell(1, [2, 7, 5])] })).toMatchObject({
    ...{ n: 3, estimate: close(2), ciLow: expect.closeTo(2 - 4.302653 / Math.sqrt(3), 5) },
  });
});
