import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { pooledSdOf } from "../../stats/estimate/contrast.js";
import { estimateOf, SHARE_RANGE } from "../../stats/estimate/estimate.js";
import type { Fit, Hypothesis } from "../../stats/estimate/least-squares.js";
import { leastSquares } from "../../stats/estimate/least-squares.js";
import { meanOf, ofCells } from "../../stats/estimate/means.js";
import type { Observations } from "../../stats/estimate/observations.js";
import { observationsOf } from "../../stats/estimate/observations.js";
import { at } from "../../stats/input.js";
import { sum } from "../../stats/moments.js";
import type { AttributeDesign } from "../../study/attribute-designs.js";
import { profileValue } from "../../study/attribute-designs.js";
import type { Obstacle, Quantity } from "../compare/quantity.js";
import type { Respondent } from "../dataset.js";
import type { Filter, Subset } from "../frame/frame.js";
import { listOf } from "../prose/prose.js";
import type { Sample } from "../samples.js";
import { present } from "../samples.js";

/** The time for a fit grows with the cube of its number of coefficients. */
const MOST_COMBINATIONS = 500;

/** A sample's answers to one outcome, with a row for each profile that was judged. */
interface ProfileRows extends Observations {
  /** For each attribute, the place of each row's value in the attribute's list. */
  shown: Int32Array[];
}

function profileRows(subset: Subset, { attributes, profiles }: AttributeDesign, outcome: string): ProfileRows {
  const most = subset.rows.length * profiles.length;
  const [values, units] = [new Float64Array(most), new Int32Array(most)];
  const weights = subset.weights && new Float64Array(most);
  const shown = attributes.map(() => new Int32Array(most));
  const places = attributes.map(
    (attribute) => new Map(attribute.values.map(({ id }, place) => [id as unknown, place])),
  );
  const drawIds = profiles.map(({ draws }) => attributes.map(({ id }) => draws.get(id) ?? ""));
  let size = 0;

  function add({ answers, draws }: Respondent, place: number) {
    for (const [index, profile] of profiles.entries()) {
      const value = profileValue(profile, outcome, answers);
      if (value === null) continue;
      const isKnown = at(drawIds, index).every((id, attribute) => {
        const level = at(places, attribute).get(draws?.get(id));
        at(shown, attribute)[size] = level ?? 0;
        return level !== undefined;
      });
      if (!isKnown) continue;
      if (weights) weights[size] = subset.weights?.[place] ?? 1;
      units[size] = at(subset.clusters, place);
      values[size++] = value;
    }
  }
  const ordered = [...subset.clusters.keys()].sort((a, b) => at(subset.clusters, a) - at(subset.clusters, b));
  for (const place of ordered)
    if (subset.weights?.[place] !== 0) for (const respondent of subset.membersOf(place)) add(respondent, place);
  return {
    ...{
      values: values.subarray(0, size),
      units: units.subarray(0, size),
      weights: weights?.subarray(0, size) ?? null,
    },
    shown: shown.map((levels) => levels.subarray(0, size)),
  };
}

/** Attributes that were drawn together, with each allowed combination of the places of their values. */
interface Block {
  attributes: number[];
  combinations: { levels: number[]; chance: number }[];
}

export function isEstimable({ ties }: AttributeDesign): boolean {
  return ties.every(({ combinations }) => combinations && combinations.length <= MOST_COMBINATIONS);
}

/** Each tie is one factor of the regression, and so is each attribute that is in none. */
function blocksOf(design: AttributeDesign): Block[] | null {
  if (!isEstimable(design)) return null;
  const { attributes, ties } = design;
  const tied = ties.map((tie) => {
    const own = tie.attributes.map((id) => attributes.findIndex((attribute) => attribute.id === id));
    const placeOf = (value: string, i: number) => at(attributes, at(own, i)).values.findIndex(({ id }) => id === value);
    const combinations = (tie.combinations ?? []).map(({ values, chance }) => ({
      levels: values.map(placeOf),
      chance,
    }));
    return { attributes: own, combinations };
  });
  const free = attributes.flatMap(({ values }, index) =>
    tied.some((block) => block.attributes.includes(index))
      ? []
      : { attributes: [index], combinations: values.map(({ chance }, level) => ({ levels: [level], chance })) },
  );
  return [...tied, ...free];
}

/**
 * A value against the attribute's first. Where combinations are ruled out, they are compared within each combination
 * of the other tied attributes that allows both, and those are averaged by their chances (Hainmueller, Hopkins &
 * Yamamoto, 2014). Empty if no such combination exists.
 */
