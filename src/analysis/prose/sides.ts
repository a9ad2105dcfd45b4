import type { Interval } from "./apa.js";
import { listOf } from "./prose.js";

/** Where an interval lies in relation to a value. It is `unknown` if there is no interval. */
export type Side = "above" | "below" | "unclear" | "unknown";

export function sideOf({ ci_low, ci_high }: Omit<Interval, "estimate">, value = 0): Side {
  if (typeof ci_low !== "number" || typeof ci_high !== "number") return "unknown";
  return ci_low > value ? "above" : ci_high < value ? "below" : "unclear";
}

const SIDES: Side[] = ["above", "below", "unclear", "unknown"];
const MOST_NAMED = 4;

/**
 * Clauses that say which members are on which side: "A did this; the rest did that". The smaller groups are named,
 * and the largest is `rest`, or `all` if it is the only one.
 */
export function bySide(
  members: { name: string; side: Side }[],
  clause: (who: string, side: Side) => string,
  { all, rest }: { all: string; rest: string },
): string {
  const groups = SIDES.map((side) => ({
    side,
    names: members.filter((one) => one.side === side).map(({ name }) => name),
  })).filter(({ names }) => names.length > 0);
  const [largest] = groups
    .filter(({ names }) => names.length > 2)
    .sort((first, second) => second.names.length - first.names.length);
  const named = groups
    .filter((group) => group !== largest)
    .map(({ names, side }) => clause(listOf(names, MOST_NAMED), side));
  return [...named, ...(largest ? [clause(named.length > 0 ? rest : all, largest.side)] : [])].join("; ");
}
