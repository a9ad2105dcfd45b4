// Making scores of questions.
import { UserError } from "../../base/user-error.js";
import type { Edit } from "../edit.js";
import type { Located, Question } from "../layout.js";
import type { Names } from "../references/names.js";
import type { Part } from "../tree.js";
import { rowTitle } from "./rows.js";

/** The ids of these questions in every row, if all can be part of a mean. */
export function scorableIds(names: Names, questions: Question[]): string[] {
  const items = names
    .list(["item"])
    .filter(({ question, isTemplate }) => question && questions.includes(question) && !isTemplate);
  const unfit = items.find(({ isNumeric, question }) => !isNumeric || question?.part.check);
  if (unfit)
    throw new UserError(
      `A score is a mean of ratings, sliders or numbers that are no checks, so it cannot have ${unfit.name}.`,
    );
  return items.map(({ name }) => name);
}

export function addScore(edit: Edit, label: string, items: string[], id = edit.freshId(label, "score")): Part {
  const score = { id, ...(label && { label }), items };
  edit.names.layout.root.at("scores").list().push(score);
  if (label) edit.remarks.splice(0, 1, `Added under Scores: “${label}”.`);
  return score;
}

/** One score for each row of a table, which the report then compares as the levels of a within-subjects factor. */
export function addRowScores(edit: Edit, label: string, table: Located, questions: Question[]): void {
  const { layout } = edit.names;
  scorableIds(edit.names, questions);
  const stem = edit.freshId(label, "score");
  for (const [index, row] of layout.rowsOf(table).entries()) {
    const own = layout.repetitions(questions[0]?.sections ?? []).filter((rows) => rows.includes(row));
    const items = own.flatMap((rows) => questions.flatMap(({ id }) => layout.filled(id, rows) ?? []));
    const title = rowTitle(row.layer.variables, index);
    addScore(edit, `${label}, ${title}`, items, edit.idAfter(stem, title));
  }
  edit.remarks.splice(0, 1, `Added under Scores: “${label}” for each row.`);
}
