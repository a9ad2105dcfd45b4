import type { Random } from "../../base/random.js";
import { type ShareDistances, shareDistances } from "../../stats/index.js";
import { type Distribution, sharesOf } from "./shares.js";

/** Answers drawn for all items together. The baseline is reported as a mean over items, so each needs few samples. */
const DRAWS_IN_ALL = 2_000_000;
const SAMPLES = { least: 4, most: 2000 };
/** A larger sample's distances follow from this one's: they fall with √n, and the divergence with n. */
const LARGEST_DRAWN = 1000;

export function fromUniformGuess({ counts }: Distribution): ShareDistances | null {
  return shareDistances({ p: counts, q: counts.map(() => 1) });
}

/** The mean distance between two samples as large as the people's, drawn from their shares. */
export function betweenSamples(people: Distribution, items: number, random: Random): ShareDistances | null {
  if (people.n === null) return null;
  const size = Math.min(LARGEST_DRAWN, Math.round(people.n));
  const shares = sharesOf(people);
  const draw = () => {
    const counts = shares.map(() => 0);
    for (let drawn = 0; drawn < size; drawn++) {
      let [rest, place] = [random(), 0];
      for (; place < shares.length - 1 && rest >= (shares[place] ?? 0); place++) rest -= shares[place] ?? 0;
      counts[place] = (counts[place] ?? 0) + 1;
    }
    return counts;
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
