import { type Random, seededRandom } from "../../base/random.js";
import { chiSquaredUpperTail, sum } from "../../stats/index.js";
import { coefficient, DF, N, number, P, pValue } from "../columns.js";
import { type Samples, TIE } from "../samples.js";
import { type Layout, tabulate } from "../tabulate.js";

/** Cochran's (1954) rule for trusting the chi-square approximation. */
const LEAST_EXPECTED = 5;

/** Pearson's statistic for a table of two rows, given its column totals and either row. */
function chiSquared(sizes: number[], counts: number[]): number {
  const rate = sum(counts) / sum(sizes);
  return sum(sizes.map((size, index) => ((counts[index] ?? 0) - size * rate) ** 2 / (size * rate * (1 - rate))));
}

/** Deals `events` among the groups at random, without replacement. */
function dealt(sizes: number[], events: number, random: Random): number[] {
  const counts = sizes.map(() => 0);
  const total = sum(sizes);
  for (let drawn = 0; drawn < events; drawn++) {
    let place = Math.floor(random() * (total - drawn));
    const group = sizes.findIndex((size, index) => {
      place -= size - (counts[index] ?? 0);
      return place < 0;
    });
    counts[group] = (counts[group] ?? 0) + 1;
  }
  return counts;
}

const COLUMNS = [
  N,
  number("chi_squared", "Chi-square"),
  DF,
  P,
  pValue("p_permutation", "p (permutation)"),
  coefficient("cramers_v", "Cramér's V"),
];

/** Tests whether something happened to the same share of people in each condition. `seed` names its permutations. */
export function rateTest<const Id extends string>(
  { study, dataset: { origin } }: Samples,
  { seed: name, ...layout }: Omit<Layout<never, Id>, "columns"> & { seed: string },
  conditions: { size: number; events: number }[],
) {
  const tested = conditions.filter(({ size }) => size > 0);
  const [sizes, events] = [tested.map(({ size }) => size), tested.map((one) => one.events)];
  const n = sum(sizes);
  const rarer = Math.min(sum(events), n - sum(events));
  return tabulate({ ...layout, columns: COLUMNS }, (note) => {
    if (tested.length < 2 || rarer === 0) return [];
    const [x, df] = [chiSquared(sizes, events), tested.length - 1];
    const entry = { n, chi_squared: x, df, ...chiSquaredUpperTail({ x, df }), cramers_v: Math.sqrt(x / n), origin };
    if ((Math.min(...sizes) * rarer) / n >= LEAST_EXPECTED) return [entry];
    const { seed, resamples } = study.definition.analysis;
    const random = seededRandom(`${name}:${seed}`);
    const draws = Array.from({ length: resamples }, () => chiSquared(sizes, dealt(sizes, rarer, random)));
    note(`An expected count is below ${LEAST_EXPECTED}, so prefer the p value from ${resamples} random permutations.`);
    return [{ ...entry, p_permutation: (1 + draws.filter((draw) => draw >= x - TIE).length) / (1 + resamples) }];
  });
}
