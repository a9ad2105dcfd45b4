import { centred, correlationOf } from "../../stats/comparison/columns.js";
import { errorsOfOthersMedian, errorsOfOthersMode } from "../../stats/comparison/leave-one-out.js";
import { difference, estimateOf, pointEstimate } from "../../stats/estimate/estimate.js";
import { infer } from "../../stats/estimate/inference.js";
import { meanOf } from "../../stats/estimate/means.js";
import { observationsOf } from "../../stats/estimate/observations.js";
import { fisherInterval, pearson, sampleSd, sum } from "../../stats/index.js";
import { at } from "../../stats/input.js";
import type { OutcomeMeasure } from "../../study/outcomes.js";
import type { Subset } from "../frame/frame.js";
import { joined, outcomeMeasure } from "../frame/measures.js";
import { type ModelSample, present, type Sample, type Samples } from "../samples.js";

/** One side of a condition's pairs: the people, or their twins in the same order. */
interface Side {
  subset: Subset;
  /** The pairs' places in the subset's columns. */
  places: number[];
  values: Float64Array;
  weights: Float64Array | null;
}

export interface Pairs {
  people: Side;
  twins: Side;
  units: Int32Array;
}

/** A correlation within conditions needs this many pairs beyond one for each condition, as Fisher's interval does. */
const LEAST_DF = 3;

function sideOf(subset: Subset, column: Float64Array, places: number[]): Side {
  const picked = (from: Float64Array) => Float64Array.from(places, (place) => from[place] as number);
  return { subset, places, values: picked(column), weights: subset.weights && picked(subset.weights) };
}

/** Gives, for an outcome, each condition's people who have it together with a twin (a model that answers as them). */
export function pairsOf({ people, conditions }: Samples, model: ModelSample): (outcome: OutcomeMeasure) => Pairs[] {
  const matched = conditions.map((condition) => {
    const [theirs, own] = [people as Sample, model].map((sample) => sample.subset({ condition })) as [Subset, Subset];
    const placesByUnit = new Map(Array.from(theirs.units, (unit, place) => [unit, place]));
    return { theirs, own, persons: Array.from(own.units, (unit) => placesByUnit.get(unit) ?? -1) };
  });
  return (outcome) =>
    matched.flatMap(({ theirs, own, persons }) => {
      const measure = outcomeMeasure(outcome);
      const [given, guessed] = [measure.column(theirs), measure.column(own)];
      const places = [...persons.keys()].filter(
        (place) => !Number.isNaN((given[at(persons, place)] ?? Number.NaN) + at(guessed, place)),
      );
      const ofPeople = places.map((place) => at(persons, place));
      const units = Int32Array.from(places, (place) => at(own.units, place));
      return places.length === 0
        ? []
        : { people: sideOf(theirs, given, ofPeople), twins: sideOf(own, guessed, places), units };
    });
}

/** The mean over all conditions of a value that each pair may have. Null if none has. */
function pooledMean(pairs: Pairs[], columns: Float64Array[], weights: (Float64Array | null)[]) {
  const observed = observationsOf({
    values: joined(columns),
    units: Int32Array.from(joined(pairs.map(({ units }) => units))),
    weights: weights.includes(null) ? null : joined(present(weights)),
  });
  return observed.values.length === 0 ? null : estimateOf(meanOf([observed]));
}

/**
 * How well each person's answer is predicted, from 0 to 1: by their twin, and by the median or mode of the others. NaN
 * where an answer has no bounds, or the person has no weight or no others.
 */
function accuracies({ people, twins, units }: Pairs, outcome: OutcomeMeasure, weights: Float64Array | null) {
  const { id, range } = outcome.score;
  const [twin, baseline] = [0, 1].map(() => new Float64Array(units.length).fill(Number.NaN)) as [
    Float64Array,
    Float64Array,
  ];
  const rows = [...units.keys()].filter((row) => weights?.[row] !== 0);
  const own = weights && rows.map((row) => at(weights, row));
  const answersOf = ({ subset, places }: Side, row: number) =>
    present(subset.membersOf(at(places, row)).map(({ answers }) => answers.get(id)));
  if (outcome.option !== null) {
    const chosen = rows.map((row) => at(answersOf(people, row), 0));
    for (const [place, error] of errorsOfOthersMode(chosen, own).entries()) {
      const row = at(rows, place);
      const guesses = answersOf(twins, row);
      twin[row] = guesses.filter((guess) => guess === chosen[place]).length / guesses.length;
      baseline[row] = 1 - error;
    }
  } else if (range) {
    const given = rows.map((row) => at(people.values, row));
    for (const [place, error] of errorsOfOthersMedian(given, own).entries()) {
      const row = at(rows, place);
      twin[row] = 1 - Math.abs(at(given, place) - at(twins.values, row)) / (range.max - range.min);
      baseline[row] = 1 - error / (range.max - range.min);
    }
  }
  return { twin, baseline };
}

/** The results that are means over the pairs, with the samples' weights or without. */
export function pairMeans(pairs: Pairs[], outcome: OutcomeMeasure, isWeighted: boolean) {
  const weightsOf = (side: "people" | "twins") => pairs.map((one) => (isWeighted ? one[side].weights : null));
  const weights = weightsOf("people");
  const scored = pairs.map((one, place) => accuracies(one, outcome, at(weights, place)));
  const [twin, baseline] = (["twin", "baseline"] as const).map((of) =>
    pooledMean(
      pairs,
      scored.map((one) => one[of]),
      weights,
    ),
  );
  const [people, twins] = (["people", "twins"] as const).map((side) =>
    pooledMean(
      pairs,
      pairs.map((one) => one[side].values),
      weightsOf(side),
    ),
  );
  const lead = twin && baseline ? infer(difference(twin, baseline)) : null;
  return {
    accuracy: twin ? pointEstimate(twin) : null,
    baseline_accuracy: baseline ? pointEstimate(baseline) : null,
    lead: twin && baseline ? pointEstimate(difference(twin, baseline)) : null,
    lead_ci_low: lead?.ciLow ?? null,
    lead_ci_high: lead?.ciHigh ?? null,
    mean_gap: people && twins ? pointEstimate(difference(twins, people)) : null,
  };
}

/** The results that rest on variances and correlations. They are unweighted. */
export function pairCorrelations(pairs: Pairs[]) {
  const [x, y] = [joined(pairs.map(({ people }) => people.values)), joined(pairs.map(({ twins }) => twins.values))];
  const { n, r } = pearson({ x, y });
  const { ciLow, ciHigh } = fisherInterval({ r, n });
  const [peopleSd, twinSd] = [sampleSd(x), sampleSd(y)];
  const groups = pairs.map(({ people, twins }) => [centred(people.values), centred(twins.values)] as const);
  const isKnown = n - pairs.length >= LEAST_DF && sum(groups.map(([people]) => people.squares)) > 0;
  const within = isKnown ? correlationOf(groups) : null;
  // Twins who never vary within a condition tell nothing of a person, as if their correlation were 0.
  const unexplained = 1 - (within ?? 0) ** 2;
  return {
    ...{ n, r, ci_low: ciLow, ci_high: ciHigh, r_within: within },
    sd_ratio: peopleSd && twinSd !== null ? twinSd / peopleSd : null,
    gain_ceiling: isKnown && unexplained > 0 ? 1 / unexplained : null,
  };
}