function hypothesisOf(blocks: Block[], attribute: number, level: number): Hypothesis {
  const predictor = blocks.findIndex(({ attributes }) => attributes.includes(attribute));
  const { attributes, combinations } = at(blocks, predictor);
  const own = attributes.indexOf(attribute);
  const strata = groupBy(combinations.keys(), (place) => at(combinations, place).levels.toSpliced(own, 1).join());
  const pairs = [...strata.values()].flatMap((places) => {
    const [later, first] = [level, 0].map((wanted) =>
      places.find((place) => at(combinations, place).levels[own] === wanted),
    );
    const chance = sum(places.map((place) => at(combinations, place).chance));
    return later === undefined || first === undefined ? [] : { later, first, chance };
  });
  const total = sum(pairs.map(({ chance }) => chance));
  return pairs.flatMap(({ later, first, chance }) => [
    { predictor, level: later, weight: chance / total },
    { predictor, level: first, weight: -chance / total },
  ]);
}

/**
 * What a design says about its effects before there are data: the number of slopes in their regression and, for each
 * value that can be compared with its attribute's first, the variance of that effect from one profile whose outcome
 * has the variance 1. Null where no effect is estimated.
 */
export function plannedEffects(design: AttributeDesign) {
  const blocks = blocksOf(design);
  if (!blocks) return null;
  const varianceOf = (attribute: number, level: number) =>
    sum(
      hypothesisOf(blocks, attribute, level).map(
        (term) => term.weight ** 2 / at(at(blocks, term.predictor).combinations, term.level).chance,
      ),
    );
  return {
    slopes: sum(blocks.map(({ combinations }) => combinations.length - 1)),
    attributes: design.attributes.map((attribute, place) => ({
      attribute,
      effects: attribute.values.flatMap((value, level) => {
        const variance = level === 0 ? 0 : varianceOf(place, level);
        return variance > 0 ? { value, variance } : [];
      }),
    })),
  };
}

function fitOf(rows: ProfileRows, blocks: Block[], design: AttributeDesign): Fit | Obstacle {
  const predictors = blocks.map(({ attributes, combinations }) => {
    const keyOf = (levelOf: (attribute: number, place: number) => number) =>
      attributes.reduce((key, one, place) => key * at(design.attributes, one).values.length + levelOf(one, place), 0);
    const places = new Map(combinations.map(({ levels }, place) => [keyOf((_, own) => at(levels, own)), place]));
    // An imported profile that the rules forbid gets a level of its own, so that it distorts no other.
    const placeOf = (key: number) => places.get(key) ?? places.set(key, places.size).size - 1;
    return { levels: rows.units.map((_, row) => placeOf(keyOf((one) => at(rows.shown, one)[row] as number))) };
  });
  const fit = leastSquares({ ...rows, predictors, errors: "CR1" });
  if (!("collinear" in fit)) return fit;
  const names = at(blocks, fit.collinear).attributes.map((place) => at(design.attributes, place).label);
  return { reason: `in these profiles, the effect of ${listOf(names)} cannot be told from that of other attributes` };
}

/** One outcome's marginal means and average marginal component effects, among those who pass the filters. */
export function componentEffects(design: AttributeDesign, outcome: string, filters: Filter[] = []) {
  const blocks = blocksOf(design);
  const range = design.outcomes.find(({ id }) => id === outcome)?.kind === "choice" ? SHARE_RANGE : undefined;
  const rowsOf = memoized((sample: Sample) =>
    profileRows(sample.subset({ condition: null, filters }), design, outcome),
  );
  const fitIn = memoized((sample: Sample) =>
    blocks
      ? fitOf(rowsOf(sample), blocks, design)
      : { reason: `tied attributes have over ${MOST_COMBINATIONS} combinations` },
  );
  const meansIn = memoized((sample: Sample) => {
    const rows = rowsOf(sample);
    return design.attributes.map(({ values }, attribute) =>
      values.map((_, level) => {
        const shown = at(rows.shown, attribute);
        const own = observationsOf({
          ...rows,
          values: rows.values.map((value, row) => (shown[row] === level ? value : Number.NaN)),
        });
        return own.values.length > 0 ? { ...meanOf([own]), range } : null;
      }),
    );
  });
  const marginalMean = (sample: Sample, attribute: number, level: number) =>
    at(meansIn(sample), attribute)[level] ?? null;

  function effect(attribute: number, level: number): Quantity {
    const hypothesis = blocks && hypothesisOf(blocks, attribute, level);
    return (sample) => {
      const rows = rowsOf(sample);
      if (rows.values.length === 0) return null;
      if (level === 0) return { reason: "it is the reference" };
      if (hypothesis?.length === 0) return { reason: "no allowed profile differs from the reference in this alone" };
      const fit = fitIn(sample);
      if ("reason" in fit) return fit;
      const statistic = fit.contrast(hypothesis ?? []);
      const means = present([marginalMean(sample, attribute, level), marginalMean(sample, attribute, 0)]);
      if (!statistic) return { reason: "a value or combination that it needs was never shown" };

      return {
        estimate: estimateOf({ ...ofCells(statistic, means), range: range && [-1, 1] }),
        means,
        answersEach: rows.values.length / statistic.units.length,
      };
    };
  }

  return { effect, marginalMean, sdIn: (sample: Sample) => pooledSdOf(present(meansIn(sample)[0] ?? [])) };
}
