/** Converts between the values of demographic questions and the cells of a personas file. */

import { placeholdersOf } from "../../instrument/resolving/template.js";
import { categoriesOf, type Value, type Variable } from "../../instrument/variable.js";
import { optionNamed } from "../../study/persona-traits.js";
import type { Study } from "../../study/study.js";
import { screenRoles } from "../asking/screeners.js";

/** The cells of one persona, by column. */
export type Traits = Map<string, string>;

/** An option's label, or its id where the label would be read back as another option. A number stays a number. */
export function cellFor(variable: Variable, value: Value): string {
  if (variable.measure !== "category") return String(value);
  const label = categoriesOf(variable).find((option) => option.value === value)?.label ?? "";
  const cell = label.replace(/\r\n?/g, "\n").normalize("NFC").trim();
  return cell && optionNamed(variable.options, cell)?.id === value ? cell : String(value);
}

/** Whether the study's eligibility and screening rules let such a persona be asked. */
export function isAdmitted(study: Study, traits: Iterable<[column: string, cell: string]>): boolean {
  return screenRoles(study, [{ id: "", system: "", columns: Object.fromEntries(traits) }]).staying.length > 0;
}

/** The limits that `fielding.eligibility` sets on a number. */
export function eligibleRange({ definition }: Study, { id }: Variable) {
  const rules = definition.fielding.eligibility.filter(({ item }) => item === id);
  return {
    min: Math.max(...rules.map(({ min }) => min ?? -Infinity)),
    max: Math.min(...rules.map(({ max }) => max ?? Infinity)),
  };
}

/** The columns that the study's persona text prints. */
export function printedColumns({ definition }: Study): string[] {
  return placeholdersOf(definition.models.persona ?? "").filter((name) => name.toLowerCase() !== "id");
}
