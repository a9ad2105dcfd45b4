import { memoized } from "../base/memoized.js";

// Draws that are made together, because some combinations of their values are ruled out.

/** The most combinations of one set of tied draws that are ever listed. */
export const MAX_COMBINATIONS = 20_000;

export interface DrawTie {
  /** The ids of the tied draws. */
  draws: string[];
  /** Every allowed combination: value ids in the order of `draws`. */
  allowed: string[][];
  /** The rules that gave `allowed`, as the study file has them. They are far shorter, so versions are made of them. */
  never: Record<string, string[]>[];
}

export function combinationsOf(lists: string[][]): string[][] {
  return lists.reduce<string[][]>((heads, list) => heads.flatMap((head) => list.map((id) => [...head, id])), [[]]);
}

/** Merges the sets that share a member, until no two do. */
export function connectedSets(sets: string[][]): Set<string>[] {
  return sets.reduce<Set<string>[]>((merged, members) => {
    const touched = merged.filter((set) => members.some((member) => set.has(member)));
    const joined = new Set([...touched.flatMap((set) => [...set]), ...members]);
    return [...merged.filter((set) => !touched.includes(set)), joined];
  }, []);
}

const keysOf = memoized((allowed: string[][]) => new Set(allowed.map((values) => JSON.stringify(values))));

/** Whether some allowed combination has all of the tie's values that are in `drawn`. */
export function allows({ draws, allowed }: DrawTie, drawn: ReadonlyMap<string, string>): boolean {
  const given = draws.map((id) => drawn.get(id));
  if (!given.includes(undefined)) return keysOf(allowed).has(JSON.stringify(given));
  return allowed.some((values) => given.every((value, place) => value === undefined || value === values[place]));
}
