import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { countValues } from "../../stats/moments.js";
import { ALPHA, type Finding } from "../analysis.js";
import { holmAdjusted } from "../compare/holm.js";
import { descriptiveRows } from "../descriptives/tables.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { capitalised } from "../prose/apa.js";
import { coefficient, decimal, pValue } from "../prose/numbers.js";
import { listOf, paragraph, pEquals, rangeOf } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import { unweighted } from "../prose/unweighted.js";
import type { Results } from "../results.js";
import { labelOf, withNumbers } from "../results.js";
import { inCloseness } from "../sae/told-setups.js";
import { sharedLetters } from "./letters.js";
import { conditionTestRows } from "./tables.js";

const MOST = { columns: 5, conditions: 4, scores: 5, told: 12, steps: 3, lettered: 24 };

/** Each score's test, with its conditions from the highest median down and the pairs that differ, the higher first. */
function testsOf(results: Results) {
  const medians = groupBy(withNumbers(descriptiveRows(results, "descriptives"), "median"), ({ score }) => score);
  const pairs = groupBy(withNumbers(conditionTestRows(results, "dunn"), "z", "p_holm"), ({ score }) => score);
  return withNumbers(conditionTestRows(results, "kruskal_wallis"), "p", "h", "df", "epsilon_squared").map((test) => ({
    ...test,
    phrase: scorePhrase(results.dataset.study, test.score),
    differs: test.p < ALPHA,
    cells: (medians.get(test.score) ?? [])
      .map(({ condition, median }) => ({
        id: String(condition),
        label: labelOf(results.dataset.study.conditions, condition),
        median,
      }))
      .sort((first, second) => second.median - first.median),
    pairs: (pairs.get(test.score) ?? [])
      .filter(({ p_holm }) => test.p < ALPHA && p_holm < ALPHA)
      .map(({ a, b, z }): [string, string] => (z > 0 ? [String(a), String(b)] : [String(b), String(a)])),
  }));
}
type Test = ReturnType<typeof testsOf>[number];

/** The differing pairs in few steps: conditions that are higher than the same others go together. */
function stepsOf({ cells, pairs }: Test) {
  const above = cells.map((cell) => ({
    cell,
    lower: cells.filter(({ id }) => pairs.some(([high, low]) => high === cell.id && low === id)),
  }));
  const alike = groupBy(
    above.filter(({ lower }) => lower.length > 0),
    ({ lower }) => lower.map(({ id }) => id).join("\n"),
  );
  return [...alike.values()].map((group) => {
    const [higher, { lower }] = [group.map(({ cell }) => cell), group[0]];
    const [high, low] = [higher, lower].map((some) =>
      listOf(
        some.map(({ label }) => label),
        MOST.conditions,
      ),
    );
    const [first, second] = [higher, lower].map((some) =>
      rangeOf(
        some.map(({ median }) => median),
        decimal,
      ),
    );
    const isRest = lower.length > 2 && higher.length + lower.length === cells.length;
    return {
      words: `for ${high} than for ${isRest ? "every other condition" : low}`,
      medians: `Mdn = ${first} against ${second}`,
    };
  });
}

function statistic({ df, h, p, epsilon_squared }: Test): string {
  return `H(${df}) = ${decimal(h)}, ${pEquals(p)}, ε² = ${coefficient(epsilon_squared)}`;
}

function scoreSentences(test: Test): string {
  if (!test.differs) return `${test.phrase} did not clearly differ between conditions, ${statistic(test)}.`;
  const steps = stepsOf(test);
  const told = steps.slice(0, MOST.steps).map(({ words, medians }) => `${words}, ${medians}`);
  if (told.length === 0)
    return `${test.phrase} differed between conditions, ${statistic(test)}, though no single pair clearly did.`;
  if (test.cells.length === 2) return `${test.phrase} was higher ${told[0]}, ${statistic(test)}.`;
  return `${test.phrase} differed, ${statistic(test)}. It was higher ${told.join("; and ")}${steps.length > told.length ? "; further pairs also differed" : ""}.`;
}

/** Which scores differ, naming the shorter side. */
function overview(tests: Test[]): string {
  const [differing = [], rest = []] = [true, false].map((wanted) =>
    tests.filter(({ differs }) => differs === wanted).map(({ phrase }) => phrase),
  );
  if (differing.length === 0)
    return `the conditions did not clearly differ on ${rest.length === 1 ? rest[0] : "any score"}`;
  if (rest.length === 0)
    return `the conditions differed on ${differing.length > 2 ? "every score" : listOf(differing)}`;
  return rest.length < differing.length
    ? `the conditions clearly differed on every score but ${listOf(rest, MOST.scores)}`
    : `the conditions clearly differed only on ${listOf(differing, MOST.scores)}`;
}

const largestFirst = (tests: Test[]) =>
  tests.filter(({ differs }) => differs).sort((first, second) => second.epsilon_squared - first.epsilon_squared);

