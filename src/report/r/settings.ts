// R code that defines what the script needs to know of the study. None of it is a result.

import { MOST_ITEMS } from "../../analysis/reliability/consistency.js";
import { usesPublished } from "../../analysis/sae/reference.js";
import type { ModelSample, Samples } from "../../analysis/samples.js";
import { LEAST_RESPONDENTS } from "../../analysis/structure/components.js";
import { itemsShareUnit, shareUnit } from "../../analysis/units.js";
import type { Score } from "../../instrument/score.js";
import { categoriesOf } from "../../instrument/variable.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import { backgroundVariables, severalLanguages } from "../../study/languages/variable.js";
import { outcomesOf } from "../../study/outcomes.js";
import { variantCategories } from "../../study/protocol-phases.js";
import { freeName } from "../data/design.js";
import { list, logical, optionLabels, outcomeList, quoted, sampleName, scoreFields, vector } from "./values.js";

const scoreEntry = (score: Score) => `${quoted(score.id)} = list(\n    ${scoreFields(score).join(",\n    ")})`;

function drawnEntry(model: ModelSample): string {
  const conditions = [...model.drawn].map(([id, variables]) => `${quoted(id)} = ${vector([...variables])}`);
  return `${quoted(sampleName(model))} = list(\n    ${conditions.join(",\n    ")})`;
}

export function sampleSettings({ study, models }: Samples): string {
  const closed = study.variables.filter(({ measure }) => measure !== "text");
  const groups = backgroundVariables(study).filter(({ id }) => study.definition.analysis.effects?.by.includes(id));
  return `# A reverse-scored answer counts as mirror - answer.
scores <- ${list(study.scores.map(scoreEntry))}

# What each variable holds, and the options of those that form groups.
items <- setNames(${vector(closed.map(({ measure }) => measure))}, ${vector(closed.map(({ id }) => id))})
demographic_options <- ${list(groups.map((variable) => `${quoted(variable.id)} = ${optionLabels(variable)}`))}
languages <- ${vector(severalLanguages(study))}
weight_column <- ${quoted(freeName(study, "weight", "sample"))}

# A fixed setup would give the same answers again, and so adds no uncertainty to a gap.
modelled <- ${logical(models.length > 0)}
fixed_setups <- ${vector(models.filter(({ sampled }) => !sampled).map(sampleName))}

# That does not hold for these variables, by setup and condition, whose prompts hold something drawn at random.
drawn_variables <- ${list(models.filter(({ drawn }) => drawn.size > 0).map(drawnEntry))}`;
}

export function outcomeSettings({ study }: Samples): string {
  return `outcomes <- ${list(outcomesOf(study).map((one) => `${quoted(one.id)} = ${outcomeList(one)}`))}`;
}

export function peopleTestSettings({ study }: Samples): string {
  const factors = study.definition.analysis.anova.map(({ factor, levels }) => {
    const item = backgroundVariables(study).find(({ id }) => id === factor);
    const options = item?.measure === "category" ? item.options.map(({ id }) => id) : [];
    return `${quoted(factor)} = ${vector(levels ?? options)}`;
  });
  return `# The demographic items that ANOVAs cross with condition, and the levels compared.
factors <- ${list(factors)}`;
}

export function saeSettings(samples: Samples): string {
  return `# SAE is checked once people are its reference. Where scores differ in unit, each error is divided by the people's SD.
against_people <- ${logical(!usesPublished(samples))}
one_unit <- ${logical(shareUnit(samples.study.scores))}`;
}

export function consistencySettings({ study }: Samples): string {
  const asked = study.variables.filter(({ check }) => !check);
  const measured = asked.some(({ measure }) => measure === "rating") ? "rating" : "number";
  const repeated = study.variables.filter(
    ({ id, measure, constant }) => measure !== "text" && !constant && !conjointColumns(study).has(id),
  );
  return `# The variables that every repeat is asked, and the kind whose spread is measured if those share a unit.
repeated_items <- ${vector(repeated.map(({ id }) => id))}
measured <- ${quoted(measured)}
items_share_unit <- ${logical(itemsShareUnit(asked.filter(({ measure }) => measure === measured)))}`;
}

export function sensitivitySettings({ study, dataset }: Samples): string {
  const { baseline, categories } = variantCategories(study.definition.models);
  const unchanged = dataset.setups.flatMap(({ model, role, variant, language = "NA", unchangedItems = [] }) =>
    unchangedItems.length > 0 ? `${quoted(`${model} ${role} ${variant} ${language}`)} = ${vector(unchangedItems)}` : [],
  );
  return `# The baseline prompt is compared with the variants of each category.
baseline <- ${quoted(baseline)}
categories <- ${list([...categories].map(([id, variants]) => `${quoted(id)} = ${vector(variants.map((one) => one.id))}`))}

# By model, role, variant and language: the items whose prompts the variant leaves as they were, and so does not test.
unchanged <- ${list([...new Set(unchanged)])}`;
}

export function distributionSettings({ study }: Samples): string {
  const closed = study.variables.flatMap((variable) => {
    const answers = categoriesOf(variable).map(({ value }) => String(value));
    const entry = `list(ordered = ${logical(variable.measure === "rating")}, answers = ${vector(answers)})`;
    return answers.length > 0 && !variable.constant ? `${quoted(variable.id)} = ${entry}` : [];
  });
  return `closed <- ${list(closed)}`;
}

export function structureSettings(): string {
  return `least_for_structure <- ${LEAST_RESPONDENTS}\nmost_items <- ${MOST_ITEMS}`;
}
