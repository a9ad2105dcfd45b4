import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import { MOST_DISPLAYED_ROWS } from "../display.js";
import { coefficient, count } from "../prose/numbers.js";
import { outcomeName } from "../prose/outcome-names.js";
import { listOf, rangeOf } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import { structureRows } from "../structure/tables.js";
import { reliabilityRows } from "./tables.js";

/** The conventional floor for a scale used in research. */
const ACCEPTABLE_ALPHA = 0.7;
const MOST_NAMED = 5;

const alphasOf = (results: Results) => withNumbers(reliabilityRows(results, "reliability"), "alpha");

/** Judged as it is printed, so that no α of .70 is called low. */
const isAcceptable = ({ alpha }: { alpha: number }) => Number(alpha.toFixed(2)) >= ACCEPTABLE_ALPHA;

/** The scores whose items hang together poorly, with their alphas. */
function weakScores(study: Study, rows: { score: string | null; alpha: number }[]): string[] {
  return rows
    .filter((row) => !isAcceptable(row))
    .map(({ score, alpha }) => `${outcomeName(study, score).phrase} (α = ${coefficient(alpha)})`);
}

/** A clause on the reliability of one sample's scores, which names the exceptions. */
export function reliabilityClause(study: Study, rows: { score: string | null; alpha: number }[]): string {
  const weak = weakScores(study, rows);
  const good = rows.filter(isAcceptable);
  const subject =
    good.length <= 2
      ? listOf(good.map(({ score }) => outcomeName(study, score).phrase))
      : `${weak.length > 0 ? `${count(good.length)} of the` : "all"} ${count(rows.length)} scores`;
  const parts = [
    ...(good.length > 0
      ? [
          `acceptable for ${subject} (α = ${rangeOf(
            good.map(({ alpha }) => alpha),
            coefficient,
          )})`,
        ]
      : []),
    ...(weak.length > 0 ? [`low for ${listOf(weak, MOST_NAMED)}`] : []),
  ];
  return `reliability was ${parts.join(", but ")}`;
}

export function reliabilityHeadline(results: Results): string[] {
  const rows = alphasOf(results);
  return rows.length > 0 ? [`Among people, ${reliabilityClause(results.dataset.study, rows)}.`] : [];
}

export const reliabilityFinding: Finding = {
  topic: "Reliability",
  table: "reliability",
  part: "people",
  say(results) {
    const rows = alphasOf(results);
    const [only, second] = rows;
    if (!only) return "";
    const method = `Cronbach's ${unweighted(results.dataset)}α`;
    if (second || only.ci_low === null || only.ci_high === null)
      return `By ${method}, with ${coefficient(ACCEPTABLE_ALPHA)} as the usual floor, ${reliabilityClause(results.dataset.study, rows)}.`;
    return `The reliability of ${outcomeName(results.dataset.study, only.score).phrase} was ${isAcceptable(only) ? "acceptable" : "low"}, ${method} = ${coefficient(only.alpha)}, 95% CI [${coefficient(only.ci_low)}, ${coefficient(only.ci_high)}].`;
  },
  show(results) {
    const rows = alphasOf(results).slice(0, MOST_DISPLAYED_ROWS);
    if (rows.length < 2) return [];
    const omegas = new Map(
      withNumbers(structureRows(results, "omega"), "omega").flatMap((row) =>
        row.kind === "people" ? [[row.score, row.omega]] : [],
      ),
    );
    const printed = (value: number | null | undefined) => (typeof value === "number" ? coefficient(value) : "—");
    return [
      {
        ...{ id: "reliability", title: "Reliability of the people's scores", words: [0] },
        head: ["Score", "Items", "n", "α [95% CI]", ...(omegas.size > 0 ? ["ω"] : [])],
        rows: rows.map(({ score, items, n, alpha, ci_low, ci_high }) => [
          ...[outcomeName(results.dataset.study, score).label, count(items ?? 0), count(n ?? 0)],
          `${printed(alpha)} [${printed(ci_low)},\u00a0${printed(ci_high)}]`,
          ...(omegas.size > 0 ? [printed(omegas.get(score))] : []),
        ]),
        note: `α is Cronbach's alpha${omegas.size > 0 ? " and ω McDonald's omega" : ""}, among those who answered every item of the score.`,
      },
    ];
  },
};
