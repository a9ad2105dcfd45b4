import { mean, type ShareDistances, shareDistances, wasserstein1 } from "../../stats/index.js";
import type { Selection } from "../frame/frame.js";
import type { Grouping } from "../groups.js";
import type { ClosedItem } from "../items/tables.js";
import type { ModelSample, Samples } from "../samples.js";
import { betweenSamples, fromUniformGuess } from "./baselines.js";
import { type Distribution, groupDistribution, modelDistribution, peopleDistribution, spreadOf } from "./shares.js";

/** The people's distribution for one item in one condition, which models are measured against. */
export interface Target {
  closed: ClosedItem;
  people: Distribution;
  /** The distance expected by chance between two samples of people. Computed on demand. */
  second(): ShareDistances | null;
}

export interface Measured extends Target {
  model: Distribution;
  distances: ShareDistances;
}

export interface Group {
  grouping: Grouping;
  id: string;
}

function selectionOf({ condition }: ClosedItem, group?: Group): Selection {
  return { condition, filters: group ? [group.grouping.filter(group.id)] : [] };
}

export function targetsOf(samples: Samples, items: ClosedItem[], group?: Group): Target[] {
  return items.flatMap((closed) => {
    const people = group
      ? groupDistribution(samples.people.subset(selectionOf(closed, group)), closed)
      : peopleDistribution(samples, closed);
    if (!people) return [];
    const seed = `${samples.study.definition.analysis.seed} ${closed.condition} ${closed.item.id} ${group?.id}`;
    let second: ShareDistances | null | undefined;
    return { closed, people, second: () => (second ??= betweenSamples(people, items.length, seed)) };
  });
}

export function measure(sample: ModelSample, targets: Target[], group?: Group): Measured[] {
  return targets.flatMap((target) => {
    const model = modelDistribution(sample, sample.subset(selectionOf(target.closed, group)), target.closed);
    const distances = model && shareDistances({ p: target.people.counts, q: model.counts });
    return model && distances ? { ...target, model, distances } : [];
  });
}

const isOrdered = ({ closed }: Target) => closed.item.measure === "rating";

export function itemCells(measured: Measured) {
  const { closed, people, model, distances } = measured;
  const ordered = isOrdered(measured);
  const [ownSd, modelSd] = ordered ? [spreadOf(people), spreadOf(model)] : [null, null];
  const support = [...people.counts.keys()];
  return {
    condition: closed.condition,
    item: closed.item.id,
    basis: model.basis,
    wasserstein: ordered ? wasserstein1({ support, p: people.counts, q: model.counts }).distance : null,
    sd_ratio: modelSd === null || !ownSd ? null : modelSd / ownSd,
    outside: model.outside,
    total_variation: distances.totalVariation,
    jensen_shannon: distances.jensenShannon,
    wasserstein_scaled: ordered ? distances.wassersteinScaled : null,
    reference: people.basis,
    effective_n: people.n,
    weighted: people.weighted,
    model_weighted: model.weighted,
  };
}

/** The distances from people of the model, a uniform guess and a second sample, each averaged over `units`. */
export function meanCells(units: Measured[]) {
  const means = (of: (unit: Measured) => ShareDistances | null) => {
    const found = units.map((unit) => ({ unit, distances: of(unit) }));
    return {
      total: mean(found.map(({ distances }) => distances?.totalVariation ?? null)),
      divergence: mean(found.map(({ distances }) => distances?.jensenShannon ?? null)),
      scaled: mean(
        found.map(({ unit, distances }) => (isOrdered(unit) ? (distances?.wassersteinScaled ?? null) : null)),
      ),
    };
  };
  const own = means(({ distances }) => distances);
  const uniform = means(({ people }) => fromUniformGuess(people));
  const second = means((unit) => unit.second());
  return {
    units: units.length,
    total_variation: own.total,
    total_variation_uniform: uniform.total,
    total_variation_second_sample: second.total,
    jensen_shannon: own.divergence,
    jensen_shannon_uniform: uniform.divergence,
    jensen_shannon_second_sample: second.divergence,
    wasserstein_scaled: own.scaled,
    wasserstein_scaled_uniform: uniform.scaled,
    wasserstein_scaled_second_sample: second.scaled,
    weighted: units.some(({ people }) => people.weighted),
    model_weighted: units.some(({ model }) => model.weighted),
  };
}
