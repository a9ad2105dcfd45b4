import type { Finding } from "../analysis.js";
import { coefficient, decimal } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf, spoken } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import type { SetupCells } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import type { RowWith } from "../table.js";
import { shareUnit, unitOf } from "../units.js";
import { ROBUST_BELOW, SENSITIVE_FROM } from "./sensitivity.js";
import { stabilityDisplay } from "./stability-display.js";
import { baselineNamer, survivalSentences } from "./survival.js";
import { sensitivityRows } from "./tables.js";

const MOST_NAMED = 3;

function sensitivitySentences(results: Results): (string | false | undefined)[] {
  const { study } = results.dataset;
  const name = baselineNamer(results);
  const all = sensitivityRows(results, "pss");
  const shifts = mostReal(withNumbers(all, "largest_shift"));
  const kinds = mostReal(withNumbers(sensitivityRows(results, "robustness"), "mean_pss"));
  const untested =
    all.some(({ prompts }) => prompts === 1) &&
    "Where a change left a score's prompts as they were, it says nothing about robustness.";
  // Shifts in different units cannot be compared, so then use `pss`, which is relative to the scale's range.
  const size = (row: (typeof shifts)[number]) => Number(shareUnit(study.scores) ? row.largest_shift : row.pss);
  const [worst] = shifts.toSorted((left, right) => size(right) - size(left));
  const score = study.scores.find(({ id }) => id === worst?.score);
  if (!worst || !score) return [untested];

  const opening = `The prompt was changed in its ${listOf(new Set(shifts.map(({ category }) => spoken(category))))}.`;
  if (shifts.every(({ largest_shift }) => largest_shift === 0))
    return [opening, "No change moved any score.", untested];

  const under = (row: SetupCells & RowWith<"category">) => `${name(row)} under a change of ${spoken(row.category)}`;
  const weaker = kinds
    .filter(({ robustness }) => robustness !== "highly_robust")
    .sort((first, second) => second.mean_pss - first.mean_pss);
  const sensitive = shifts
    .filter(({ robustness }) => robustness === "sensitive")
    .sort((first, second) => Number(second.pss) - Number(first.pss));
  const floor = coefficient(ROBUST_BELOW);
  return [
    opening,
    kinds.length > 0 &&
      `The prompt sensitivity score (PSS) is the variance of a score over such prompts, as a share of the scale's squared range; by convention, below ${floor} is highly robust, and from ${coefficient(SENSITIVE_FROM)} sensitive.`,
    kinds.length > 0 &&
      `Its average over scores, for each setup and kind of change, was ${rangeOf(
        kinds.map(({ mean_pss }) => mean_pss),
        (value) => coefficient(value, 3),
      )}${weaker.length > 0 ? `, and reached ${floor} for ${listOf(weaker.map(under), MOST_NAMED)}` : `, and so stayed below ${floor}`}.`,
    sensitive.length > 0 &&
      `Single scores were sensitive: ${listOf(
        sensitive.map((row) => `${scorePhrase(study, row.score)} for ${under(row)}`),
        MOST_NAMED,
      )}.`,
    `${kinds.length > 0 ? "Such an average can hide single shifts. " : ""}${shareUnit(study.scores) ? "The largest" : "One large"} shift${worst.weighted ? " of a weighted mean" : ""} was ${decimal(worst.largest_shift)} ${unitOf(score)}, on ${scorePhrase(study, score.id)} for ${under(worst)}.`,
    untested,
  ];
}

export const sensitivityFinding: Finding = {
  topic: "Changing the prompt",
  part: "setups",
  table: "pss",
  say: (results) => [paragraph(...sensitivitySentences(results)), paragraph(...survivalSentences(results))],
  show: (results) =>
    studyKind(results) === "closeness" && sensitivityRows(results, "robustness").length > 0
      ? stabilityDisplay(results)
      : [],
};
