import { groupBy } from "../../base/group-by.js";
import { mean, sum, wasserstein1 } from "../../stats/index.js";
import { CONDITION, ITEM, integer, number, SETUP, SETUP_QUALITY, share, text } from "../columns.js";
import { type ClosedItem, closedItems, countAnswers } from "../items/tables.js";
import { comparable } from "../mean-difference.js";
import type { ModelSample, Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { itemsShareUnit } from "../units.js";

/** Repeats show a model's own distribution only when there are enough, drawn at the temperature that leaves it as is. */
const LEAST_SAMPLES = 20;
const SAMPLING_TEMPERATURE = 1;

/** The SD of scale points with these weights. Counts are a sample, and so lose one degree of freedom. */
function spread(weights: number[], lostDf: 0 | 1): number | null {
  const total = sum(weights);
  if (total <= lostDf) return null;
  const centre = sum(weights.map((weight, point) => weight * point)) / total;
  return Math.sqrt(sum(weights.map((weight, point) => weight * (point - centre) ** 2)) / (total - lostDf));
}

function modelDistribution(model: ModelSample, closed: ClosedItem) {
  const repeats = model.respondents(closed.condition);
  const recorded = repeats.flatMap(({ distributions }) => distributions.get(closed.item.id) ?? []);
  if (recorded.length > 0) {
    const weights = closed.options.map((_, point) =>
      recorded.reduce((total, one) => total + (one.probabilities[point] ?? 0), 0),
    );
    return {
      basis: "logprobs",
      weights,
      sd: spread(weights, 0),
      outside: mean(recorded.map(({ outside }) => outside)),
    };
  }
  if (model.setup.temperature !== SAMPLING_TEMPERATURE) return null;
  const weights = countAnswers(repeats, closed);
  return sum(weights) < LEAST_SAMPLES ? null : { basis: "samples", weights, sd: spread(weights, 1), outside: null };
}

export function distanceTables(samples: Samples) {
  const items = closedItems(samples.study).filter(({ item }) => item.measure === "rating" && !item.check);
  if (items.length === 0) return [];
  const { models, empty } = comparable(samples);
  const targets = items.map((closed) => {
    const counts = countAnswers(samples.people.respondents(closed.condition), closed);
    return { closed, counts, support: [...counts.keys()], sd: spread(counts, 1) };
  });
  const measured = models.map((model) => ({
    model,
    units: targets.flatMap(({ closed, counts, support, sd }) => {
      const found = modelDistribution(model, closed);
      const wasserstein = found && wasserstein1({ support, p: counts, q: found.weights }).distance;
      if (!found || wasserstein === null) return [];
      const ratio = found.sd === null || !sd ? null : found.sd / sd;
      return [
        {
          condition: closed.condition,
          item: closed.item.id,
          basis: found.basis,
          wasserstein,
          sd_ratio: ratio,
          outside: found.outside,
        },
      ];
    }),
  }));

  const basis = text("basis", "Basis");
  const measures = [
    number("wasserstein", "Wasserstein distance"),
    number("sd_ratio", "SD ratio"),
    share("outside", "Outside the scale"),
  ];
  const needs = `log-probabilities, or at least ${LEAST_SAMPLES} answers at temperature ${SAMPLING_TEMPERATURE}`;
  const alike = itemsShareUnit(items.map(({ item }) => item));
  const common = {
    notes: [
      `A model's distribution for a unit (an item in one condition) comes from ${needs}. Distances are in scale points${alike ? "" : ", and have no mean because the scales differ in length"}.`,
      "SD ratio = the model's SD divided by the participants', where theirs is above zero. Outside the scale = probability of other tokens, which is set aside.",
    ],
    empty: models.length === 0 ? empty : `No setup has ${needs}.`,
  };
  return [
    tabulate(
      {
        id: "distribution_distance",
        title: "Mean distance between models' and people's answer distributions",
        columns: [...SETUP, basis, integer("units", "Units"), ...measures, ...SETUP_QUALITY],
        ...common,
      },
      () =>
        measured.flatMap(({ model, units }) =>
          [...groupBy(units, (unit) => unit.basis)].map(([kind, group]) => ({
            ...model.compared,
            basis: kind,
            units: group.length,
            wasserstein: alike ? mean(group.map((unit) => unit.wasserstein)) : null,
            sd_ratio: mean(group.map((unit) => unit.sd_ratio)),
            outside: mean(group.map((unit) => unit.outside)),
          })),
        ),
    ),
    tabulate(
      {
        id: "distribution_distance_by_item",
        title: "Distance between answer distributions by item",
        detail: true,
        columns: [...SETUP, CONDITION, ITEM, basis, ...measures],
        ...common,
      },
      () => measured.map(({ model, units }) => [model.compared, units]),
    ),
  ];
}
