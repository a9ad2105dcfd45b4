import type { ItemSetDefinition } from "./schema/analysis.js";
import { resolveScores, type Score } from "./score.js";
import type { Instrument } from "./study.js";
import type { Path, Problem } from "./yaml-file.js";

/** One side of a gap, as a score over the pooled items. Its faults are added to `problems`. */
export function resolveItemSet(
  { scores, items }: Instrument,
  set: ItemSetDefinition,
  problems: Problem[] = [],
): Score | undefined {
  const pooled = scores.filter(({ id }) => set.scores.includes(id)).flatMap((score) => score.items.map(({ id }) => id));
  const ids = [...new Set([...pooled, ...set.items])];
  return resolveScores([{ id: "set", items: ids, minAnswered: set.minAnswered }], items, problems)[0];
}

/**
 * Definitions stored before there was `scoreMargins` hold the margin 0.5 whether or not their file gave one. It is
 * taken out, so that a two-point scale is not judged by a margin that nobody chose.
 */
export function withoutFilledMargin(stored: { analysis?: Record<string, unknown> }): unknown {
  const { equivalenceMargin, ...analysis } = stored.analysis ?? {};
  return equivalenceMargin === 0.5 && !("scoreMargins" in analysis) ? { ...stored, analysis } : stored;
}

/** Faults between the `analysis` section and the rest of the study. */
export function analysisProblems(instrument: Instrument): Problem[] {
  const { anova, contrasts, gaps, published, scoreMargins, variableFacet } = instrument.definition.analysis;
  const problems: Problem[] = [];
  const fault = (path: Path, message: string) => void problems.push({ path: ["analysis", ...path], message });
  const scoreAt = (path: Path, name: string) =>
    instrument.scores.find(({ id }) => id === name) ?? fault(path, `there is no score ${name}`);

  if (variableFacet !== undefined && !instrument.scores.some(({ facets }) => Object.hasOwn(facets, variableFacet)))
    fault(["variableFacet"], `no score selects its items by ${variableFacet}`);

  for (const name of Object.keys(scoreMargins)) scoreAt(["scoreMargins", name], name);

  anova.forEach(({ factor, levels = [] }, index) => {
    const item = instrument.demographics.find(({ id }) => id === factor);
    if (item?.type !== "choice") fault(["anova", index, "factor"], `${factor} is not a demographic choice item`);
    for (const [at, level] of levels.entries()) {
      if (item?.type === "choice" && !item.options.some(({ id }) => id === level))
        fault(["anova", index, "levels", at], `${factor} has no option ${level}`);
    }
  });

  contrasts.forEach(({ a, b }, index) => {
    const path = ["contrasts", index];
    const [first, second] = [scoreAt([...path, "a"], a), scoreAt([...path, "b"], b)];
    if (a === b) fault(path, "compares a score with itself");
    if (first && second && !sameRange(first, second)) fault(path, `${a} and ${b} have different ranges`);
  });

  gaps.forEach((gap, index) => {
    if (gaps.findIndex(({ id }) => id === gap.id) < index) fault(["gaps", index, "id"], `${gap.id} is used twice`);
    const known = problems.length;
    const [first, second] = (["of", "minus"] as const).map((side) => {
      const [path, set] = [["gaps", index, side], gap[side]];
      if (set.scores.length + set.items.length === 0) fault(path, "needs scores or items");
      for (const [at, name] of set.scores.entries()) scoreAt([...path, "scores", at], name);
      const faults: Problem[] = [];
      const score = resolveItemSet(instrument, set, faults);
      for (const { message } of faults) fault(path, message);
      if (set.reverse && score?.items.length && !score.range)
        fault([...path, "reverse"], "needs items with a minimum and a maximum");
      return score;
    });
    if (problems.length === known && first && second && !sameRange(first, second))
      fault(["gaps", index], "its two sides have different ranges");
  });

  for (const [name, byCondition] of Object.entries(published?.means ?? {})) {
    const range = scoreAt(["published", "means", name], name)?.range;
    for (const [condition, { mean }] of Object.entries(byCondition)) {
      const path = ["published", "means", name, condition];
      if (!instrument.conditions.some(({ id }) => id === condition)) fault(path, `there is no condition ${condition}`);
      if (range && (mean < range.min || mean > range.max))
        fault([...path, "mean"], `must be from ${range.min} to ${range.max}`);
    }
  }
  return problems;
}

function sameRange(first: Score, second: Score): boolean {
  return first.range?.min === second.range?.min && first.range?.max === second.range?.max;
}
