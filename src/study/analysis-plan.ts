import type { Path, Problem } from "../base/problem.js";
import { resolveScores, type Score } from "../instrument/score.js";
import { hasId, type ReportError, repeatsId } from "./checks/report.js";
import { backgroundVariables } from "./languages/variable.js";
import { outcomesNamed } from "./outcomes.js";
import type { ItemSetDefinition } from "./schema/analysis.js";
import type { Instrument } from "./study.js";

/** Builds a score from a set of items and of other scores' items. Errors are added to `problems`. */
export function resolveItemSet(
  { scores, variables }: Instrument,
  set: ItemSetDefinition,
  problems: Problem[] = [],
): Score | undefined {
  const pooled = scores.filter(({ id }) => set.scores.includes(id)).flatMap((score) => score.items.map(({ id }) => id));
  const ids = [...new Set([...pooled, ...set.items])];
  return resolveScores([{ id: "set", items: ids, minAnswered: set.minAnswered }], variables, problems)[0];
}

/**
 * Studies stored before `scoreMargins` existed hold a default equivalence margin of 0.5, even if nobody chose it. This
 * removes it, since it does not suit a two-point scale.
 */
export function withoutFilledMargin(stored: { analysis?: Record<string, unknown> }): unknown {
  const { equivalenceMargin, ...analysis } = stored.analysis ?? {};
  return equivalenceMargin === 0.5 && !("scoreMargins" in analysis) ? { ...stored, analysis } : stored;
}

export function checkAnalysis(instrument: Instrument, report: ReportError): void {
  const { anova, contrasts, gaps, published, scoreMargins, variableFacet } = instrument.definition.analysis;
  let errors = 0;
  const error = (path: Path, message: string) => {
    errors++;
    report(path, message);
    return undefined;
  };
  const scoreAt = (path: Path, name: string) =>
    instrument.scores.find(({ id }) => id === name) ?? error(path, `there is no score ${name}`);

  if (variableFacet !== undefined && !instrument.scores.some(({ facets }) => Object.hasOwn(facets, variableFacet)))
    error(["variableFacet"], `no score selects its items by ${variableFacet}`);

  for (const name of Object.keys(scoreMargins))
    if (!outcomesNamed(instrument, name).some(({ option }) => option === null)) scoreAt(["scoreMargins", name], name);

  anova.forEach(({ factor, levels = [] }, index) => {
    const item = backgroundVariables(instrument).find(({ id }) => id === factor);
    if (item?.measure !== "category") error(["anova", index, "factor"], `${factor} is not a demographic choice item`);
    for (const [at, level] of levels.entries()) {
      if (item?.measure === "category" && !hasId(item.options, level))
        error(["anova", index, "levels", at], `${factor} has no option ${level}`);
    }
  });

  contrasts.forEach(({ a, b }, index) => {
    const path = ["contrasts", index];
    const [first, second] = [scoreAt([...path, "a"], a), scoreAt([...path, "b"], b)];
    if (a === b) error(path, "compares a score with itself");
    if (first && second && !sameRange(first, second)) error(path, `${a} and ${b} have different ranges`);
  });

  gaps.forEach((gap, index) => {
    if (repeatsId(gaps, index)) error(["gaps", index, "id"], `${gap.id} is used twice`);
    const known = errors;
    const [first, second] = (["of", "minus"] as const).map((side) => {
      const [path, set] = [["gaps", index, side], gap[side]];
      if (set.scores.length + set.items.length === 0) error(path, "needs scores or items");
      for (const [at, name] of set.scores.entries()) scoreAt([...path, "scores", at], name);
      const problems: Problem[] = [];
      const score = resolveItemSet(instrument, set, problems);
      for (const { message } of problems) error(path, message);
      if (set.reverse && score?.items.length && !score.range)
        error([...path, "reverse"], "needs items with a minimum and a maximum");
      return score;
    });
    if (errors === known && first && second && !sameRange(first, second))
      error(["gaps", index], "its two sides have different ranges");
  });

  for (const [name, byCondition] of Object.entries(published?.means ?? {})) {
    const range = scoreAt(["published", "means", name], name)?.range;
    for (const [condition, { mean }] of Object.entries(byCondition)) {
      const path = ["published", "means", name, condition];
      if (!hasId(instrument.conditions, condition)) error(path, `there is no condition ${condition}`);
      if (range && (mean < range.min || mean > range.max))
        error([...path, "mean"], `must be from ${range.min} to ${range.max}`);
    }
  }
}

function sameRange(first: Score, second: Score) {
  return first.range?.min === second.range?.min && first.range?.max === second.range?.max;
}
