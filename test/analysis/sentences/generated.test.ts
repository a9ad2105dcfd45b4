import { afterAll, describe, expect, test } from "vitest";
import { openingOf } from "../../../src/report/text/findings.js";
import { generated, KINDS } from "./generated.js";
import { strayNumbers } from "./numbers.js";
import { toldIn } from "./told.js";
import { falseClaims, STANDING_WORDS } from "./words.js";

const SEEDS = { experiment: 30, conjoint: 14, survey: 14, inventory: 4 };

/** What no sentence or cell may print: a missing value, an id, an empty list, or a count that does not fit its noun. */
const BLEMISH =
  /null|undefined|NaN|Infinity|false|\[object|zz[a-z]|“”|\(\)| {2}| [,.;:](?!\d)|[,;:][,.;:]|(?<!\.)\.\.(?!\.)|(?<![\d.,])[01] others?|others differences|(?<![\d.,])1 (?:participants|outcomes|setups|model setups|scores|times|twins|personas)/;

const made = new Map<string, ReturnType<typeof generated>>();

/** The studies that several tests read are analysed once. */
function usual(kind: (typeof KINDS)[number], seed: number) {
  const results = made.get(kind + seed) ?? generated(kind, seed);
  if (seed < SEEDS[kind]) made.set(kind + seed, results);
  return results;
}

afterAll(() => made.clear());

function faultsOf(kind: (typeof KINDS)[number], seed: number, used: Set<string>): string[] {
  const results = usual(kind, seed);
  const told = toldIn(results);
  const { opening, cautions } = openingOf(results);
  const sentences = opening.flatMap((one) => one.replace(/“.*?”(?! [A-Z])/g, "").split(/(?<=[.”]) (?=[A-Z])/));
  const hasAnswers = ["means", "amce"].some((id) => results.tables.some((one) => one.id === id && one.rows.length > 0));
  const shown = [...new Set(told.flatMap(({ shown }) => shown))];
  const cells = shown.flatMap(({ title, head, rows, note }) => [title, ...head, ...rows.flat(), note]);
  return [
    ...(sentences.length > 3 || (hasAnswers ? sentences : cautions).length === 0 ? [`opening: ${opening}`] : []),
    ...cells.filter((cell) => BLEMISH.test(cell)),
    ...told.flatMap((one) =>
      [
        ...falseClaims(one, results, used),
        ...strayNumbers(one, results),
        ...(one.text.match(new RegExp(`${BLEMISH.source}|—(?! [A-Z])|^[a-z]|[^.”]$`)) ?? []),
      ].map((fault) => `“${fault}” in: ${one.text}`),
    ),
  ].map((fault) => `${kind} ${seed}: ${fault}`);
}

const sweep = (kind: (typeof KINDS)[number], from: number, length: number, used = new Set<string>()) =>
  Array.from({ length }, (_, step) => faultsOf(kind, from + step, used)).flat();

test("in generated studies, each claim and each number agrees with the rows that it names", () => {
  const used = new Set<string>();
  expect(KINDS.flatMap((kind) => sweep(kind, 0, SEEDS[kind], used))).toEqual([]);
  expect(STANDING_WORDS.filter((words) => used.has(words)).length).toBeGreaterThan(0.8 * STANDING_WORDS.length);
});

test("so they do in many more, which use every wording", { tags: "slow" }, () => {
  const used = new Set<string>();
  expect(KINDS.flatMap((kind) => sweep(kind, 1000, 10 * SEEDS[kind], used))).toEqual([]);
  expect(STANDING_WORDS.filter((words) => !used.has(words))).toEqual([]);
});

describe("the check of claims notices", () => {
  let paragraphs: any[];

  test.each([
    ["higher for", "lower for"],
    ["lower than among", "higher than among"],
    ["more strongly", "more weakly"],
    ["did not clearly differ between (“?Lev.*?) and (?=“?Lev)", "was higher for $1 than for "],
    ["was shown by people but not by", "was reversed in"],
    ["was reversed in Mod.( and Mod.)?\\. It", "was reversed in every setup. It"],
    [
      "did not clearly show (.*?), but its estimate did not clearly differ from the people's either",
      "gave no clear evidence of $1, and nor did people",
    ],
    ["more often", "less often"],
    ["did better except .*?\\.", "did better."],
  ])("“%s” turned into “%s”", (words, wrong) => {
    paragraphs ??= KINDS.flatMap((kind) => Array.from({ length: SEEDS[kind] }, (_, seed) => usual(kind, seed))).flatMap(
      (results) => {
        return toldIn(results).map((told) => ({ told, results }));
      },
    );
    const changed = paragraphs.filter(({ told }) => new RegExp(words).test(told.text));
    const missed = changed.filter(({ told, results }) => {
      const faults = falseClaims({ ...told, text: told.text.replace(new RegExp(words), wrong) }, results, new Set());
      return faults.every((fault) => fault.startsWith("not understood"));
    });
    expect(changed.length).toBeGreaterThan(0);
    expect(missed.map(({ told }) => told.text)).toEqual([]);
  });
});
