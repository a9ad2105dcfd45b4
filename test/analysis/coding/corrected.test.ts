import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { frequencyFinding } from "../../../src/analysis/coding/code-findings.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { codedStudy } from "../../coding/codebooks.js";
import { dataset, person, rows, trustingSetup } from "../datasets.js";
import { codingTablesOf, type MadeUpText, withSubsample } from "./subsampled.js";

const skill = (has: boolean) => (has ? ["Skill"] : []);
const SKILL_IN_A = { code: "Skill", condition: "a" };
const TABLE = "corrected_code_frequencies";

/** Forty writers of two texts each. The first texts have a chance of 1 in 2, and the second of 1 in 4. */
function textsBy(writers: { id: string }[]): MadeUpText[] {
  return writers.flatMap(({ id }, i) =>
    [1, 2].map((k) => {
      const has = (i * k) % 5 < 2;
      const person = i % (2 * k) === 0 ? skill(has) : undefined;
      return { respondent: id, item: `trust_${k}`, chance: 1 / (2 * k), judge: skill(has || i % 3 === 0), person };
    }),
  );
}

const forty = (weighted = false) =>
  Array.from({ length: 40 }, (_, i) => person("a", {}, weighted ? { weight: i % 5 < 2 ? 3 : 1 } : {}));

test("chances, survey weights and clustering give R's estimate and standard error", async () => {
  const people = forty(true);
  const tables = codingTablesOf(dataset(await codedStudy(), people), textsBy(people));
  /* R:
    d <- expand.grid(k = 1:2, i = 0:39); d$y <- +((d$i * d$k) %% 5 < 2); d$f <- +(d$y | d$i %% 3 == 0)
    d$w <- ifelse(d$i %% 5 < 2, 3, 1); s <- d[d$i %% (2 * d$k) == 0, ]; s$w <- s$w * 2 * s$k
    fit <- function(x, v) {
      m <- survey::svymean(reformulate(v), survey::svydesign(~i, weights = ~w, data = x), influence = TRUE)
      u <- tapply(attr(m, "influence"), factor(x$i, 0:39), sum, default = 0); w <- tapply(x$w, x$i, mean)
      n <- sum(w)^2 / sum(w^2); if (n >= 30) n <- length(w)
      list(m = unname(coef(m)), u = u * sqrt(n / (n - 1)))
    }
    y <- fit(s, "y"); f <- fit(s, "f"); g <- fit(d, "f"); l <- sum(y$u * (f$u - g$u)) / sum((f$u - g$u)^2)
    unseen <- 2 * sum(s$w^2) * sum(tapply(s$w, s$i, sum)^2) / sum(s$w)^4
    c(y$m + l * (g$m - f$m), sqrt(sum((y$u + l * (g$u - f$u))^2) + unseen), l, y$m, g$m)
  */
  const [row] = rows(tables, TABLE, SKILL_IN_A);
  const expected = {
    estimate: 0.5372009017,
    se: 0.1324533201,
    lambda: 0.6607675395,
    people_estimate: 0.5555555556,
    judge_estimate: 0.7083333333,
  };
  for (const [id, value] of Object.entries(expected)) expect(row[id], id).toBeCloseTo(value, 8);
  const plain = forty();
  const [unweighted] = rows(codingTablesOf(dataset(await codedStudy(), plain), textsBy(plain)), TABLE, SKILL_IN_A);
  expect(row).toMatchObject({ weighted: true, unweighted_estimate: unweighted.estimate, texts: 80, people_texts: 30 });
  expect(rows(tables, "code_frequencies", { ...SKILL_IN_A, coder: "judge" })).toMatchObject([
    { share: unweighted.judge_estimate, weighted_share: expect.closeTo(expected.judge_estimate, 8) },
  ]);
});

