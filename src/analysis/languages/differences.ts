import { groupBy } from "../../base/group-by.js";
import { languageName } from "../../base/words/language-name.js";
import { outcomeName } from "../prose/outcome-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import type { LanguageRow } from "./tables.js";

/** The rows that have an estimate, for each outcome and pair of languages. */
export function differencesIn(rows: LanguageRow[], { dataset: { study } }: Results) {
  const groups = groupBy(withNumbers(rows, "estimate"), ({ outcome, group }) => `${outcome}\n${group}`);
  return [...groups.values()].map((own) => ({
    name: `${languageName(String(own[0].group))} − ${languageName(String(own[0].minus))}`,
    printed: outcomeName(study, own[0].outcome),
    people: own.find(({ kind }) => kind === "people"),
    models: mostReal(own.filter(({ kind }) => kind === "model")),
  }));
}
