import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { pick, seededRandom } from "../../../src/base/random.js";
import { translatedStudy } from "../../support/languages.js";
import { SMALL_STUDY } from "../../support/study.js";
import { dataset } from "../datasets.js";
import { askedIn, speaking } from "../in-languages.js";
import { strayNumbers } from "./numbers.js";
import { rowsIn, toldIn } from "./told.js";

const TAGS = { English: "en", Arabic: "ar", Welsh: "cy" };

/** People and two models, each of whom leans its own way in each language. */
function generated(study: any, seed: number) {
  const random = seededRandom(`languages ${seed}`);
  const inEach = <T>(size: number, make: (language: string, scores: any) => T) =>
    Object.values(TAGS).map((language) => {
      const lean = pick([2, 3, 4], random);
      const scores = () => Array.from({ length: size }, () => lean + pick([-1, 0, 1], random));
      return make(language, { a: scores(), b: scores() });
    });
  const setups = [
    ...inEach(pick([1, 3, 30], random), (language, scores) => askedIn(language, scores)),
    ...inEach(pick([4, 80], random), (language, scores) =>
      askedIn(language, scores, { model: "Medlar", kind: "personas" }),
    ),
  ];
  const data = dataset(study, inEach(pick([0, 3, 60, 60], random), speaking).flat(), setups);
  return resultsOf(data, analyse(data, ["languages"]));
}

const sideOf = (low: number | null, high: number | null) => (low > 0 ? 1 : high < 0 ? -1 : 0);
const shows = (row: any) => sideOf(row.ci_low, row.ci_high);
const gapSide = (row: any) => sideOf(row.gap_ci_low, row.gap_ci_high);
const isClear = (row: any) => shows(row) !== 0 && (row.p_holm ?? 0) < 0.05;

/** What must hold of a model's row and the people's, for each sentence that compares them. */
const BESIDE: Record<string, (model: any, people: any) => boolean> = {
  "This is equivalent to": (model) => Math.max(-model.gap_ci_low, model.gap_ci_high) < model.margin,
  "The data cannot tell": (model) => !gapSide(model) && Math.max(-model.gap_ci_low, model.gap_ci_high) >= model.margin,
  "This is not the same": (model) => !!gapSide(model),
  "People did not show": (model, people) => !!shows(model) && !shows(people) && !!gapSide(model),
  "People did show": (model, people) => !shows(model) && !!shows(people) && !!gapSide(model),
  "Among people the difference ran": (model, people) => shows(model) * shows(people) === -1,
  "This difference is larger": (model, people) => shows(model) === shows(people) && gapSide(model) === shows(model),
  "This difference is smaller": (model, people) => shows(model) === shows(people) && gapSide(model) === -shows(model),
};

/** The sentences of a paragraph that its table contradicts, or that no rule understands. */
function falseSentences(text: string, results: any, used: Set<string>): string[] {
  const table = rowsIn(results, "language_differences");
  const own = table.filter(({ model }) => text.startsWith(model ?? "People"));
  let row: any;
  const about = (later: string, first: string) => {
    row = own.find(({ group, minus }) => group === TAGS[later] && minus === TAGS[first]);
    return row;
  };
  const rules: [string, (...parts: string[]) => boolean][] = [
    ["did not clearly answer differently", () => !own.some(isClear)],
    ["answered differently", () => own.some(isClear)],
    ["gave too few answers", () => own.every(({ ci_low }) => ci_low === null)],
    [
      "(higher|lower) in (\\w+) than in (\\w+)[^(]*(\\(which may be due to chance)?",
      (way, later, first, doubt) =>
        shows(about(later, first)) === (way === "higher" ? 1 : -1) && isClear(row) === !doubt,
    ],
    ["did not clearly differ between (\\w+) and (\\w+)", (later, first) => !shows(about(later, first))],
    ["^People were not assigned to languages at random", () => true],
    ...Object.entries(BESIDE).map(([words, holds]): [string, () => boolean] => [
      `^${words}`,
      () =>
        holds(
          row,
          table.find(({ kind, group }) => kind === "people" && group === row.group),
        ),
    ]),
  ];
  return text.split(/(?<=\.) (?=[A-Z])/).filter((sentence) => {
    const [source, holds] = rules.find(([source]) => new RegExp(source).test(sentence)) ?? [];
    used.add(source);
    return !holds?.(...sentence.match(new RegExp(source))!.slice(1));
  });
}

/** Checks the sentences on so many studies, and gives the rules that were applied. */
async function sweep(studies: number) {
  const study = await translatedStudy(["ar", "cy"], { conditions: SMALL_STUDY.conditions.slice(0, 2) });
  const used = new Set<string>();

  for (let seed = 0; seed < studies; seed++) {
    const results = generated(study, seed);
    for (const told of toldIn(results)) {
      expect([...falseSentences(told.text, results, used), ...strayNumbers(told, results)], told.text).toEqual([]);
      if (told.text.includes("higher in"))
        expect(falseSentences(told.text.replace("higher in", "lower in"), results, used)).toHaveLength(1);
    }
  }
  return used;
}

test("each claim and each number about languages agrees with its row, and one that is turned round does not", async () => {
  expect(await sweep(5)).toContain("answered differently");
});

test("so they do in many more studies, which use every wording", { tags: "slow" }, async () => {
  const used = await sweep(120);
  expect(Object.keys(BESIDE).filter((words) => !used.has(`^${words}`))).toEqual([]);
});
