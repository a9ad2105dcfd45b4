import { attributeDesigns } from "../study/attribute-designs.js";
import type { AnalysisName } from "../study/schema/analysis.js";
import type { Study } from "../study/study.js";
import { effectsPlan } from "./effects/plan.js";
import type { Results } from "./results.js";
import { asksForCloseness } from "./sae/ranked-setups.js";

/**
 * What a study asks, which decides how its report opens:
 * - `choices`: whom people and models choose between two parties, and why;
 * - `closeness`: which model is closest to people, unless the study names primary outcomes;
 * - `conjoint` and `experiment`: what effects people show, and whether models do;
 * - `inventory`: how the scores of a study without conditions are built;
 * - `survey`: how its answers are spread.
 */
export type StudyKind = "choices" | "closeness" | "conjoint" | "experiment" | "inventory" | "survey";

const hasPrimaryEffects = (study: Study) =>
  effectsPlan(study).outcomes.some(({ primary }) => primary) &&
  (study.definition.analysis.include?.includes("effects") ?? true);

/** Whether the results section tells the conditions' effects. A conjoint opens the report, but does not hide them. */
export function tellsEffects(results: Pick<Results, "dataset">): boolean {
  const { study } = results.dataset;
  const kind = studyKind(results);
  return kind === "experiment" || (kind === "conjoint" && study.conditions.length > 1 && hasPrimaryEffects(study));
}

export function studyKind({ dataset }: Pick<Results, "dataset">): StudyKind {
  const { study } = dataset;
  const { sections, analysis } = study.definition;
  const runs = (name: AnalysisName) => analysis.include?.includes(name) ?? true;
  if (sections.some(({ pairs }) => pairs) && runs("choices")) return "choices";
  if (asksForCloseness(dataset) && !analysis.primary && study.scores.length > 0 && runs("sae")) return "closeness";
  if (attributeDesigns(study).some(({ outcomes }) => outcomes.some(({ primary }) => primary)) && runs("amce"))
    return "conjoint";
  if (hasPrimaryEffects(study)) return "experiment";
  return study.scores.some(({ items }) => items.length > 1) ? "inventory" : "survey";
}
