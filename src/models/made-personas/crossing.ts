/** Turns shares into whole numbers of personas, and crosses several traits so that none tells about another. */
import { type Random, shuffled } from "../../base/random.js";
import { sumOf } from "../../base/sum-of.js";

/**
 * Divides `size` by largest remainders (Hamilton's method). Of equal remainders, the earlier one is rounded up. The
 * shares add up to 1.
 */
export function apportion(shares: number[], size: number): number[] {
  // In millionths, since 0.29 × 100 is below 29 in floating point, and equal remainders must compare as equal.
  const quotas = shares.map((share) => Math.round(share * size * 1e6));
  const counts = quotas.map((quota) => Math.floor(quota / 1e6));
  const ranked = quotas
    .map((quota, place) => ({ place, remainder: quota % 1e6 }))
    .sort((one, other) => other.remainder - one.remainder);
  const raised = new Set(ranked.slice(0, size - sumOf(counts, (count) => count)).map(({ place }) => place));
  return counts.map((count, place) => count + Number(raised.has(place)));
}

const SWAPS_PER_PERSONA = 150;
const LEAST_SWAPS = 20_000;

/**
 * Takes the counts of each trait's categories, which have one total, and gives for each trait every persona's category.
 * The counts are kept exactly. Each pair of traits, and all together, come close to what independence predicts, and
 * much closer than in a random sample.
 */
export function crossEvenly(traits: number[][], random: Random): number[][] {
  const dealt: number[][] = [];
  for (const counts of traits) {
    const categories = shuffled(
      counts.flatMap((count, category) => new Array<number>(count).fill(category)),
      random,
    );
    if (dealt.length > 0) balance(categories, counts, dealt.length > 1 ? [...dealt, combined(dealt)] : dealt, random);
    dealt.push(categories);
  }
  return dealt;
}

/** Numbers the combinations of categories that occur, and gives each persona's. */
function combined(dealt: number[][]): number[] {
  const numbers = new Map<string, number>();
  return (dealt[0] ?? []).map((_, persona) => {
    const key = dealt.map((categories) => categories[persona]).join();
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) as number;
  });
}

/**
 * Swaps the categories of two personas at a time, unless that raises the sum of squared differences between the
 * observed and the expected counts, in the tables of this trait with each earlier one.
 */
function balance(categories: number[], counts: number[], earlier: number[][], random: Random) {
  const size = categories.length;
  const tables = earlier.map((rows) => {
    const starts = rows.map((row) => row * counts.length);
    const excess = new Float64Array(Math.max(0, ...starts) + counts.length);
    const add = (cell: number, amount: number) => {
      excess[cell] = (excess[cell] as number) + amount;
    };
    for (const [persona, start] of starts.entries()) {
      add(start + (categories[persona] as number), 1);
      for (const [category, count] of counts.entries()) add(start + category, -count / size);
    }
    return { starts, add, at: (cell: number) => excess[cell] as number };
  });

  for (let left = Math.max(LEAST_SWAPS, SWAPS_PER_PERSONA * size); left > 0; left--) {
    const [one, other] = [Math.floor(random() * size), Math.floor(random() * size)];
    const [first, second] = [categories[one] as number, categories[other] as number];
    if (first === second) continue;
    let change = 0;
    for (const { starts, at } of tables) {
      const [own, theirs] = [starts[one] as number, starts[other] as number];
      if (own !== theirs) change += at(own + second) - at(own + first) + at(theirs + first) - at(theirs + second) + 2;
    }
    if (change > 1e-9) continue;
    for (const { starts, add } of tables) {
      const [own, theirs] = [starts[one] as number, starts[other] as number];
      add(own + first, -1);
      add(own + second, 1);
      add(theirs + second, -1);
      add(theirs + first, 1);
    }
    [categories[one], categories[other]] = [second, first];
  }
}