test("a judge that was given only the subsample adds nothing, and one with unreadable verdicts still does", async () => {
  const people = forty();
  const base = dataset(await codedStudy(), people);
  const where = (change: (text: MadeUpText, place: number) => object) =>
    rows(
      codingTablesOf(
        base,
        textsBy(people).map((text, place) => ({ ...text, ...change(text, place) })),
      ),
      TABLE,
      SKILL_IN_A,
    )[0];

  const first = where((text) => (text.person ? {} : { judge: undefined }));
  expect(first).toMatchObject({ lambda: 0, estimate: first.people_estimate, worth: 30 });
  expect(where((_, place) => (place % 13 ? {} : { judge: null })).lambda).toBeGreaterThan(0.3);
});

test("settled codes take the place of the coders' own", async () => {
  const people = forty();
  const data = withSubsample(dataset(await codedStudy(), people), textsBy(people));
  const ann = data.codedTexts![1];
  const rankings = new Map(
    [...ann.rankings].map(([id, own]) => [id, new Map([...own.keys()].map((item) => [item, ["Skill"]]))]),
  );
  data.codedTexts!.push({ ...ann, rankings, coder: { kind: "settled", name: "settled", origin: "real" } });
  const [row] = rows(analyse(data, ["coding"]), TABLE, SKILL_IN_A);
  expect(row).toMatchObject({ estimate: 1, ci_high: 1 });
  expect(row.ci_low).toBeLessThan(0.95);
});

test("models are compared with people and pooled, and one that had no chance is named", async () => {
  const people = forty();
  const models = ["x", "y", "late"].map((name) => trustingSetup(name, { a: Array(20).fill(3) }));
  const [x, y, late] = models.map(({ respondents }) => textsBy(respondents));
  const texts = [
    ...[...textsBy(people), ...y],
    ...x.map((text) => ({ ...text, person: text.person && ["Skill"] })),
    ...late.map((text) => ({ ...text, chance: 0, person: undefined })),
  ];
  const data = withSubsample(dataset(await codedStudy(), people, models), texts);
  const tables = analyse(data, ["coding"]);

  const [human, ofX, , ofLate, pooled] = rows(tables, TABLE, SKILL_IN_A) as any[];
  expect(ofLate).toMatchObject({ estimate: null, texts_without_chance: 40, reason: expect.stringContaining("chance") });
  expect(pooled).toMatchObject({ kind: "all models", texts: 80, people_texts: 30 });
  const gaps = rows(tables, "corrected_code_differences", { ...SKILL_IN_A, between: "writers" });
  expect(gaps[0]).toMatchObject({ model: "x", estimate: expect.closeTo(ofX.estimate - human.estimate, 12) });
  expect(gaps[0].se).toBeCloseTo(Math.hypot(ofX.se, human.se), 12);
  expect(gaps[2]).toMatchObject({ model: "late", estimate: null, judge_estimate: expect.any(Number) });
  expect(frequencyFinding.say(resultsOf(data, tables))).toMatch(
    /leave out all texts by late.*“Competence” was higher for x than for people/,
  );
});

test("a model whose texts had a chance in one condition is not compared with people's in both", async () => {
  const people = [...forty(), ...Array.from({ length: 40 }, () => person("b"))];
  const model = trustingSetup("x", { a: Array(40).fill(3), b: Array(40).fill(3) });
  const ofModel = textsBy(model.respondents).map((text, place) =>
    place < 80 ? text : { ...text, chance: 0, person: undefined },
  );
  const data = withSubsample(dataset(await codedStudy(), people, [model]), [...textsBy(people), ...ofModel]);
  const tables = analyse(data, ["coding"]);

  expect(rows(tables, "corrected_code_differences", { code: "Skill", between: "writers" })).toMatchObject([
    { condition: "a", estimate: expect.any(Number) },
    { condition: "b", estimate: null },
    { condition: null, estimate: null, reason: expect.stringContaining("one side only") },
  ]);
  expect(frequencyFinding.say(resultsOf(data, tables))).toContain(
    "leave out some texts by x, among them all those in b",
  );
});
