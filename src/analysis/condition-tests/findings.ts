import { counted } from "../../base/words/counted.js";
import { holm } from "../../stats/index.js";
import { ALPHA, type Finding } from "../analysis.js";
import { descriptiveRows } from "../descriptives/tables.js";
import { coefficient, decimal } from "../prose/numbers.js";
import { listOf, paragraph, pEquals } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import { labelOf, withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { conditionTestRows } from "./tables.js";

export const conditionFinding: Finding = {
  topic: "Conditions",
  part: (results) => (studyKind(results) === "closeness" ? "people" : null),
  table: "kruskal_wallis",
  say(results) {
    const { scores, conditions } = results.dataset.study;
    const tests = withNumbers(conditionTestRows(results, "kruskal_wallis"), "p", "h", "df", "epsilon_squared");
    if (tests.length === 0) return "";
    const differing = tests
      .filter(({ p }) => p < ALPHA)
      .sort((left, right) => right.epsilon_squared - left.epsilon_squared);
    const level = `${unweighted(results.dataset)}Kruskal-Wallis at the ${coefficient(ALPHA)} level`;
    const [largest] = differing;
    if (!largest)
      return `People's ratings did not differ significantly between conditions on ${tests.length === 1 ? "the one score" : `any of ${tests.length} scores`} tested (${level}).`;

    const corrected = holm({ p: tests.map(({ p }) => p) }).adjusted.filter((p) => p !== null && p < ALPHA).length;
    const cells = withNumbers(descriptiveRows(results, "descriptives"), "median").filter(
      ({ score, condition }) => score === largest.score && condition !== null,
    );
    const [low, high] = [Math.min, Math.max].map((end) => {
      const value = end(...cells.map(({ median }) => median));
      const names = cells
        .filter(({ median }) => median === value)
        .map(({ condition }) => labelOf(conditions, condition));
      return `${decimal(value)} for ${listOf(names, 3)}`;
    });
    const rest = tests.filter(({ p }) => p >= ALPHA).map(({ score }) => labelOf(scores, score));
    return paragraph(
      `People's ratings differed between conditions on ${differing.length} of ${counted(tests.length, "score")} (${level}${tests.length > 1 ? `; ${corrected} after Holm's correction across scores` : ""}).`,
      `The largest effect was on ${labelOf(scores, largest.score)}, H(${largest.df}) = ${decimal(largest.h)}, ${pEquals(largest.p)}, ε² = ${coefficient(largest.epsilon_squared)}${low === high ? "" : `, with medians from ${low} to ${high}`}.`,
      rest.length > 0 && `No significant difference was found on ${listOf(rest, 4)}.`,
    );
  },
};
