import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup, trust, trusting } from "../datasets.js";

const close = (value: number) => expect.closeTo(value, 5);

test("each cell has the people's mean, and each model's with its gap from them", async () => {
  const scores = { a: [2, 3, 3, 5], b: [1, 2, 3] };
  const model = setup("m", { a: scores.a.map(trust), b: scores.b.map(trust) }, { kind: "personas", role: "personas" });
  for (const [place, one] of model.respondents.entries()) one.persona = { id: `r${place}`, columns: {} };
  const tables = analyse(dataset(await smallStudy(), trusting({ a: [1, 2, 2, 4, 5], c: [4] }), [model]), ["means"]);

  expect(rows(tables, "means")).toMatchObject([
    // t.test(c(1, 2, 2, 4, 5))
    {
      condition: "a",
      kind: "people",
      n: 5,
      estimate: close(2.8),
      sd: close(Math.sqrt(2.7)),
      ci_low: close(0.759738),
      ci_high: close(4.840262),
      gap: null,
    },
    // t.test(c(2, 3, 3, 5), c(1, 2, 2, 4, 5))
    {
      condition: "a",
      model: "m",
      n: 4,
      estimate: close(3.25),
      gap: close(0.45),
      gap_ci_low: close(-1.837561),
      gap_ci_high: close(2.737561),
    },
    { condition: "b", model: "m", estimate: close(2), sd: close(1), gap: null },
    { condition: "c", kind: "people", n: 1, estimate: 4, sd: null, ci_low: null },
  ]);
});

test("a weighted mean has the unweighted one beside it", async () => {
  const people = [1, 2, 2, 4, 5].map((score, row) => person("a", trust(score), { weight: [1, 2, 1, 6, 4][row] }));
  // survey::svymean gives 0.589777 with the factor n / (n − 1). Here n is Kish's effective size, 14² / 58.
  const se = 0.589777 * Math.sqrt(((4 / 5) * 196) / (196 - 58));
  expect(rows(analyse(dataset(await smallStudy(), people), ["means"]), "means")).toMatchObject([
    { weighted: true, estimate: close(51 / 14), se: close(se), unweighted_estimate: close(2.8) },
  ]);
});

test("the interval of a share stays between 0 and 1", async () => {
  const options = ["x", "y", "z"].map((id) => ({ id, label: id }));
  const pages = [{ id: "page", groups: [{ items: [{ id: "pick", type: "choice", text: "Which?", options }] }] }];
  const study = await smallStudy({
    conditions: [{ id: "all" }],
    introduction: undefined,
    scores: [],
    sections: [{ id: "main", pages }],
  });
  const people = Array.from({ length: 18 }, () => person("all", { pick: "x" }));
  // With one success and one failure added, 18 of 18 becomes 19 of 20.
  const reach = 0.05 + 1.959964 * Math.sqrt((0.95 * 0.05) / 20);

  expect(rows(analyse(dataset(study, people), ["means"]), "means")).toMatchObject([
    { outcome: "pick:x", estimate: 1, ci_low: close(1 - reach), ci_high: 1 },
    { outcome: "pick:y", estimate: 0, ci_low: 0, ci_high: close(reach) },
    { outcome: "pick:z" },
  ]);
});
