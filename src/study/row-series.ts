// Lines up the rows of a repeated section, so that one question can be followed through them.
import { answerVariables } from "../instrument/item.js";
import { itemsOf, type Page, type Questionnaire } from "../instrument/questionnaire.js";
import type { Variable } from "../instrument/variable.js";

/** One variable of the study file, as each row has it. */
export interface RowSeries {
  /** What its ids share: `blame` for `blame_{who}`. Empty if they share nothing. */
  name: string;
  /** `level` is what the row fills into the id, such as `child`. */
  rows: { variable: Variable; level: string }[];
}

/** Joins the parts of an id into a name, without the separators that stood beside a placeholder. */
export const joinedName = (parts: string[]) =>
  parts
    .map((part) => part.replace(/^[_-]+|[_-]+$/g, ""))
    .filter(Boolean)
    .join("_");

/** `rows` holds each row's pages. Rows repeat the same written items, so a variable has the same place in all. */
export function rowSeries({ idParts }: Questionnaire, rows: Page[][]): RowSeries[] {
  const variables = rows.map((pages) => answerVariables(pages.flatMap(itemsOf)));
  return (variables[0] ?? []).map((first, place) => {
    const members = variables.flatMap((row) => row[place] ?? []);
    const parts = members.map(({ item }) => idParts.get(item) ?? []);
    const isShared = (_: string, index: number) => parts.every((other) => other[index] === parts[0]?.[index]);
    return {
      name: joinedName([...(parts[0] ?? []).filter(isShared), first.option ?? ""]),
      rows: members.map((variable, row) => ({
        variable,
        level: joinedName(parts[row]?.filter((part, index) => !isShared(part, index)) ?? []) || variable.id,
      })),
    };
  });
}
