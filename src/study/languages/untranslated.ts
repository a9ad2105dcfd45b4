import { memoized } from "../../base/memoized.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { categoriesOf, type Value, type Variable } from "../../instrument/variable.js";
import { type Instrument, isTranslated, resolveInstrument } from "../study.js";

/** An edition keeps its questionnaire as the study file words it, so this needs no other edition at hand. */
const untranslatedItems = memoized((edition: Instrument): Map<string, Item> => {
  const { definition } = edition;
  const language = definition.languages?.[0] ?? definition.language;
  const { demographics, items } = resolveInstrument({ ...definition, language }, { problems: [], pictures: new Map() });
  return new Map([...demographics, ...items].map((item) => [item.id, item]));
});

/** A variable's categories, with the labels that they have in the study's own language. */
export function untranslatedCategories(edition: Instrument, variable: Variable): { value: Value; label: string }[] {
  const item = isTranslated(edition.definition) ? untranslatedItems(edition).get(variable.item) : undefined;
  return categoriesOf((item && variablesOf(item).find(({ id }) => id === variable.id)) ?? variable);
}
