// R code that describes the study's design: its cells and contrasts, covariates and attributes.

import { isEstimable } from "../../analysis/amce/estimates.js";
import { scoreOfRating } from "../../analysis/amce/tables.js";
import { covariatesFor } from "../../analysis/compare/covariates.js";
import { isMarginStated, knownMargin, SHARE_MARGIN } from "../../analysis/compare/margins.js";
import { predictionsOf } from "../../analysis/corrected/estimates.js";
import { effectsPlan, type PlannedOutcome } from "../../analysis/effects/plan.js";
import type { Samples } from "../../analysis/samples.js";
import { entryOf } from "../../base/record.js";
import type { Score } from "../../instrument/score.js";
import { type AttributeDesign, attributeDesigns } from "../../study/attribute-designs.js";
import { covariateVariables } from "../../study/covariates.js";
import { backgroundVariables } from "../../study/languages/variable.js";
import type { Study } from "../../study/study.js";
import { frame, list, logical, optionLabels, outcomeList, quoted, sampleName, vector } from "./values.js";

/** The margin of a score, or of a share if there is none. NA stands for a margin that depends on the people's SD. */
export function marginFields(study: Study, score: Score | null): string {
  const margin = score ? knownMargin(study, score) : SHARE_MARGIN.size;
  return `margin = ${margin ?? "NA"}, stated = ${logical(score !== null && isMarginStated(study, score))}`;
}

function contrastFrame({ contrasts, simpleEffects, primary }: PlannedOutcome): string {
  const rows = [...contrasts, ...(primary ? simpleEffects : [])].flatMap(({ id, at, terms }) =>
    terms.map(({ cell: { condition, level, draw }, weight }) =>
      [id, at?.id ?? "", condition ?? "", level + 1, draw?.id ?? "", draw?.value ?? "", weight].map(String),
    ),
  );
  return frame(["contrast", "at", "condition", "level", "draw", "value", "weight"], rows);
}

function crossing({ design: { factors, within, cells } }: PlannedOutcome): string {
  const ids = factors.map(({ id }) => id);
  const places = frame(
    ["condition", "level"],
    cells.map(({ condition, level }) => [condition ?? "", String(level + 1)]),
  );
  const levels = frame(
    ids,
    cells.map((cell) => ids.map((id) => entryOf(cell.levels, id) ?? "")),
  );
  return ids.length > 0
    ? `list(within = ${vector(within ? [within] : [])}, cells = ${places}, levels = ${levels})`
    : "NULL";
}

function covariateEntry(study: Study, id: string): string {
  const [variable] = covariateVariables(study, id);
  if (study.scores.some((score) => score.id === id)) return `${quoted(id)} = list(score = TRUE)`;
  const demographic = logical(backgroundVariables(study).some((one) => one === variable));
  const options = variable?.measure === "category" ? optionLabels(variable) : "NULL";
  return `${quoted(id)} = list(demographic = ${demographic}, options = ${options})`;
}

export function effectSettings({ study }: Samples): string {
  const [designs, crossings] = [new Map<string, number>(), new Map<string, number>()];
  const placeIn = (known: Map<string, number>, code: string) => known.get(code) ?? known.set(code, known.size + 1).size;
  const contrasted = effectsPlan(study).outcomes.map((outcome) => {
    const fields = [
      `design = ${placeIn(designs, contrastFrame(outcome))}, crossed = ${placeIn(crossings, crossing(outcome))}`,
      marginFields(study, outcome.isShare ? null : outcome.score),
      `share = ${logical(outcome.isShare)}, primary = ${logical(outcome.primary)}`,
      `adjusted = ${logical(covariatesFor(study, outcome.levels.flat()).length > 0)}`,
    ];
    const levels = outcome.levels.map((level) => `list(${level.map(outcomeList).join(", ")})`);
    return `${quoted(outcome.id)} = list(${fields.join(", ")}, levels = list(\n    ${levels.join(",\n    ")}))`;
  });
  const covariates = study.definition.analysis.effects?.covariates ?? [];
  return `# The outcomes of the effects. \`designs\` gives the weight of every cell in every contrast, and \`crossed\` each cell's levels.
contrasted <- ${list(contrasted)}
designs <- ${list([...designs.keys()])}
crossed <- ${list([...crossings.keys()])}
covariates <- ${list(covariates.map((id) => covariateEntry(study, id)))}`;
}

function attributeDesignList(study: Study, design: AttributeDesign): string {
  const { section, attributes, ties, outcomes, profiles } = design;
  const ids = attributes.map(({ id }) => id);
  const values = attributes.map(({ id, values }) => `${quoted(id)} = ${vector(values.map((value) => value.id))}`);
  const tied = (isEstimable(design) ? ties : []).map(({ attributes, combinations }) => {
    const allowed = frame(attributes, combinations?.map(({ values }) => values) ?? []);
    return `list(values = ${allowed}, chance = c(${combinations?.map(({ chance }) => chance).join(",\n    ")}))`;
  });
  const answered = outcomes.map((outcome) => {
    const sources = profiles.map(({ answers }) => answers.get(outcome.id));
    const margin = marginFields(study, outcome.kind === "choice" ? null : scoreOfRating(study, design, outcome));
    return `list(id = ${quoted(outcome.id)}, ${margin}, primary = ${logical(outcome.primary)},
    variables = ${vector(sources.map((source) => source?.variable ?? ""))},
    options = ${vector(sources.map((source) => source?.option ?? ""))})`;
  });
  return list([
    `section = ${quoted(section)}, estimable = ${logical(isEstimable(design))}`,
    `values = ${list(values)}`,
    `ties = ${list(tied)}`,
    `draws = ${frame(
      ids,
      profiles.map(({ draws }) => ids.map((id) => draws.get(id) ?? "")),
    )}`,
    `outcomes = ${list(answered)}`,
  ]);
}

export function attributeSettings({ study }: Samples): string {
  return `# Each attribute's values, the combinations that are allowed, and the columns that hold each profile and its answers.
attribute_designs <- ${list(attributeDesigns(study).map((design) => attributeDesignList(study, design)))}`;
}

export function predictionSettings(samples: Samples): string {
  const pairs = predictionsOf(samples).map(({ twins, further }) => vector([twins, further].map(sampleName)));
  return `# Each sample of twins, and the sample that has the same model's further personas.
predictions <- ${list(pairs)}`;
}
