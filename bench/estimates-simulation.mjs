// Simulated studies with covariates, weights, conjoints and corrected estimates, in which every true value is known.
import { analysed, setupOf, tally } from "./effects-simulation.mjs";

const PEOPLE = 100;
const CONDITIONS = ["a", "b"];

const BASE = { id: "simulated", title: "A simulated study", consent: "Consent", debriefing: "Thanks" };
const numberItem = (id) => ({ id, type: "number", text: `${id}?` });
const PICK = { id: "pick", type: "choice", text: "Which?", options: ["no", "yes"].map((id) => ({ id, label: id })) };
const experiment = (analysis) => ({
  ...{ ...BASE, conditions: CONDITIONS.map((id) => ({ id })), analysis: { primary: ["y", "pick"], ...analysis } },
  sections: [{ id: "main", pages: [{ id: "page", groups: [{ items: [numberItem("x"), numberItem("y"), PICK] }] }] }],
});

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const holds = (low, truth, high) => low !== null && low <= truth && truth <= high;

/** `draw` gives a respondent's `y`, their chance of picking "yes", and anything else about them. */
function sampleOf(size, prefix, random, draw) {
  return Array.from({ length: size }, (_, row) => {
    const treated = row % 2;
    const { x = 0, y, chance, ...rest } = draw(treated, row);
    const answers = new Map(Object.entries({ x, y, pick: random() < chance ? "yes" : "no" }));
    return { id: `${prefix}${row}`, condition: CONDITIONS[treated], answers, ...rest };
  });
}

/** Counts the effects' and the gaps' intervals. `truthOf` gives a row's true effect, and that of the people. */
function countEffects(counts, rows, nameOf, truthOf) {
  for (const row of rows.filter(({ reason }) => reason !== "it is the reference")) {
    const truth = truthOf(row);
    counts.add(`${row.model ?? "people"}, ${nameOf(row)}`, holds(row.ci_low, truth, row.ci_high));
    const gap = truth - truthOf({ ...row, model: null });
    if (row.model) counts.add(`gap of ${row.model}, ${nameOf(row)}`, holds(row.gap_ci_low, gap, row.gap_ci_high));
  }
}

const EFFECTS = { y: 0.5, "pick:yes": 0.2 };
const halvedForModels = ({ outcome, model }) => EFFECTS[outcome] * (model ? 0.5 : 1);

/** People, independent personas and twins, whose effects are half the people's. `trait` is shared with a twin. */
function simulateExperiment(product, counts, respondent) {
  const { random } = product;
  const traits = Array.from({ length: PEOPLE }, random);
  const people = sampleOf(PEOPLE, "p", random, (treated, row) => respondent(traits[row], treated));
  const twins = sampleOf(PEOPLE, "p", random, (treated, row) => respondent(traits[row], treated / 2));
  const personas = sampleOf(PEOPLE, "m", random, (treated) => respondent(random(), treated / 2));
  const rows = analysed(product, people, [setupOf("twins", "twins", twins), setupOf("personas", "personas", personas)]);
  countEffects(
    counts,
    rows.filter(({ primary }) => primary),
    ({ outcome }) => outcome,
    halvedForModels,
  );
}

const AMCES = { "size big": 0.2, "colour green": -0.1, "colour blue": 0 };

