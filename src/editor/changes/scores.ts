// Making scores of questions, and keeping them in step with the rows of a table.

import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/user-error.js";
import type { Edit } from "../edit.js";
import type { Layout, Located, Question, Row } from "../layout.js";
import type { Names } from "../references/names.js";
import { listOf, type Part, partsOf, textOf } from "../tree.js";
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

/** The ids of a table's questions in one of its rows, each with its question. */
function idsInRow(layout: Layout, table: Located, row: Row): Map<string, Part> {
  const inside = layout.questions.filter(({ sections }) => sections.includes(table));
  return new Map(
    inside.flatMap(({ id, part, sections }) =>
      layout
        .repetitions(sections)
        .flatMap((rows) => (rows.includes(row) ? [[layout.filled(id, rows) ?? id, part] as const] : [])),
    ),
  );
}

/** For each row, its title, its questions' ids, and the scores that have only those. */
function scoresByRow(layout: Layout, section: Part) {
  const table = layout.sections.find(({ part }) => part === section);
  return (table ? layout.rowsOf(table) : []).map((row, index) => {
    const ids = table ? idsInRow(layout, table, row) : new Map<string, Part>();
    const scores = partsOf(layout.study.scores).filter(
      ({ items }) => listOf(items).length > 0 && listOf(items).every((id) => ids.has(textOf(id))),
    );
    return { tag: row.tag, title: rowTitle(row.layer.variables, index), ids, scores };
  });
}

const questionsIn = (score: Part, ids: Map<string, Part>) =>
  new Set(listOf(score.items).map((id) => ids.get(textOf(id))));
const without = (text: unknown, ending: string) =>
  textOf(text).endsWith(ending) ? textOf(text).slice(0, -ending.length) : textOf(text);

/** Call this after adding rows. A score that has a question in every row, or that every row has, reaches the new ones too. */
export function scoreNewRows(edit: Edit, section: Part): void {
  const before = scoresByRow(edit.names.layout, section);
  const added = scoresByRow(edit.layout(), section).slice(before.length);
  const idsOf = (ids: Map<string, Part>, questions: Set<Part | undefined>) =>
    [...ids].flatMap(([id, question]) => (questions.has(question) ? id : []));
  const [first] = before;
  if (!first) return;
  for (const score of partsOf(edit.study.scores)) {
    const items = listOf(score.items);
    const everywhere = [...questionsIn(score, first.ids)].filter((one) =>
      before.every(({ ids }) => one && questionsIn(score, ids).has(one)),
    );
    if (everywhere.length === 0 || (before.length === 1 && first.scores.includes(score))) continue;
    items.push(...added.flatMap(({ ids }) => idsOf(ids, new Set(everywhere))));
    edit.remarks.push(`The score “${textOf(score.label ?? score.id)}” takes the new rows too.`);
  }
  for (const score of first.scores) {
    const questions = questionsIn(score, first.ids);
    const isAlike = (other: Part, ids: Map<string, Part>) =>
      isDeepStrictEqual(listOf(other.items).toSorted(), idsOf(ids, questions).sort());
    if (!before.every(({ scores, ids }) => scores.some((other) => isAlike(other, ids)))) continue;
    const [stem, label] = [without(score.id, `_${first.title}`), without(score.label ?? score.id, `, ${first.title}`)];
    for (const { title, ids } of added) {
      const made = {
        ...structuredClone(score),
        id: edit.idAfter(stem, title),
        label: `${label}, ${title}`,
        items: idsOf(ids, questions),
      };
      listOf(edit.study.scores).push(made);
      edit.remarks.push(`Every row has such a score, so “${made.label}” is added.`);
    }
  }
}

/** Call this after renaming a row. The scores that were named after it follow. */
export function renameRowScores(edit: Edit, section: Part): void {
  const titles = new Map(scoresByRow(edit.layout(), section).map(({ tag, title }) => [tag, title]));
  for (const { tag, title: old, scores } of scoresByRow(edit.names.layout, section)) {
    const title = titles.get(tag) ?? old;
    for (const score of title === old ? [] : scores) {
      if (textOf(score.label).endsWith(`, ${old}`)) score.label = `${without(score.label, `, ${old}`)}, ${title}`;
      if (textOf(score.id).endsWith(`_${old}`)) score.id = edit.idAfter(without(score.id, `_${old}`), title);
    }
  }
}
