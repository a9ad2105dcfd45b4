import { holm } from "../../stats/index.js";

/** Holm's adjustment over one family of tests. A test without a p value is no member of it. */
export function holmAdjusted(p: (number | null)[]): (number | null)[] {
  const adjusted = holm({ p: p.filter((value) => value !== null) }).adjusted.values();
  return p.map((value) => (value === null ? null : (adjusted.next().value ?? null)));
}
