import type { Column } from "../../analysis/table.js";
import { memoized } from "../../base/memoized.js";
import { variablesOf } from "../../instrument/item.js";
import { editionAnswered } from "../../study/languages/answered.js";
import { LANGUAGE, severalLanguages } from "../../study/languages/variable.js";
import { longConjoints } from "../../study/long-format.js";
import type { Study } from "../../study/study.js";

const COLUMN: Column = { id: LANGUAGE, label: "The language in which the respondent was asked", type: "text" };

/** A study in one language may use the name for a column of its own, such as a question about one's mother tongue. */
const usesTheName = memoized((study: Study) => {
  const { items, demographics, factors, scores, questionnaires } = study;
  const draws = questionnaires.flatMap(({ draws }) => draws);
  const ofConjoints = longConjoints(study).flatMap(({ columns }) => columns);
  const own = [...[...items, ...demographics].flatMap(variablesOf), ...factors, ...scores, ...draws, ...ofConjoints];
  return severalLanguages(study).length === 0 && own.some(({ id }) => id === LANGUAGE);
});

/** The column that every file with rows about respondents has, or none if the study uses its name. */
export const languageColumn = (study: Study): Column[] => (usesTheName(study) ? [] : [COLUMN]);

/** The version that a respondent answered, and its language. */
export function answeredCells(study: Study, version = study.version): { version: string; language?: string } {
  return usesTheName(study) ? { version } : { version, language: editionAnswered(study, version).definition.language };
}
