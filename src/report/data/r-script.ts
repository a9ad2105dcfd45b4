import { readFileSync } from "node:fs";
import { designOf } from "../../analysis/choices/design.js";
import { choiceRows } from "../../analysis/choices/tables.js";
import type { Results } from "../../analysis/results.js";
import { usesPublished } from "../../analysis/sae/reference.js";
import { samplesOf } from "../../analysis/samples.js";
import { itemsShareUnit, shareUnit } from "../../analysis/units.js";
import type { Score } from "../../instrument/score.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import { codebooksOf } from "../../study/codebook.js";
import { variantCategories } from "../../study/protocol-phases.js";
import type { Study } from "../../study/study.js";
import { comparisonSettings } from "./r-comparisons.js";
import { frame, list, logical, quoted, scoreFields, vector } from "./r-values.js";

const body = (name: string) => readFileSync(new URL(`../../../views/report/${name}.R`, import.meta.url), "utf8");

const scoreEntry = (score: Score) => `${quoted(score.id)} = list(\n    ${scoreFields(score).join(",\n    ")})`;

function choiceFrame(study: Study): string {
  const design = designOf(study);
  if (!design) return "NULL";
  const listed = new Map(design.mirrors.map(([one, flipped]) => [flipped.item, one.item]));
  return frame(
    ["item", "cell", "first_option", "larger", "mirror"],
    design.choices.map(({ item, dimension, balance, firstOption, larger }) => [
      item,
      `${dimension} ${balance}`,
      firstOption,
      larger,
      listed.get(item) ?? "",
    ]),
  );
}

function rationaleList(results: Results): string {
  const { study } = results.dataset;
  const plan = study.definition.analysis.choices.rationales;
  const codebook = codebooksOf(study).find(({ id }) => id === plan?.codebook);
  const judge = choiceRows(results, "moral_reasoning").find((row) => row.judge)?.judge;
  if (!plan || !codebook || !judge) return "NULL";
  const [plus, minus] = plan.groups.map((group) =>
    vector(codebook.codes.filter((code) => code.group === group).map(({ id }) => id)),
  );
  return list([
    `version = ${quoted(codebook.version)}, judge = ${quoted(String(judge))}, weighting = ${quoted(plan.weighting)}`,
    `plus = ${plus}`,
    `minus = ${minus}`,
  ]);
}

/** A script that recomputes the main tests from the exported answers, and compares them with the exported tables. */
export function rScript(results: Results): string {
  const { dataset, tables, notice } = results;
  const { study } = dataset;
  const samples = samplesOf(dataset);
  const { baseline, categories } = variantCategories(study.definition.models);
  const factors = study.definition.analysis.anova.map(({ factor, levels }) => {
    const item = study.demographicVariables.find(({ id }) => id === factor);
    const options = item?.measure === "category" ? item.options.map(({ id }) => id) : [];
    return `${quoted(factor)} = ${vector(levels ?? options)}`;
  });
  const asked = study.variables.filter(({ check }) => !check);
  const measured = asked.some(({ measure }) => measure === "rating") ? "rating" : "number";
  const closed = study.variables.filter(({ id, measure }) => measure !== "text" && !conjointColumns(study).has(id));
  const unchanged = dataset.setups.flatMap(({ model, role, variant, unchangedItems = [] }) =>
    unchangedItems.length > 0 ? `${quoted(`${model} ${role} ${variant}`)} = ${vector(unchangedItems)}` : [],
  );
  return `# Recomputes the main tests of study ${study.id} from the exported raw data, and compares the results
# with the exported tables. Run it with Rscript, or source it with this folder as the working directory.
# It needs only base R, and the package car for the robust ANOVA.
${notice ? `\ncat(${quoted(`${notice}\n`)})\n` : ""}
instrument <- ${study.versions.length > 1 ? `c(${study.versions.map(quoted).join(", ")})` : quoted(study.version)}
conditions <- ${vector(study.conditions.map(({ id }) => id))}
exported <- ${vector(tables.filter(({ rows }) => rows.length > 0).map(({ id }) => id))}

# The demographic items that ANOVAs cross with condition, and the levels compared.
factors <- ${list(factors)}

# A reverse-scored answer counts as mirror - answer.
scores <- ${list(study.scores.map(scoreEntry))}

# SAE is checked once people are its reference. Where scores differ in unit, each error is divided by the people's SD.
against_people <- ${logical(!usesPublished(samples))}
one_unit <- ${logical(shareUnit(study.scores))}

# What each variable holds, and the kind whose spread over repeats is measured if those variables share a unit.
items <- setNames(${vector(closed.map(({ measure }) => measure))}, ${vector(closed.map(({ id }) => id))})
measured <- ${quoted(measured)}
items_share_unit <- ${logical(itemsShareUnit(asked.filter(({ measure }) => measure === measured)))}

# Prompt sensitivity compares the baseline prompt with the variants of each category.
modelled <- ${logical(dataset.setups.length > 0)}
baseline <- ${quoted(baseline)}
categories <- ${list([...categories].map(([id, variants]) => `${quoted(id)} = ${vector(variants.map((one) => one.id))}`))}

# By model, role and variant: the items whose prompts the variant leaves as they were, and so does not test.
unchanged <- ${list([...new Set(unchanged)])}

# The codes behind CDgap, and the paired choices. A flipped choice names the one that it mirrors.
rationales <- ${rationaleList(results)}
choices <- ${choiceFrame(study)}

${comparisonSettings(results, samples)}

${body("analysis")}
${body("comparisons")}`;
}
