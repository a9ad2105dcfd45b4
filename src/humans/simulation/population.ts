import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { type Category, populationOf, type Range } from "../../study/population.js";
import type { NumericVariable } from "../../study/simulator.js";
import type { Study } from "../../study/study.js";

/** Multiples of their square roots spread evenly, and those of two primes do so independently (Weyl, 1916). */
const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
/** How far the population's shares are followed. The rest favours small and early categories, so weights have work. */
const LIKENESS = 0.55;

/**
 * The category of the population in which a simulated person's answer to `item` lies, if it has a margin. People are
 * dealt out by their number, since drawing them at random would leave rare categories empty. A `rank` from 0 to 1
 * overrules the number.
 */
export function simulatedCategory(study: Study, item: string, person: number, rank: number | null) {
  const { by = null, groups = [] } = populationOf(study) ?? {};
  const all = groups.flatMap(({ id, label, share, margins }): Category[] => {
    if (by !== "language" && by?.id === item) return [{ id: id ?? "", label, share }];
    const categories = margins.find(({ variable }) => variable.id === item)?.categories ?? [];
    return categories.flatMap((one) => (one.share > 0 ? { ...one, share: one.share * share } : []));
  });
  const kinds = [...groupBy(all, ({ id }) => id).values()];
  const total = sumOf(all, ({ share }) => share);
  const prime = PRIMES[study.demographicVariables.findIndex(({ id }) => id === item) % PRIMES.length] ?? 2;
  let left = rank ?? (person * Math.sqrt(prime)) % 1;
  for (const [place, same] of kinds.entries()) {
    const falling = (1.5 - (place + 0.5) / kinds.length) / kinds.length;
    left -= (LIKENESS * sumOf(same, ({ share }) => share)) / total + (1 - LIKENESS) * falling;
    if (left < 0) return same[0];
  }
  return all.at(-1);
}

/** Where a number has no limit of its own, a range's end stands in, since simulations otherwise assume 0 to 100. */
export function reaching(item: NumericVariable, range: Range | undefined): NumericVariable {
  if (!range || item.measure !== "number") return item;
  const top = Number.isFinite(range.max) ? range.max : range.min + Math.abs(range.min) + 1;
  return { ...item, min: item.min ?? range.min, max: item.max ?? top };
}
