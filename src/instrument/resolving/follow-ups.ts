import type { Group, Page } from "../questionnaire.js";
import { itemsBehind, type Rule } from "../rule.js";

/**
 * A page needs no script, so it cannot react to its own answers. It is cut before each item that depends on one of
 * them, and every part shows the page's text and picture again.
 */
export function cutBeforeFollowUps(page: Page): Page[] {
  const parts: Group[][] = [[]];
  let answeredHere = new Set<string>();
  const cutBefore = (ahead: { showIf?: Rule }[]) => {
    if (!ahead.flatMap(({ showIf }) => itemsBehind(showIf)).some((id) => answeredHere.has(id))) return false;
    parts.push([]);
    answeredHere = new Set();
    return true;
  };
  const begin = (group: Group) => {
    const part: Group = { ...group, items: [] };
    parts.at(-1)?.push(part);
    return part;
  };
  for (const group of page.groups) {
    // Any item of a shuffled group may come first, so such a group is cut off whole.
    cutBefore([group, ...group.items.slice(0, group.shuffle ? undefined : 1)]);
    let open = begin(group);
    for (const item of group.items) {
      if (cutBefore([item])) open = begin(group);
      open.items.push(item);
      answeredHere.add(item.id);
    }
  }
  if (parts.length === 1) return [page];

  const { minSeconds, screenOutIf, ...shared } = page;
  return parts.map((groups, index) => ({
    ...shared,
    groups,
    ...(index === 0 ? minSeconds && { minSeconds } : { id: `${page.id}-${index + 1}`, continues: page.id }),
    ...(index === parts.length - 1 && screenOutIf !== undefined && { screenOutIf }),
  }));
}
