import { coefficient, interval, KIND, N, SCORE, SETUP, share, unprinted, yesNo } from "../columns.js";
import { unweightedNote } from "../prose/unweighted.js";
import { consistencyOf } from "../reliability/consistency.js";
import { rowsFrom } from "../results.js";
import type { ModelSample, Samples } from "../samples.js";
import { block, NO_MODELS, tabulate } from "../tabulate.js";
import { LEAST_RESPONDENTS, POOLED, structuresOf } from "./components.js";
import { congruenceTable } from "./congruence.js";
import { LEAST_OMEGA_ITEMS, loadingsTable, namedSamples, omegaTable, scoreCorrelationTable } from "./each-sample.js";
import { responseStyle } from "./response-style.js";

function reliabilityTable(samples: Samples, models: ModelSample[], empty: string) {
  const scores = samples.study.scores.filter(({ items }) => items.length > 1);
  return tabulate(
    {
      id: "model_reliability",
      title: "Internal consistency of the models' scores",
      columns: [
        ...[SCORE, ...SETUP, N, coefficient("alpha", "Cronbach's alpha"), ...interval(95, coefficient)],
        coefficient("people_alpha", "People's alpha"),
        yesNo("varies", "Answers vary"),
      ],
      notes: [
        POOLED,
        "From those who answered every item of the score. CI = Feldt interval.",
        ...unweightedNote(samples.people, ...models),
      ],
      empty,
    },
    () =>
      models.map((model) => {
        const rows = scores.flatMap((score) => {
          const { n, alpha, ciLow, ciHigh, varies } = consistencyOf(samples, model, score);
          if (n < LEAST_RESPONDENTS) return [];
          const ofPeople = consistencyOf(samples, samples.people, score);
          return { score: score.id, n, alpha, ci_low: ciLow, ci_high: ciHigh, varies, people_alpha: ofPeople.alpha };
        });
        return block(model.compared, rows);
      }),
  );
}

function responseStyleTable(samples: Samples, models: ModelSample[], empty: string) {
  return tabulate(
    {
      id: "response_style",
      title: "Response style",
      columns: [
        ...[KIND, ...SETUP],
        share("extreme", "Extreme"),
        share("midpoint", "Midpoint"),
        coefficient("acquiescence", "Acquiescence"),
        yesNo("weighted", "Weighted"),
        unprinted(share("unweighted_extreme", "Unweighted extreme")),
        unprinted(share("unweighted_midpoint", "Unweighted midpoint")),
        unprinted(coefficient("unweighted_acquiescence", "Unweighted acquiescence")),
      ],
      notes: [
        "Shares of the scored ratings at either end of the scale, and at its midpoint if it has one. Acquiescence = the mean answer as given, from −1 to 1, with a score's reversed items counting as much as its others; only scores with both kinds have it.",
      ],
      empty,
    },
    () =>
      (models.length > 0 ? namedSamples(samples, models) : []).map(({ sample, names }) => {
        const style = responseStyle(samples, sample);
        const plain = sample.unweighted && responseStyle(samples, sample.unweighted);
        const row = {
          ...{ ...style, weighted: plain !== null },
          unweighted_extreme: plain?.extreme ?? null,
          unweighted_midpoint: plain?.midpoint ?? null,
          unweighted_acquiescence: plain?.acquiescence ?? null,
        };
        return block(names, style.extreme === null ? [] : [row]);
      }),
  );
}

export function structureTables(samples: Samples) {
  const { study, conditions } = samples;
  const hasItems = (least: number) => study.scores.some(({ items }) => items.length >= least);
  const models = samples.models.filter(
    (model) =>
      conditions.reduce((n, condition) => n + model.subset({ condition }).units.length, 0) >= LEAST_RESPONDENTS,
  );
  const tooFew = samples.models.length === 0 ? NO_MODELS : `No setup has ${LEAST_RESPONDENTS} respondents with scores.`;
  const structures = structuresOf(samples);
  const ofItems = () => [
    reliabilityTable(samples, models, tooFew),
    congruenceTable(samples, models, structures, tooFew),
    responseStyleTable(samples, models, tooFew),
    loadingsTable(samples, models, structures),
  ];
  return [
    ...(hasItems(2) ? ofItems() : []),
    ...(hasItems(LEAST_OMEGA_ITEMS) ? [omegaTable(samples, models)] : []),
    ...(study.scores.length > 1 ? [scoreCorrelationTable(samples, models)] : []),
  ];
}

export const structureRows = rowsFrom<typeof structureTables>();
