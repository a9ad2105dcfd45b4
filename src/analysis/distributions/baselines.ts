import { seededFill } from "../../base/random.js";
import { type ShareDistances, shareDistances } from "../../stats/index.js";
import { type Distribution, sharesOf } from "./shares.js";

/** The budget of simulated answers for all items together. Results are averaged over items, so each needs few. */
const DRAWS_IN_ALL = 2_000_000;
const SAMPLES = { least: 4, most: 2000 };
/** Larger samples are not simulated but extrapolated: distances fall with √n, and the divergence with n. */
const LARGEST_DRAWN = 1000;

export function fromUniformGuess({ counts }: Distribution): ShareDistances | null {
  return shareDistances({ p: counts, q: counts.map(() => 1) });
}

function countBelow(numbers: Float64Array, limit: number): number {
  let count = 0;
  for (let place = 0; place < numbers.length; place++) count += Number((numbers[place] as number) < limit);
  return count;
}

/** The distance expected by chance: the mean between two simulated samples with the people's size and answer shares. */
export function betweenSamples(people: Distribution, items: number, seed: string): ShareDistances | null {
  if (people.n === null) return null;
  const size = Math.min(LARGEST_DRAWN, Math.round(people.n));
  const shares = sharesOf(people);
  const [fill, uniform] = [seededFill(seed), new Float64Array(size)];
  const draw = () => {
    fill(uniform);
    let [limit, passed] = [0, 0];
    return shares.map((share, place) => {
      const before = passed;
      limit += share;
      passed = place === shares.length - 1 ? size : countBelow(uniform, limit);
      return passed - before;
    });
  };
  const samples = Math.min(SAMPLES.most, Math.max(SAMPLES.least, Math.floor(DRAWS_IN_ALL / items / size)));
  const smaller = size / people.n;
  const mean = { totalVariation: 0, jensenShannon: 0, wassersteinScaled: 0 };
  let previous = draw();
  for (let sample = 0; sample < samples; sample++) {
    const next = draw();
    const found = shareDistances({ p: previous, q: next }) ?? mean;
    mean.totalVariation += (found.totalVariation * Math.sqrt(smaller)) / samples;
    mean.jensenShannon += (found.jensenShannon * smaller) / samples;
    mean.wassersteinScaled += (found.wassersteinScaled * Math.sqrt(smaller)) / samples;
    previous = next;
  }
  return mean;
}
