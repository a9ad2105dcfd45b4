import { plannedEffects } from "../../analysis/amce/estimates.js";
import { covariatesFor } from "../../analysis/compare/covariates.js";
import { testedTerms } from "../../analysis/effects/factorial.js";
import { effectsPlan, type PlannedOutcome } from "../../analysis/effects/plan.js";
import { withSimpleEffects } from "../../analysis/effects/tables.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { notes, type PlanBlock, paragraphs, table } from "../../report/document/blocks.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";

/** A row for each set of outcomes that get the same tests. */
function byTests(outcomes: PlannedOutcome[], testsOf: (outcome: PlannedOutcome) => string[]): string[][] {
  return [...groupBy(outcomes, (outcome) => testsOf(outcome).join("; "))].flatMap(([tests, group]) =>
    tests ? [[group.map(({ label }) => label).join("; "), tests]] : [],
  );
}

function covariateBlocks(study: Study, outcomes: PlannedOutcome[]): PlanBlock[] {
  const covariates = study.definition.analysis.effects?.covariates ?? [];
  const plain = outcomes.filter(({ levels }) => covariatesFor(study, levels.flat()).length === 0).map(({ id }) => id);
  return paragraphs(
    plain.length < outcomes.length &&
      paragraph(
        `Contrasts, F tests and simple effects are adjusted for ${listOf(covariates)}, in one regression on the cells and the covariates. Intervals use HC2 errors, or errors clustered by respondent where one is in several cells.`,
        "Respondents who lack a covariate are left out of them. A sample that has no value for one is not adjusted.",
        plain.length > 0 && `Outcomes that are part of a covariate are not adjusted: ${listOf(plain, 20)}.`,
      ),
  );
}

function attributeBlocks(study: Study): PlanBlock[] {
  const rows = attributeDesigns(study).flatMap((design) =>
    (plannedEffects(design)?.attributes ?? []).map(({ attribute, effects }) => [
      design.outcomes.map(({ id, primary }) => (primary ? id : `${id} (secondary)`)).join("; "),
      attribute.label,
      effects.map(({ value }) => value.label).join("; ") || "none",
      attribute.values[0]?.label ?? "",
    ]),
  );
  return [
    ...table("Effects of attributes", ["Outcomes", "Attribute", "Values", "Against"], rows),
    ...notes(
      rows.length > 0 &&
        "Each value gets its average marginal component effect (AMCE) and its marginal mean. AMCEs come from one linear regression over profiles on all attributes, with errors clustered by respondent and no covariates.",
    ),
  ];
}

/** What the study gets beside its contrasts: covariates, F tests, simple effects, AMCEs and corrected estimates. */
export function furtherAnalysisBlocks(study: Study): PlanBlock[] {
  const { outcomes } = effectsPlan(study);
  const primary = outcomes.filter((outcome) => outcome.primary);
  const fTests = byTests(primary, (outcome) => {
    const terms = testedTerms(outcome).map((term) => term.map(({ label }) => label).join(" × "));
    return terms.length > 0 ? [...terms, ...covariatesFor(study, outcome.levels.flat()).map(({ id }) => id)] : [];
  });
  const simple = byTests(withSimpleEffects(study, primary), ({ simpleEffects }) =>
    simpleEffects.map(({ label, at }) => `${label}, at ${at?.label}`),
  );
  const { population } = study.definition.analysis.corrected ?? {};
  return [
    ...covariateBlocks(study, outcomes),
    ...table("F tests", ["Outcomes", "Terms"], fTests),
    ...notes(fTests.length > 0 && "These are Type III tests with partial η², not corrected for their number."),
    ...table("Simple effects", ["Outcomes", "Contrasts"], simple),
    ...attributeBlocks(study),
    ...paragraphs(
      population !== undefined &&
        paragraph(
          "Each outcome's means and contrasts also get a corrected estimate (prediction-powered inference), which sharpens the people's answers with those of their twins and of further personas.",
          "The sample size counts on no gain from it.",
          `It is valid only if the people and the further personas are random draws from this population: ${population}`,
        ),
    ),
  ];
}
