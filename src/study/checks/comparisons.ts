import { categoriesOf } from "../../instrument/variable.js";
import { attributeDesigns } from "../attribute-designs.js";
import { backgroundVariables } from "../languages/variable.js";
import { haveOneUnit, outcomesNamed, repeatedOutcomesOf } from "../outcomes.js";
import type { Instrument } from "../study.js";
import { checkCovariates } from "./covariates.js";
import { hasId, type ReportError, repeatsId, under } from "./report.js";

/** How far a contrast's weights may sum from 0. With 0.33, 0.33, 0.33, -1, equal means would show an effect. */
const ROUNDING = 1e-9;
/** How far published percentages may miss 100%: they are rounded, and often leave out non-responses. */
const SHARES_TOLERANCE = 0.1;

const total = (values: Record<string, number>) => Object.values(values).reduce((sum, value) => sum + value, 0);
const noOutcome = (name: string) => `there is no outcome ${name}: name a score, an item, or item:option`;

export function checkComparisons(study: Instrument, error: ReportError): void {
  for (const [index, name] of study.definition.analysis.primary?.entries() ?? []) {
    const pooled = [...repeatedOutcomesOf(study), ...attributeDesigns(study).flatMap(({ outcomes }) => outcomes)];
    const isRepeated = pooled.some(({ id }) => id === name || id.startsWith(`${name}:`));
    if (!isRepeated && outcomesNamed(study, name).length === 0) error(["primary", index], noOutcome(name));
  }
  checkContrasts(study, under(error, "effects", "contrasts"));
  checkWithin(study, under(error, "effects", "within"));
  checkGroupsAndDraws(study, under(error, "effects"));
  checkCovariates(study, under(error, "effects", "covariates"));
  checkShares(study, under(error, "published", "shares"));
}

function checkContrasts({ definition, factors, conditions }: Instrument, error: ReportError) {
  definition.analysis.effects?.contrasts.forEach(({ id, factor, weights }, index, all) => {
    if (repeatsId(all, index)) error([index, "id"], `${id} is used twice`);
    const known = factor === undefined ? conditions : factors.find((one) => one.id === factor)?.levels;
    if (!known) error([index, "factor"], `there is no factor ${factor}`);
    for (const name of Object.keys(weights).filter((name) => known && !hasId(known, name)))
      error([index, "weights", name], factor ? `${factor} has no level ${name}` : `there is no condition ${name}`);
    if (Math.abs(total(weights)) > ROUNDING)
      error([index, "weights"], `must add up to 0, but add up to ${Number(total(weights).toPrecision(6))}`);
    if (Object.values(weights).every((weight) => weight === 0))
      error([index, "weights"], "needs a weight other than 0");
  });
}

function checkWithin(study: Instrument, error: ReportError) {
  study.definition.analysis.effects?.within.forEach(({ id, factor, levels }, index, all) => {
    if (repeatsId(all, index) || outcomesNamed(study, id).length > 0)
      error([index, "id"], `another outcome has the id ${id}`);
    if (hasId(study.factors, factor)) error([index, "factor"], `another factor has the id ${factor}`);
    const [first] = outcomesNamed(study, levels[0]?.of[0] ?? "");
    const seen = new Set<string>();
    levels.forEach((level, place) => {
      const path = [index, "levels", place];
      if (repeatsId(levels, place)) error([...path, "id"], `${level.id} is used twice`);
      for (const name of level.of) {
        const [outcome, second] = outcomesNamed(study, name);
        if (!outcome || second)
          error([...path, "of"], second ? `name one option, as in ${second.id}` : noOutcome(name));
        else if (seen.has(outcome.id)) error([...path, "of"], `${name} is used twice`);
        else if (first && !haveOneUnit(first, outcome))
          error([...path, "of"], `${name} and ${first.id} have different ranges`);
        seen.add(outcome?.id ?? name);
      }
    });
  });
}

function checkGroupsAndDraws(study: Instrument, error: ReportError) {
  const { by = [], draws = [] } = study.definition.analysis.effects ?? {};
  for (const name of by) {
    const demographic = backgroundVariables(study).find(({ id }) => id === name);
    if (demographic && categoriesOf(demographic).length === 0)
      error(["by"], `${name} has no options to make groups of; use a demographic choice item`);
    if (!demographic && hasId(study.variables, name))
      error(["by"], `${name} is part of the questionnaire; groups come from a demographic item or a persona column`);
  }
  if (new Set(by).size < by.length) error(["by"], "names a column twice");
  if (new Set(draws).size < draws.length) error(["draws"], "names a draw twice");
  const known = study.questionnaires[0]?.draws.map(({ id }) => id) ?? [];
  for (const [index, name] of draws.entries()) {
    const hint = known.includes(`${name}_1`) ? `; each row has its own, such as ${name}_1` : "";
    if (!known.includes(name)) error(["draws", index], `there is no draw ${name}${hint}`);
  }
}

function checkShares({ definition, variables, conditions }: Instrument, error: ReportError) {
  for (const [name, byCondition] of Object.entries(definition.analysis.published?.shares ?? {})) {
    const variable = variables.find(({ id, check }) => id === name && !check);
    const answers = variable ? categoriesOf(variable).map(({ value }) => String(value)) : [];
    if (answers.length === 0) error([name], `there is no rating or choice item ${name}`);
    for (const [condition, shares] of answers.length > 0 ? Object.entries(byCondition) : []) {
      const path = [name, condition];
      if (!hasId(conditions, condition))
        error(path, `there is no condition ${condition}; the first is ${conditions[0]?.id}`);
      for (const answer of Object.keys(shares).filter((answer) => !answers.includes(answer)))
        error([...path, answer], `${name} has no answer ${answer}`);
      if ([1, 100].every((whole) => Math.abs(total(shares) / whole - 1) > SHARES_TOLERANCE))
        error(path, `must add up to about 100, or about 1, but add up to ${Number(total(shares).toPrecision(6))}`);
    }
  }
}
