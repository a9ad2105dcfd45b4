import { isMarginStated, knownMargin, SHARE_MARGIN } from "../../analysis/compare/margins.js";
import { effectsPlan, type PlannedOutcome } from "../../analysis/effects/plan.js";
import type { Results } from "../../analysis/results.js";
import type { Samples } from "../../analysis/samples.js";
import { LEAST_RESPONDENTS } from "../../analysis/structure/components.js";
import { categoriesOf } from "../../instrument/variable.js";
import { type OutcomeMeasure, outcomesOf } from "../../study/outcomes.js";
import { freeName } from "./design.js";
import { frame, list, logical, quoted, scoreFields, vector } from "./r-values.js";

function outcomeList({ score, option }: OutcomeMeasure): string {
  return `list(${scoreFields(score).join(", ")}, option = ${option === null ? "NA" : quoted(option)})`;
}

function designFrame({ contrasts }: PlannedOutcome): string {
  const rows = contrasts.flatMap(({ id, terms }) =>
    terms.map(({ cell: { condition, level, draw }, weight }) =>
      [id, condition ?? "", level + 1, draw?.id ?? "", draw?.value ?? "", weight].map(String),
    ),
  );
  return frame(["contrast", "condition", "level", "draw", "value", "weight"], rows);
}

/** R code that defines the study's settings for the script's comparisons of models with people. */
export function comparisonSettings({ tables }: Results, { study, models }: Samples): string {
  const has = (id: string) => tables.some((table) => table.id === id && table.rows.length > 0);
  const designs = new Map<string, number>();
  const contrasted = (has("effects") ? effectsPlan(study).outcomes : []).map((outcome) => {
    const design = designFrame(outcome);
    if (!designs.has(design)) designs.set(design, designs.size + 1);
    const margin = outcome.isShare ? SHARE_MARGIN.size : knownMargin(study, outcome.score);
    const levels = outcome.levels.map((level) => `list(${level.map(outcomeList).join(", ")})`);
    const stated = logical(!outcome.isShare && isMarginStated(study, outcome.score));
    const flags = `stated = ${stated}, share = ${logical(outcome.isShare)}, primary = ${logical(outcome.primary)}`;
    return `${quoted(outcome.id)} = list(design = ${designs.get(design)}, margin = ${margin ?? "NA"}, ${flags}, levels = list(\n    ${levels.join(",\n    ")}))`;
  });
  const predicted = (has("twins") ? outcomesOf(study) : []).map((one) => `${quoted(one.id)} = ${outcomeList(one)}`);
  const closed = study.variables.flatMap((variable) => {
    const answers = categoriesOf(variable).map(({ value }) => String(value));
    const entry = `list(ordered = ${logical(variable.measure === "rating")}, answers = ${vector(answers)})`;
    return answers.length > 0 ? `${quoted(variable.id)} = ${entry}` : [];
  });
  const labels = study.demographicVariables
    .filter(({ id }) => study.definition.analysis.effects?.by.includes(id))
    .map((variable) => {
      const options = categoriesOf(variable).map(({ value, label }) => `${quoted(String(value))} = ${quoted(label)}`);
      return `${quoted(variable.id)} = c(${options.join(", ")})`;
    });
  const fixed = models
    .filter(({ sampled }) => !sampled)
    .map(({ setup }) =>
      [setup.model, setup.role, setup.variant, setup.temperature, setup.images, setup.asking].join(" "),
    );

  return `# The outcomes of the effects. Each design gives the weight of every cell in every contrast.
contrasted <- ${list(contrasted)}
designs <- ${list([...designs.keys()])}

# Setups that would give the same answers again, and so add no uncertainty to a gap.
fixed_setups <- ${vector(fixed)}

# The outcomes on which twins are scored, the answers whose shares are compared, and the groups.
predicted <- ${list(predicted)}
closed <- ${list(closed)}
group_labels <- ${list(labels)}
weight_column <- ${quoted(freeName(study, "weight", "sample"))}
least_for_structure <- ${LEAST_RESPONDENTS}`;
}
