import { smallStudy } from "../support/study.js";

export const options = (...ids) => ids.map((id) => ({ id, label: `Label ${id}` }));
export const rating = (id, more = {}) => ({ id, text: `Statement ${id}`, ...more });
export const choice = (id, ids, more = {}) => rating(id, { type: "choice", options: options(...ids), ...more });
export const page = (id, items, more = {}) => ({ id, groups: items.length > 0 ? [{ items }] : [], ...more });

/** A study of one condition with these pages and nothing else. */
export function studyOf(pages, changes = {}, files = {}) {
  const bare = { conditions: undefined, introduction: undefined, scores: [] };
  return smallStudy({ ...bare, sections: [{ id: "main", pages }], ...changes }, files);
}
