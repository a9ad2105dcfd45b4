import { questionnaire } from "../../instrument/questionnaire.js";
import type { Study } from "../../study/study.js";

export interface Question {
  /** The introduction, the story and the lead-in, as far as the study has them. */
  background: string[];
  statement: string;
  options: string[];
}

/** What the writer of an explanation was asked. It is the same for every writer in a condition. */
export function questionOf(study: Study, condition: string, itemId: string): Question {
  const { introduction, items } = questionnaire(study, condition);
  const place = items.get(itemId);
  if (!place) throw new Error(`An explanation is of ${itemId}, which version ${study.version} does not have.`);
  const { item, group, page } = place;
  const passages = page.groups
    .slice(0, page.groups.indexOf(group))
    .filter(({ items, showIf }) => items.length === 0 && showIf === undefined);
  return {
    background: [introduction?.text, page.text, ...passages.map(({ leadIn }) => leadIn), group.leadIn].flatMap(
      (text) => text ?? [],
    ),
    statement: item.text,
    options: "options" in item ? item.options.map(({ id, label }) => `${id}: ${label}`) : [],
  };
}
