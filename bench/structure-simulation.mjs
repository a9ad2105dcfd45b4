// Simulated answers to an inventory of traits. The benchmark and the tests both use them.

/** A study with `traits` scores of `each` five-point items, q0, q1 and so on. */
export function inventory(traits, each) {
  const items = Array.from({ length: traits * each }, (_, index) => ({ id: `q${index}`, text: `Statement ${index}.` }));
  return {
    ...{ id: "inventory", title: "Inventory", consent: "Consent", debriefing: "Thanks", conditions: [{ id: "all" }] },
    scales: { agreement: { max: 5, ends: ["Disagree", "Agree"] } },
    sections: [{ id: "main", pages: [{ id: "only", groups: [{ items }] }] }],
    scores: Array.from({ length: traits }, (_, trait) => ({
      id: `trait_${trait}`,
      items: items.slice(trait * each, (trait + 1) * each).map(({ id }) => id),
    })),
  };
}

/** The trait that each item measures, in a population like the people's and in others. Null is none. */
export const STRUCTURES = {
  alike: (item, each) => Math.floor(item / each),
  "two traits merged": (item, each) => Math.max(1, Math.floor(item / each)),
  "items regrouped": (item, each) => item % each,
  "one general trait": () => 0,
  "unrelated items": () => null,
};

/** Skewed ratings, with loadings from .45 to .75 on traits that correlate by .2. */
export function simulateAnswers({ traits, each, structure = "alike", size, random }) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: size }, () => {
    const shared = Math.sqrt(0.2) * normal();
    const levels = Array.from({ length: Math.max(traits, each) }, () => shared + Math.sqrt(0.8) * normal());
    const answers = new Map();
    for (let item = 0; item < traits * each; item++) {
      const [trait, loading] = [STRUCTURES[structure](item, each), 0.45 + 0.1 * (item % 4)];
      const value = loading * (trait === null ? normal() : levels[trait]) + Math.sqrt(1 - loading ** 2) * normal();
      answers.set(`q${item}`, Math.max(1, Math.min(5, Math.round(3.6 + 1.2 * value))));
    }
    return answers;
  });
}

/** A dataset of people, and of an imported model for each entry of `models`. */
export function datasetOf(study, people, models) {
  const condition = "all";
  const calls = { rated: 1, refused: 0, blocked: 0, cut_off: 0, unreadable: 0, failed: 0, pending: 0 };
  return {
    study,
    origin: "simulated",
    participants: people.map((answers, row) => ({
      ...{ id: `p${row}`, condition, status: "complete", exclusions: [], demographics: {}, answers },
    })),
    setups: Object.entries(models).map(([model, rows]) => ({
      ...{ id: model, model, role: "none", variant: "baseline", images: false, asking: "unknown" },
      ...{ kind: "imported", imported: true, origin: "simulated", temperature: Number.NaN, calls },
      ...{ caveats: [], hosts: [], reportedModels: [], traits: {}, settings: {} },
      respondents: rows.map((answers, row) => ({ id: `m${row}`, condition, repeat: row + 1, answers })),
    })),
  };
}