export function conditionHeadline(results: Results): string[] {
  const tests = testsOf(results);
  if (tests.length === 0) return [];
  const leading = largestFirst(tests).flatMap((test) =>
    stepsOf(test)
      .slice(0, 1)
      .map(({ words }) => ({ phrase: test.phrase, words })),
  );
  const [first, second] = leading;
  if (!first) return [`Among people, ${overview(tests)}.`];
  if (tests.length === 1) return [`Among people, ${first.phrase} was higher ${first.words}.`];
  if (results.dataset.setups.length > 0)
    return [`Among people, ${overview(tests)}; most markedly, ${first.phrase} was higher ${first.words}.`];
  return [
    `Among people, ${overview(tests)}.`,
    `The largest effect was on ${first.phrase}, which was higher ${first.words}.`,
    second ? `Next came ${second.phrase}, which was higher ${second.words}.` : "",
  ];
}

function conditionsDisplay(results: Results): Display[] {
  const { scores, conditions } = results.dataset.study;
  const tests = testsOf(results);
  if (tests.length === 0) return [];

  const hasLetters =
    conditions.length > 2 && conditions.length <= MOST.lettered && tests.some(({ pairs }) => pairs.length > 0);
  const mediansOf = ({ cells, pairs }: Test) => {
    const letters =
      hasLetters &&
      pairs.length > 0 &&
      sharedLetters(
        cells.map(({ id }) => id),
        pairs,
      );
    return conditions.map(({ id }) => {
      const cell = cells.find((one) => one.id === id);
      return cell ? `${decimal(cell.median)}${letters ? `\u00a0${letters.get(id)}` : ""}` : "—";
    });
  };
  const isWide = conditions.length <= MOST.columns;
  const { rows, rest } = grouped(
    isWide
      ? [
          {
            heading: "",
            rows: tests.map((test) => [
              labelOf(scores, test.score),
              ...mediansOf(test),
              decimal(test.h),
              pValue(test.p),
              coefficient(test.epsilon_squared),
            ]),
          },
        ]
      : tests.map((test) => ({
          heading: `${labelOf(scores, test.score)}: ${statistic(test)}`,
          rows: mediansOf(test).map((median, place) => [conditions[place]?.label ?? "", median]),
        })),
    "descriptives",
  );
  const isWeighted = descriptiveRows(results, "descriptives").some(({ weighted }) => weighted);
  return [
    {
      ...{ id: "conditions", title: "People's median scores in each condition", rows, words: [0] },
      head: isWide ? ["Score", ...conditions.map(({ label }) => label), "H", "p", "ε²"] : ["Condition", "Median"],
      note: paragraph(
        `H is the Kruskal-Wallis statistic and ε² its effect size${isWeighted ? "; the medians are weighted, and the tests are not" : ""}.`,
        hasLetters &&
          "Within a score, conditions that have no letter in common differ by Dunn's test with Holm's correction, p < .05. A score without letters has no such pair.",
        rest,
      ),
    },
  ];
}

export const conditionFinding: Finding = {
  topic: "Differences between conditions",
  part: inCloseness("people"),
  table: "kruskal_wallis",
  say(results) {
    const { study } = results.dataset;
    const tests = testsOf(results);
    if (tests.length === 0) return "";

    const adjusted = holmAdjusted(tests.map(({ p }) => p));
    const lost = tests
      .filter(({ differs }, place) => differs && (adjusted[place] ?? 1) >= ALPHA)
      .map(({ phrase }) => phrase);
    const leading = largestFirst(tests).slice(0, MOST.told);
    const told = tests.length > MOST.told ? tests.filter((test) => leading.includes(test)) : tests;
    const facet = study.definition.analysis.variableFacet;
    const variableOf = ({ score }: Test) =>
      facet && entryOf(study.scores.find(({ id }) => id === score)?.facets, facet);
    // Scores of one variable share a paragraph, and so do all those that stand alone.
    const sizes = countValues(told.map(variableOf));
    const groups = groupBy(told, (test) => (sizes.get(variableOf(test)) === 1 ? undefined : variableOf(test)));
    return [
      paragraph(
        `People's scores were compared by ${unweighted(results.dataset)}Kruskal-Wallis tests${study.conditions.length > 2 ? ", followed by Dunn's tests of each pair with Holm's correction" : ""}.`,
        tests.length > 1 && `${capitalised(overview(tests))}.`,
        tests.length > 1 &&
          leading.length > 0 &&
          `After Holm's correction across scores, ${lost.length > 0 ? `${listOf(lost, MOST.scores)} no longer clearly differed` : "each of these differences remained significant"}.`,
        told.length < tests.length && told.length > 0 && "The largest effects follow.",
      ),
      ...[...groups.values()].map((group) => paragraph(...group.map(scoreSentences))),
    ];
  },
  show: conditionsDisplay,
};
