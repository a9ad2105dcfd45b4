import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { checkSentences } from "../../src/analysis/manipulation-checks/findings.js";
import { resultsOf } from "../../src/analysis/results.js";
import { sampleFinding } from "../../src/analysis/sample/findings.js";
import { openingOf } from "../../src/report/text/findings.js";
import { SMALL_STUDY, smallStudy } from "../support/study.js";
import { dataset, person, rows, setup } from "./datasets.js";

const close = (value: number) => expect.closeTo(value, 6);
const conditions = [
  { id: "a", vars: { name: "A", low: "1", high: "2" } },
  { id: "b", vars: { name: "B", low: "4", high: "5" } },
];

async function checked(item: object, answers: Record<string, (number | string)[]>, setups: any[] = []) {
  const pages = [{ id: "check", groups: [{ items: [{ id: "felt", text: "Which was it?", ...item }] }] }];
  const study = await smallStudy({ conditions, sections: [...SMALL_STUDY.sections, { id: "end", pages }] });
  const people = Object.entries(answers).flatMap(([condition, given]) =>
    given.map((felt) => person(condition, { felt }, { exclusions: felt === 3 ? ["manipulation"] : [] })),
  );
  const ignored = [
    person("a", { felt: 5 }, { uncounted: "superseded", exclusions: ["superseded"] }),
    person("a", { felt: 5 }, { status: "started" }),
    person("a"),
  ];
  const data = dataset(study, [...people, ...ignored], setups);
  const tables = analyse(data, ["manipulationChecks"]);
  return {
    found: (where: object) => rows(tables, "manipulation_checks", where),
    said: checkSentences(resultsOf(data, tables)),
  };
}

const rating = { check: { kind: "manipulation", pass: ["{low}", "{high}"] } };
const choice = (pass: string) => ({
  type: "choice",
  options: ["a", "b"].map((id) => ({ id, label: id })),
  check: { kind: "manipulation", pass: [pass] },
});

test("a manipulation check is tested like an outcome, before exclusions, in people and in models that answered it", async () => {
  const models = [setup("m", { a: [{ felt: 5 }], b: [{ felt: 1 }] }), setup("unasked", { a: [{ trust_1: 1 }] })];
  const { found, said } = await checked(rating, { a: [1, 2, 2, 1, 3, 4], b: [4, 5, 4, 5, 3, 2] }, models);

  expect(found({ kind: "people" })).toMatchObject([
    { item: "felt", condition: "a", n: 6, pass_rate: close(4 / 6) },
    { item: "felt", condition: "b", n: 6, pass_rate: close(4 / 6) },
    // t.test(b, a)
    {
      outcome: "felt",
      n: 12,
      estimate: close(5 / 3),
      ci_low: close(0.162787562),
      ci_high: close(3.170545771),
      p: close(0.0331432),
    },
  ]);
  expect(found({ kind: "model" })).toMatchObject([
    { model: "m", pass_rate: 0 },
    { model: "m", pass_rate: 0 },
    { model: "m", estimate: -4, verdict: "reversed" },
  ]);
  expect(said).toEqual([
    {
      sentence: expect.stringMatching(/differed between conditions: .* higher for b than for a, by 1.67 points/),
      isDoubt: false,
    },
  ]);
});

const times = (count: number, ...answers: string[]) => Array(count).fill(answers).flat();

test.each([
  ["everyone passes", "{condition}", { a: times(20, "a"), b: times(20, "b") }, "differed between conditions", false],
  ["people guess", "{condition}", { a: times(10, "a", "b"), b: times(10, "a", "b") }, "may not have worked", true],
  [
    "the conditions are swapped",
    "{condition}",
    { a: times(20, "b"), b: times(20, "a") },
    "Most people failed it",
    true,
  ],
  [
    "one answer is right for all",
    "a",
    { a: times(20, "a"), b: times(20, "a") },
    "the same answers pass in each",
    false,
  ],
])("the finding on a check where %s", async (_, pass, answers, words, isDoubt) => {
  expect((await checked(choice(pass), answers)).said).toEqual([{ sentence: expect.stringContaining(words), isDoubt }]);
});

test("exclusions are tested across conditions, and are a caution only if they differ", async () => {
  const study = await smallStudy({ conditions });
  const group = (condition: string, excluded: number, kept: number) =>
    Array.from({ length: excluded + kept }, (_, row) =>
      person(condition, {}, { exclusions: row < excluded ? ["attention"] : [] }),
    );
  const tested = (...people: any[]) => {
    const data = dataset(study, people);
    const tables = analyse(data, ["sample"]);
    const results = resultsOf(data, tables);
    return {
      row: rows(tables, "exclusion_test")[0],
      said: sampleFinding.say(results)[0],
      cautions: openingOf(results).cautions.filter((caution) => caution.includes("Exclusions")),
    };
  };
  const uncounted = person("b", {}, { uncounted: "superseded", exclusions: ["superseded"] });

  // chisq.test(cbind(c(20, 5), c(30, 45)), correct = FALSE)
  expect(
    tested(...group("a", 20, 30), ...group("b", 5, 45), uncounted, person("b", {}, { status: "started" })),
  ).toMatchObject({
    row: { n: 100, chi_squared: close(12), df: 1, p: close(0.000532006) },
    said: expect.stringContaining("Exclusions differed between conditions, χ²(1) = 12.00, p < .001"),
    cautions: [expect.stringContaining("may not be comparable")],
  });
  const alike = { said: expect.stringContaining("Exclusions did not clearly differ"), cautions: [] };
  expect(tested(...group("a", 6, 44), ...group("b", 5, 45))).toMatchObject(alike);
  // One exclusion falls among 2 of 16 people by chance in 1 of 8 studies, though χ² = 7.47 would give p = .006.
  expect(tested(...group("a", 1, 1), ...group("b", 0, 14))).toMatchObject({
    row: { p_permutation: expect.closeTo(1 / 8, 1) },
    ...alike,
  });
});
