// The benchmark and the quick test both run this, one on the built package and one on the sources.

/**
 * Each model's true SAE. Two are equally far, to show how often a difference is found where there is none. The last
 * is as far as those, but exactly right in half of the cells, where sampling inflates an error most.
 */
const MODELS = { 0: 0, 10: 10, 23: 23, "23 again": 23, 35: 35, "23 in half": 23 };

const calls = { rated: 1, refused: 0, blocked: 0, cut_off: 0, unreadable: 0, failed: 0, pending: 0 };
const SETUP = {
  kind: "repeats",
  asking: "item",
  origin: "simulated",
  temperature: 0,
  caveats: [],
  hosts: [],
  reportedModels: [],
  calls,
};

const holds = (low, high, value) => low - 1e-9 <= value && value <= high + 1e-9;
/** Someone drawn twice stands for two people, so each draw has an id of its own. */
const drawFrom = (group, size, random) =>
  Array.from({ length: size }, (_, draw) => {
    const person = group[Math.floor(random() * group.length)];
    return { ...person, id: `${person.condition}-${draw}` };
  });

/** Counts outcomes by name. `shares` gives the share of each name's that were true. */
function tally() {
  const outcomes = new Map();
  return {
    add(name, outcome) {
      const [hits, all] = outcomes.get(name) ?? [0, 0];
      outcomes.set(name, [hits + Number(outcome), all + 1]);
    },
    shares: () => Object.fromEntries([...outcomes].map(([name, [hits, all]]) => [name, hits / all])),
  };
}

/** A model whose scores miss the population's `medians` by random errors that add up to its true SAE. */
function modelAt(study, medians, model, random) {
  const errors = medians.map((_, cell) =>
    model === "23 in half" && cell % 2 ? 0 : random() + random() + random() - 1.5,
  );
  const scale = MODELS[model] / errors.reduce((sum, error) => sum + Math.abs(error), 0);
  const answers = new Map(study.conditions.map(({ id }) => [id, new Map()]));
  medians.forEach(({ score, condition, median }, cell) => {
    const value = median + scale * errors[cell];
    for (const item of study.scores.find(({ id }) => id === score).items)
      answers.get(condition).set(item.id, item.reverse ? item.scale.min + item.scale.max - value : value);
  });
  const respondents = [...answers].map(([condition, given]) => ({ condition, repeat: 1, answers: given }));
  return { ...SETUP, model, respondents };
}

const groupsOf = ({ study, participants }) =>
  study.conditions.map(({ id }) => participants.filter(({ condition }) => condition === id));

/**
 * Takes `population` as everyone there is, so that each model's true SAE is known, and draws `studies` samples of
 * `size` people a condition from it, each with new models. Gives the share of studies in which the bounds hold the
 * truth and, for each pair of models, in which the paired interval holds it or declares the pair different.
 */
export function simulateCoverage({ analyse, population, size, studies, random }) {
  const medians = analyse({ ...population, setups: [] }, ["descriptives"])[0].rows;
  const groups = groupsOf(population);
  const [bounds, pairs, separated] = [tally(), tally(), tally()];
  for (let count = 0; count < studies; count++) {
    const setups = Object.keys(MODELS).map((model) => modelAt(population.study, medians, model, random));
    const participants = groups.flatMap((group) => drawFrom(group, size, random));
    const tables = analyse({ ...population, participants, setups }, ["sae"]);
    const rowsOf = (id) => tables.find((table) => table.id === id).rows;
    for (const { model, sae_low, sae_high } of rowsOf("sae"))
      bounds.add(model, holds(sae_low, sae_high, MODELS[model]));
    for (const { model, other_model, ci_low, ci_high, distinguishable } of rowsOf("sae_pairs")) {
      const pair = [model, other_model].sort().join(" and ");
      pairs.add(pair, holds(ci_low, ci_high, MODELS[model] - MODELS[other_model]));
      separated.add(pair, distinguishable);
    }
  }
  return { bounds: bounds.shares(), pairs: pairs.shares(), separated: separated.shares() };
}

/**
 * Two models answer at temperature 1 as people drawn from `population`, so every true difference is zero. Gives the
 * share of 90% equivalence intervals, SAE bounds and paired intervals that hold zero, and of cells called different.
 */
export function simulateSampledModels({ analyse, population, size, repeats, studies, random }) {
  const groups = groupsOf(population);
  const found = tally();
  for (let count = 0; count < studies; count++) {
    const setups = ["one", "two"].map((model) => ({
      ...SETUP,
      model,
      temperature: 1,
      respondents: groups.flatMap((group) =>
        drawFrom(group, repeats, random).map((person, index) => ({ ...person, repeat: index + 1 })),
      ),
    }));
    const participants = groups.flatMap((group) => drawFrom(group, size, random));
    const tables = analyse({ ...population, participants, setups }, ["sae", "equivalence"]);
    const rowsWith = (id, column) => tables.find((table) => table.id === id).rows.filter((row) => row[column] !== null);
    for (const { ci_low, ci_high, verdict } of rowsWith("equivalence_by_cell", "ci_low")) {
      found.add("equivalence", holds(ci_low, ci_high, 0));
      found.add("different", verdict === "different");
    }
    for (const { sae_low, sae_high } of rowsWith("sae", "sae_low")) found.add("bounds", holds(sae_low, sae_high, 0));
    for (const { ci_low, ci_high } of rowsWith("sae_pairs", "ci_low")) found.add("pairs", holds(ci_low, ci_high, 0));
  }
  return found.shares();
}

/** A population for a study of one item, "q", with `counts[i]` people at point `i + 1`. */
export function oneItemPopulation(study, counts) {
  const participants = counts.flatMap((count, point) =>
    Array.from({ length: count }, (_, index) => ({
      id: `${point}-${index}`,
      condition: study.conditions[0].id,
      status: "complete",
      exclusions: [],
      answers: new Map([["q", point + 1]]),
    })),
  );
  return { study, origin: "simulated", participants };
}
