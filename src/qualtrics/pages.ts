import type { Placement } from "./placements.js";
import type { WrittenItem } from "./questions.js";
import { all, any, showIf } from "./when.js";

export function splitAfter<T>(parts: T[], ends: (part: T) => boolean) {
  const runs: T[][] = [[]];
  for (const part of parts) {
    runs.at(-1)?.push(part);
    if (ends(part)) runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}

/** A page with these texts and questions. The texts that open it, and that everyone sees, are its stimulus. */
export function pageOf(id: string, units: Placement[]): object {
  const opening = units.findIndex(({ items, when }) => items.length > 0 || when !== true);
  const text = units.slice(0, opening < 0 ? undefined : opening).flatMap(({ paragraphs }) => paragraphs);
  const groups: {
    leadIn?: string;
    shuffle?: boolean;
    grid?: boolean;
    items?: WrittenItem[];
    kind?: "fixed" | "shuffled";
  }[] = [];
  const lastMoving = units.findLastIndex(({ fixed }) => !fixed);
  for (const [index, unit] of [...units.entries()].slice(opening < 0 ? units.length : opening)) {
    const { paragraphs, items, when } = unit;
    const [item] = items;
    if (!item || unit.hasRows) {
      const leadIn = paragraphs.join("\n\n") || undefined;
      const grid = (unit.hasRows && unit.isGrid) || undefined;
      groups.push({ leadIn, ...showIf(when), shuffle: unit.shuffle || undefined, grid, items: item && items });
      continue;
    }
    const moves = !unit.fixed || (index < lastMoving && groups.at(-1)?.kind === "shuffled");
    // A question's earlier paragraphs often concern later questions too, so they become a separate passage.
    const passage = moves ? [] : paragraphs.slice(0, -1);
    if (passage.length > 0) groups.push({ leadIn: passage.join("\n\n"), ...showIf(when) });
    const kind = moves ? "shuffled" : "fixed";
    if (groups.at(-1)?.kind !== kind) groups.push({ kind, shuffle: moves || undefined, items: [] });
    const words = paragraphs.slice(passage.length).join("\n\n") || "Your answer";
    groups.at(-1)?.items?.push({
      ...item,
      text: words,
      ...showIf(all([when, item.showIf ?? true])),
      fixed: (moves && unit.fixed) || undefined,
    });
  }
  const screenOut = any(units.map((unit) => unit.screenOut));
  return {
    id,
    text: text.join("\n\n") || undefined,
    ...timesOf(units),
    groups: groups.length > 0 ? groups.map(({ kind, ...group }) => group) : undefined,
    screenOutIf: typeof screenOut === "object" ? screenOut : undefined,
  };
}

function timesOf(units: Placement[]) {
  const maxSeconds = units.find((unit) => unit.maxSeconds)?.maxSeconds;
  const least = units.find((unit) => unit.minSeconds)?.minSeconds;
  return { minSeconds: least && Math.min(least, maxSeconds ?? least), maxSeconds };
}
