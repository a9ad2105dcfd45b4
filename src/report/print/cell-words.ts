import { MEASURE_LABELS } from "../../analysis/choices/layout.js";
import { verdictWords } from "../../analysis/compare/verdict-words.js";
import { termId, termsOf } from "../../analysis/effects/factorial.js";
import { effectsPlan, planner } from "../../analysis/effects/plan.js";
import { groupingLabel, groupLabel } from "../../analysis/groups.js";
import { levelOf } from "../../analysis/means/tables.js";
import { capitalised } from "../../analysis/prose/apa.js";
import { outcomeName, questionLabel, variablePhrase } from "../../analysis/prose/outcome-names.js";
import { listOf, spoken } from "../../analysis/prose/prose.js";
import type { Row } from "../../analysis/table.js";
import { memoized } from "../../base/memoized.js";
import { entryOf } from "../../base/record.js";
import { languageName } from "../../base/words/language-name.js";
import { categoriesOf } from "../../instrument/variable.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import { backgroundVariables } from "../../study/languages/variable.js";
import { outcomesOfVariables } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";

/** The label for an id in a row, or undefined if it has none. */
type Words = (id: string, row: Row, study: Study) => string | undefined;

const labelIn = (named: { id: string; label: string }[] | undefined, id: string) =>
  named?.find((one) => one.id === id)?.label;
const designOf = (row: Row, study: Study) => attributeDesigns(study).find(({ section }) => section === row.section);
const plannerOf = memoized(planner);
const measuresOf = memoized(
  (study: Study) => new Map(outcomesOfVariables(study, study.variables).map((one) => [one.id, one])),
);

/** The contrasts and factors of a row's outcome. Those of a manipulation check are in no plan of effects. */
function plannedOf({ outcome }: Row, study: Study) {
  const planned = effectsPlan(study).outcomes.find(({ id }) => id === outcome);
  const measure = planned ? undefined : measuresOf(study).get(String(outcome));
  return planned ?? (measure && plannerOf(study)([[measure]]));
}

function outcomeLabel(id: string, row: Row, study: Study): string {
  // In the protocol's tables, it is what became of a model.
  if ("rank" in row) return spoken(id);
  // A check's question is in a column of its own.
  const check = "item" in row && measuresOf(study).get(id);
  if (check) return check.option === null ? "Mean answer" : `Share of “${answerLabel(check.option, row.item, study)}”`;
  return labelIn(designOf(row, study)?.outcomes, id) ?? outcomeName(study, id).label;
}

function answerLabel(value: string, variableId: unknown, study: Study): string | undefined {
  const variable = [...study.variables, ...backgroundVariables(study)].find(({ id }) => id === variableId);
  const label = variable && categoriesOf(variable).find((one) => String(one.value) === value)?.label;
  return label && variable.measure === "rating" && label !== value ? `${value} (${label})` : label || value;
}

/** A level within subjects or the value of a draw, as the table of means has them. */
function cellLevel(id: string, row: Row, study: Study): string | undefined {
  const outcome = effectsPlan(study).outcomes.find((one) => one.id === row.outcome);
  const cell = outcome?.contrasts.flatMap(({ cells }) => cells).find((one) => levelOf(outcome, one) === id);
  if (!outcome || !cell) return undefined;
  const draw = study.questionnaires[0]?.draws.find((one) => one.id === cell.draw?.id);
  if (draw) return `${draw.label} ${cell.draw?.value}`;
  const factor = outcome.design.factors.find((one) => one.id === outcome.design.within);
  return factor && labelIn(factor.levels, entryOf(cell.levels, factor.id) ?? "");
}

const condition: Words = (id, _, study) => labelIn(study.conditions, id);
const conditionOrScore: Words = (id, _, study) => labelIn([...study.conditions, ...study.scores], id);
const question: Words = (id, _, study) => questionLabel(study, id);
const answer: Words = (id, row, study) => answerLabel(id, row.item, study);
const group: Words = (id, { by }, study) => (typeof by === "string" ? groupLabel(study, by, id) : undefined);
const measure: Words = (id) => entryOf<string>(MEASURE_LABELS, id);
const unlabelled: Words = () => undefined;

/** By column. An id that has no label is printed with spaces; other columns hold names and texts, which stay as they are. */
const WORDS: Record<string, Words> = {
  ...{ condition, against: condition, a: conditionOrScore, b: conditionOrScore, item: question, variable: question },
  ...{ value: answer, answer, group, minus: group, measure, x: measure, y: measure },
  score: (id, _, study) => labelIn(study.scores, id),
  language: languageName,
  outcome: outcomeLabel,
  attribute: (id, row, study) => labelIn(designOf(row, study)?.attributes, id),
  level(id, row, study) {
    if ("variable" in row) return answerLabel(id, row.variable, study);
    const attribute = designOf(row, study)?.attributes.find((one) => one.id === row.attribute);
    return labelIn(attribute?.values, id) ?? cellLevel(id, row, study);
  },
  contrast: (id, row, study) =>
    "dimension" in row ? spoken(id).replace(":", " against ") : labelIn(plannedOf(row, study)?.contrasts, id),
  at(id, row, study) {
    const at = plannedOf(row, study)?.simpleEffects.find((one) => one.at?.id === id)?.at;
    return at && `${capitalised(at.factor.label)} = ${at.label}`;
  },
  term(id, row, study) {
    const term = termsOf(plannedOf(row, study)?.design.factors ?? []).find((one) => termId(one) === id);
    return term ? capitalised(term.map(({ label }) => label).join(" × ")) : variablePhrase(study, id);
  },
  by: (id, _, study) => groupingLabel(study, id),
  factor: (id, _, study) => groupingLabel(study, id),
  adjusted_for: (ids, _, study) => listOf(ids.split(", ").map((id) => variablePhrase(study, id))),
  verdict: (_, row) => verdictWords(row) || undefined,
  ...Object.fromEntries(
    "reason stage robustness effect finding dimension weighting category basis between across role variant"
      .split(" ")
      .map((id) => [id, unlabelled]),
  ),
};

/** What a reader is shown for the text in a row's cell. */
export function cellWords(text: string, column: string, row: Row, study: Study): string {
  const words = entryOf(WORDS, column);
  return words ? (words(text, row, study) ?? spoken(text)) : text;
}
