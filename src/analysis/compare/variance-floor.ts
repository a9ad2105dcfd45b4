import { memoized } from "../../base/memoized.js";
import type { Estimate, Statistic } from "../../stats/estimate/estimate.js";
import { merged, unitCount, varianceOf } from "../../stats/estimate/inference.js";
import { pairedSets } from "../../stats/estimate/observations.js";
import { at } from "../../stats/input.js";
import { sum } from "../../stats/moments.js";
import { outcomesOf } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";
import type { Measure } from "../frame/measures.js";
import { outcomeMeasure, scoreMeasure } from "../frame/measures.js";
import { isSampledIn, type Sample, type Samples } from "../samples.js";
import { cellMeans } from "./cell-means.js";
import type { Estimated } from "./quantity.js";

/** The strength of the prior that a model's answers vary as much as people's, in degrees of freedom. */
const ASSUMED_DRAWS = 4;

/** A model's variance as a multiple of the people's, with the degrees of freedom that it rests on. */
interface Ratio {
  ratio: number;
  df: number;
}

const knownRatios = new WeakMap<Sample, Ratio[]>();

/** The ratio in each condition, for each score, or for each outcome if the study has no scores. Fixed values have none. */
function cellRatios({ study, conditions, people }: Samples, model: Sample): Ratio[] {
  const ofCells = (measure: Measure) =>
    conditions.flatMap((condition) => {
      const [own, theirs] = [model, people].map((sample) => cellMeans(sample, [{ measure, condition }])?.[0]);
      return own && own.kind !== "fixed" && own.sd !== null && theirs?.sd
        ? { df: own.df, ratio: (own.sd / theirs.sd) ** 2 }
        : [];
    });
  const ratios = knownRatios.get(model) ?? measuresOf(study).flatMap(ofCells);
  knownRatios.set(model, ratios);
  return ratios;
}

const measuresOf = memoized((study: Study) =>
  study.scores.length > 0 ? study.scores.map(scoreMeasure) : outcomesOf(study).map((one) => outcomeMeasure(one)),
);

/**
 * The least variance to assume for a model's answers, given the people's. A few repeats often agree by chance, so
 * theirs is floored at the model's usual multiple of the people's. Other samples have no floor.
 */
export function leastVariance(
  samples: Samples,
  model: Sample,
  own: { variance: number; df: number } & Pick<Estimated, "poolsOutcomes">,
  ofPeople: number,
) {
  if (model.kind !== "repeats" || ofPeople === 0) return 0;
  const cells = own.poolsOutcomes ? [] : cellRatios(samples, model);
  const parts = cells.length > 0 ? cells : [{ df: own.df, ratio: own.variance / ofPeople }];
  const weighed = sum(parts.map(({ df, ratio }) => df * ratio));
  return (ofPeople * (weighed + ASSUMED_DRAWS)) / (sum(parts.map(({ df }) => df)) + ASSUMED_DRAWS);
}

/** A model's estimate with the floor on each of its independent parts, such as each condition's mean. */
export function floored(samples: Samples, model: Sample, own: Estimated, people: Estimated): Estimate {
  if (model.kind !== "repeats" || !isSampledIn(model)) return own.estimate;
  const [terms, theirs] = [[...own.estimate], [...people.estimate]];
  // Both samples list their terms in one order, unless only one of them is adjusted for covariates.
  const parts =
    terms.length === theirs.length
      ? pairedSets(terms.keys(), (place) => at(terms, place)[0].units).map((places) => ({
          part: places.map((place) => at(terms, place)),
          counterpart: new Map(places.map((place) => at(theirs, place))),
        }))
      : [{ part: terms, counterpart: people.estimate }];
  return new Map(
    parts.flatMap(({ part, counterpart }) => {
      // A share's interval already allows for repeats that agree, by its added success and failure.
      if (part.some(([{ kind }]) => kind === "share")) return part;
      if (part.every(([{ kind }]) => kind === "fixed")) return part;
      const plain = merged(part);
      const answers = plain.units.length * (own.answersEach ?? 1);
      const peopleAnswers = unitCount(counterpart) * (people.answersEach ?? 1);
      const spread = { variance: plain.variance, df: plain.df, poolsOutcomes: own.poolsOutcomes };
      const least = leastVariance(samples, model, spread, (varianceOf(counterpart) * peopleAnswers) / answers);
      return least > plain.variance ? [[{ ...plain, variance: least }, 1] as [Statistic, number]] : part;
    }),
  );
}
