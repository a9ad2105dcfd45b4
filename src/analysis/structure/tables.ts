import { alphaOfItems } from "../../stats/reliability.js";
import { coefficient, integer, interval, KIND, N, SCORE, SETUP, share, text, yesNo } from "../columns.js";
import { rowsFrom } from "../results.js";
import type { Sample, Samples } from "../samples.js";
import { block, NO_MODELS, NO_PEOPLE, tabulate } from "../tabulate.js";
import { completeAnswers, LEAST_RESPONDENTS, likeness, peopleStructure, structureOf } from "./components.js";
import { responseStyle } from "./response-style.js";

/** The time to find principal components grows with the cube of the number of items. */
const MOST_ITEMS = 300;

function reliabilities(samples: Samples, sample: Sample) {
  return samples.study.scores
    .filter(({ items }) => items.length > 1)
    .map((score) => {
      const columns = completeAnswers(samples, sample, score.items);
      const { n, alpha, ciLow, ciHigh } = alphaOfItems(columns);
      const varies = columns.some((column) => column.some((value) => value !== column[0]));
      return { score: score.id, n, alpha, ci_low: ciLow, ci_high: ciHigh, varies };
    });
}

export function structureTables(samples: Samples) {
  const { study, people, conditions, dataset } = samples;
  if (study.scores.every(({ items }) => items.length < 2)) return [];
  const items = [...new Set(study.scores.flatMap((score) => score.items))];
  const models = samples.models.filter(
    (model) =>
      conditions.reduce((n, condition) => n + model.subset({ condition }).units.length, 0) >= LEAST_RESPONDENTS,
  );
  const tooFew = samples.models.length === 0 ? NO_MODELS : `No setup has ${LEAST_RESPONDENTS} respondents with scores.`;
  const pooled = "Over all conditions, unweighted, after reverse scoring. A persona's repeats are averaged first.";

  return [
    tabulate(
      {
        id: "model_reliability",
        title: "Internal consistency of the models' scores",
        columns: [
          ...[SCORE, ...SETUP, N, coefficient("alpha", "Cronbach's alpha"), ...interval(95, coefficient)],
          coefficient("people_alpha", "People's alpha"),
          yesNo("varies", "Answers vary"),
        ],
        notes: [pooled, "From those who answered every item of the score. CI = Feldt interval."],
        empty: tooFew,
      },
      () => {
        const ofPeople = models.length > 0 ? reliabilities(samples, people) : [];
        return models.map((model) =>
          block(
            model.compared,
            reliabilities(samples, model)
              .map((row, index) => ({ ...row, people_alpha: ofPeople[index]?.alpha ?? null }))
              .filter(({ n }) => n >= LEAST_RESPONDENTS),
          ),
        );
      },
    ),
    tabulate(
      {
        id: "structure",
        title: "How the items go together in models and in people",
        columns: [
          ...[...SETUP, N, integer("component", "Component"), text("score", "Mostly")],
          coefficient("congruence", "Congruence"),
          coefficient("baseline_congruence", "Baseline"),
          coefficient("correlation_difference", "Difference in r"),
          coefficient("baseline_difference", "Baseline difference"),
          integer("constant_items", "Constant items"),
        ],
        notes: [
          pooled,
          "From those who answered every scored item. Congruence is Tucker's, between the people's principal components (varimax) and the model's (rotated onto them); above .95 they are usually called the same. Difference in r = the mean absolute difference of the correlations between items. Baseline = one half of the people against the other.",
        ],
        empty:
          people.all.length === 0 ? NO_PEOPLE : models.length === 0 ? tooFew : "The structures cannot be compared.",
      },
      (note) => {
        if (models.length === 0 || people.all.length === 0) return [];
        if (items.length > MOST_ITEMS) note(`The scores have ${items.length} items, and the limit is ${MOST_ITEMS}.`);
        const own = items.length > MOST_ITEMS ? null : peopleStructure(samples, items);
        if (own && !own.target)
          note(`Components need ${LEAST_RESPONDENTS} people who answered every scored item, and items that all vary.`);
        if (!own?.whole.correlations) return [];
        return models.map((model) => {
          const structure = structureOf(completeAnswers(samples, model, items), study.scores.length);
          const { difference, congruence } = likeness(own.whole, own.target, structure);
          const isEnough = structure.n >= LEAST_RESPONDENTS;
          if (!isEnough) note(`A setup needs ${LEAST_RESPONDENTS} respondents who answered every scored item.`);
          else if (difference === null) note("An item that never varies has no correlations.");
          const rows = (own.target ? own.names : [null]).map((score, index) => ({
            ...{ n: structure.n, component: own.target && index + 1, score: score ?? null },
            congruence: congruence?.[index] ?? null,
            baseline_congruence: own.baseline.congruence?.[index] ?? null,
            correlation_difference: difference,
            baseline_difference: own.baseline.difference,
            constant_items: structure.constantItems,
          }));
          return block(model.compared, isEnough ? rows : []);
        });
      },
    ),
    tabulate(
      {
        id: "response_style",
        title: "Response style",
        columns: [
          ...[KIND, ...SETUP],
          share("extreme", "Extreme"),
          share("midpoint", "Midpoint"),
          coefficient("acquiescence", "Acquiescence"),
        ],
        notes: [
          "Unweighted shares of the scored ratings at either end of the scale, and at its midpoint if it has one. Acquiescence = the mean answer as given, from −1 to 1, with a score's reversed items counting as much as its others; only scores with both kinds have it.",
        ],
        empty: tooFew,
      },
      () =>
        [
          ...(models.length > 0 ? [{ sample: people as Sample, shared: { origin: dataset.origin } }] : []),
          ...models.map((model) => ({ sample: model, shared: model.alone })),
        ].map(({ sample, shared }) => {
          const style = { kind: sample.kind === "people" ? "people" : "model", ...responseStyle(sample, study.scores) };
          return block(shared, style.extreme === null ? [] : [style]);
        }),
    ),
  ];
}

export const structureRows = rowsFrom<typeof structureTables>();