/** Scenarios by name. Each has a study file, and simulates one study into `counts`. */
export const SCENARIOS = {
  // The covariate is skewed, its slope differs by condition, and the errors grow with it.
  covariates: {
    study: experiment({ effects: { covariates: ["x"] } }),
    simulate: (product, counts) =>
      simulateExperiment(product, counts, (trait, dose) => {
        const x = -Math.log(1 - trait) - 1;
        const y = x + dose * (0.5 + 0.3 * x) + normal(product.random) * (0.5 + trait);
        return { x, y, chance: 0.1 + 0.5 * trait + 0.2 * dose };
      }),
  },
  // A third of the sample has the weight 5, and so is 5/7 of the population. The effect is found among them alone.
  "weights of 1 and 5": {
    study: experiment({}),
    simulate: (product, counts) =>
      simulateExperiment(product, counts, (trait, dose) => {
        const moved = trait < 1 / 3 ? (dose * 7) / 5 : 0;
        return {
          y: trait + 0.5 * moved + normal(product.random),
          chance: 0.3 + 0.2 * moved,
          weight: trait < 1 / 3 ? 5 : 1,
        };
      }),
  },
  // Respondents differ in what they care for, so that their six tasks are far from independent.
  AMCEs: {
    study: {
      ...BASE,
      sections: [
        {
          id: "tasks",
          conjoint: {
            ...{ tasks: 6, profiles: ["A", "B"], choice: { id: "pick", text: "Which?" } },
            attributes: [
              { id: "size", values: ["small", "big"] },
              { id: "colour", values: ["red", "green", "blue"] },
            ],
          },
        },
      ],
    },
    simulate(product, counts) {
      const { random, design } = product;
      const respondent = (id, strength) => {
        const [answers, draws, taste] = [new Map(), new Map(), random() < 0.5 ? 0 : 0.4 * strength];
        const worths = design.profiles.map((profile) => {
          const [size, colour] = design.attributes.map((attribute) => {
            const value = attribute.values[Math.floor(random() * attribute.values.length)].id;
            draws.set(profile.draws.get(attribute.id), value);
            return value;
          });
          return taste * (size === "big") - 0.1 * strength * (colour === "green");
        });
        for (let first = 0; first < worths.length; first += 2) {
          const chosen = random() < 0.5 + worths[first] - worths[first + 1] ? first : first + 1;
          const { variable, option } = design.profiles[chosen].answers.get("pick");
          answers.set(variable, option);
        }
        return { id, condition: product.study.conditions[0].id, answers, draws };
      };
      const draw = (prefix, strength) => Array.from({ length: PEOPLE }, (_, row) => respondent(prefix + row, strength));
      const rows = analysed(product, draw("p", 1), [setupOf("personas", "personas", draw("m", 0.5))], "amce");
      const nameOf = ({ attribute, level }) => `${attribute} ${level}`;
      countEffects(counts, rows, nameOf, (row) => AMCES[nameOf(row)] * (row.model ? 0.5 : 1));
    },
  },
  // Every model is biased. 1,000 further personas join the twins of the 100 people.
  "corrected estimates": {
    study: experiment({ corrected: { population: "Simulated" } }),
    simulate(product, counts) {
      const { random } = product;
      const traits = Array.from({ length: 11 * PEOPLE }, () => ({ y: normal(random), pick: random() }));
      const answer = (row, treated, noise, bias) => ({
        y: traits[row].y + 0.5 * treated + noise * normal(random) + bias,
        chance: Number(traits[row].pick + 0.3 * noise * normal(random) < 0.3 + 0.2 * treated + bias / 5),
      });
      const models = {
        good: (treated, row) => answer(row, treated, 0.4, 1),
        useless: () => ({ y: 2 + normal(random), chance: 0.7 }),
        constant: () => ({ y: 3, chance: 1 }),
      };
      const setups = Object.entries(models).map(([name, draw]) =>
        setupOf(
          name,
          "twins",
          sampleOf(traits.length, "p", random, (treated, row) => ({ ...draw(treated, row), isFurther: row >= PEOPLE })),
        ),
      );
      const people = sampleOf(PEOPLE, "p", random, (treated, row) => answer(row, treated, 0, 0));
      for (const row of analysed(product, people, setups, "corrected").filter(({ primary }) => primary)) {
        const base = row.outcome === "y" || row.contrast ? 0 : 0.3;
        const truth = base + (row.condition === "a" ? 0 : EFFECTS[row.outcome]);
        counts.add(`${row.model}, ${row.outcome}, ${row.condition ?? "b - a"}`, holds(row.ci_low, truth, row.ci_high));
      }
    },
  },
};

/** How often each interval of a scenario holds the truth. */
export function simulateCoverage(scenario, { studies, ...product }) {
  const counts = tally();
  for (let run = 0; run < studies; run++) scenario.simulate(product, counts);
  return counts.shares();
}

export const MATCHING_STUDY = {
  ...BASE,
  ...{ conditions: CONDITIONS.map((id) => ({ id })), scales: { seven: { max: 7, ends: ["Low", "High"] } } },
  sections: [{ id: "main", pages: [{ id: "page", groups: [{ items: [{ id: "y", text: "How much?" }, PICK] }] }] }],
};

/**
 * Among the studies in which people show an effect, how often a model with the opposite one, or with none, is
 * `matched`. Small effects in large samples are the hard case, since the whole gap then fits the usual margin.
 */
export function simulateMatching({ studies, ...product }) {
  const { random } = product;
  const counts = tally();
  const draw = (size, prefix, effect, sd) =>
    sampleOf(size, prefix, random, (treated) => ({
      y: Math.min(7, Math.max(1, Math.round(3.8 + effect * treated + sd * normal(random)))),
      chance: 0.4 + (effect * treated) / 3,
    }));
  for (let run = 0; run < studies; run++) {
    for (const [size, effect] of [
      [100, 0.4],
      [400, 0.2],
      [1600, 0.15],
    ]) {
      const models = [
        setupOf("the opposite effect", "personas", draw(size, "m", -effect, 0.6)),
        setupOf("no effect", "personas", draw(size, "m", 0, 0.6)),
        setupOf("no variation", "personas", draw(size, "m", 0, 0)),
      ];
      const rows = analysed(product, draw(size, "p", effect, 1), models);
      const shown = rows.filter(({ model, ci_low, ci_high }) => !model && (ci_low > 0 || ci_high < 0));
      for (const { model, outcome, verdict } of rows)
        if (model && shown.some((row) => row.outcome === outcome))
          counts.add(`${model}, ${outcome}, n = ${size}`, verdict === "matched");
    }
  }
  return counts.shares();
}
