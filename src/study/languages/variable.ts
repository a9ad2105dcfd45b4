// In a study with several languages, a respondent's language can be named wherever a demographic choice item can.
import { memoized } from "../../base/memoized.js";
import { languageName } from "../../base/words/language-name.js";
import type { Variable } from "../../instrument/variable.js";
import type { Instrument } from "../study.js";

/** The name of a respondent's language in data files, groupings and margins. */
export const LANGUAGE = "language";

/** The study's languages, its file's own first. Empty if it has only one, where language is no variable. */
export function severalLanguages({ definition: { languages = [] } }: Pick<Instrument, "definition">): string[] {
  return languages.length > 1 ? languages : [];
}

/** What is known of a respondent before the questionnaire: the demographic variables and, if it varies, the language. */
export const backgroundVariables = memoized((study: Instrument): Variable[] => {
  const options = severalLanguages(study).map((id) => ({ id, label: languageName(id) }));
  if (options.length === 0) return study.demographicVariables;
  const language: Variable = {
    ...{ id: LANGUAGE, item: LANGUAGE, text: "Language", itemType: "choice", role: "answer", measure: "category" },
    ...{ options, source: "original", required: true, explain: "no", facets: {}, check: null },
  };
  return [...study.demographicVariables, language];
});
