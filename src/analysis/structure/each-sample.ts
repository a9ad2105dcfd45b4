// The tables that describe each sample by itself, and so also suit a study of people alone.
import { centred, correlationOf } from "../../stats/comparison/columns.js";
import { fisherInterval, procrustes } from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { omega } from "../../stats/reliability.js";
import { coefficient, ITEM, integer, interval, KIND, N, REASON, SCORE, SETUP, text } from "../columns.js";
import { completeRows, scoreMeasure } from "../frame/measures.js";
import { unweightedNote } from "../prose/unweighted.js";
import { type Consistency, consistencyOf, MOST_ITEMS, pooledColumn } from "../reliability/consistency.js";
import type { ModelSample, Sample, Samples } from "../samples.js";
import { block, tabulate } from "../tabulate.js";
import {
  componentNames,
  independentCount,
  LEAST_RESPONDENTS,
  POOLED,
  rotated,
  type Structures,
  scoredItems,
} from "./components.js";

/** One factor needs three items to be identified. */
export const LEAST_OMEGA_ITEMS = 3;
/** The number of pairs grows with the square of the number of scores. */
const MOST_SCORES = 60;
/** A longer table is for data files, and is not printed. */
const MOST_PRINTED_ROWS = 150;
const TOO_FEW = `No sample has ${LEAST_RESPONDENTS} respondents with scores.`;

/** The people, if there are any, and then the models, each with the values that name it in a table. */
export function namedSamples({ people, dataset: { origin } }: Samples, models: ModelSample[]) {
  return [
    ...(people.all.length > 0 ? [{ sample: people as Sample, names: { kind: "people", origin } }] : []),
    ...models.map((model) => ({ sample: model as Sample, names: { kind: "model", ...model.alone } })),
  ];
}

const printedIfShort = <T extends { rows: unknown[] }>(table: T): T =>
  table.rows.length > MOST_PRINTED_ROWS ? { ...table, detail: true } : table;

function omegaCells({ k, correlations }: Consistency) {
  if (k > MOST_ITEMS) return { reason: `the score has over ${MOST_ITEMS} items` };
  if (!correlations) return { reason: "an item does not vary" };
  const value = omega(correlations);
  return value === null ? { reason: "no single factor fits the items" } : { omega: value };
}

export function omegaTable(samples: Samples, models: ModelSample[]) {
  const scores = samples.study.scores.filter(({ items }) => items.length >= LEAST_OMEGA_ITEMS);
  const table = tabulate(
    {
      id: "omega",
      title: "McDonald's omega of the scores",
      columns: [KIND, ...SETUP, SCORE, integer("items", "Items"), N, coefficient("omega", "Omega"), REASON],
      notes: [
        POOLED,
        "Omega total of the standardised items, from one common factor (minimum residuals), among those who answered every item of the score.",
        ...unweightedNote(samples.people, ...models),
      ],
      empty: TOO_FEW,
    },
    () =>
      namedSamples(samples, models).map(({ sample, names }) => {
        const rows = scores.flatMap((score) => {
          const found = consistencyOf(samples, sample, score);
          return found.n < LEAST_RESPONDENTS
            ? []
            : { score: score.id, items: found.k, n: found.n, omega: null, reason: null, ...omegaCells(found) };
        });
        return block(names, rows);
      }),
  );
  return printedIfShort(table);
}

export function loadingsTable(samples: Samples, models: ModelSample[], structures: Structures) {
  const { scores } = samples.study;
  const items = scoredItems(scores);
  const table = tabulate(
    {
      id: "loadings",
      title: "Loadings of the items on principal components",
      columns: [
        ...[KIND, ...SETUP, N, text("rotation", "Rotation"), integer("component", "Component")],
        ...[text("score", "Mostly"), ITEM, coefficient("loading", "Loading")],
      ],
      notes: [
        POOLED,
        "As many components as scores, from those who answered every scored item. A model's are rotated onto the people's (procrustes) where people have any, and otherwise by varimax.",
        ...unweightedNote(samples.people, ...models),
      ],
      empty: "No sample has components.",
    },
    (note) => {
      if (items.length > MOST_ITEMS) {
        note(`The scores have ${items.length} items, and the limit is ${MOST_ITEMS}.`);
        return [];
      }
      const { structure, target } = structures.people();
      return namedSamples(samples, models).flatMap(({ sample, names }) => {
        const model = models.find((one) => one === sample);
        const { n, components } = model ? structures.ofModel(model) : structure;
        if (!components) {
          note(
            `Components need ${LEAST_RESPONDENTS} respondents who answered every scored item, and items that all vary.`,
          );
          return [];
        }
        const onto = model && target;
        const turned = onto ? procrustes({ target: onto, components }) : (target ?? rotated(components));
        const mostly = componentNames(scores, target ?? turned);
        const rows = turned.flatMap((loadings, index) =>
          items.map(({ id }, place) => ({
            component: index + 1,
            score: at(mostly, index),
            item: id,
            loading: at(loadings, place),
          })),
        );
        return [block({ ...names, ...(onto && model.compared), n, rotation: onto ? "procrustes" : "varimax" }, rows)];
      });
    },
  );
  return printedIfShort(table);
}

function correlationRows(samples: Samples, sample: Sample) {
  const scores = samples.study.scores.slice(0, MOST_SCORES).map((score) => {
    const column = pooledColumn(samples, sample, scoreMeasure(score));
    return { id: score.id, column, whole: column.some(Number.isNaN) ? null : centred(column) };
  });
  const respondents = independentCount(sample, sample.all.length);
  return scores.flatMap((a, place) =>
    scores.slice(place + 1).flatMap((b) => {
      const pair =
        a.whole && b.whole ? [a.whole, b.whole] : completeRows([a.column, b.column]).map((one) => centred(one));
      const n = at(pair, 0).deviations.length;
      if (n < LEAST_RESPONDENTS) return [];
      const r = correlationOf([[at(pair, 0), at(pair, 1)]]);
      const { ciLow, ciHigh } = fisherInterval({
        r: r !== null && Math.abs(r) < 1 ? r : null,
        n: Math.min(n, respondents),
      });
      return {
        a: a.id,
        b: b.id,
        n,
        r,
        ci_low: ciLow,
        ci_high: ciHigh,
        reason: r === null ? "a score does not vary" : null,
      };
    }),
  );
}

export function scoreCorrelationTable(samples: Samples, models: ModelSample[]) {
  const table = tabulate(
    {
      id: "score_correlations",
      title: "Correlations between the scores",
      columns: [
        KIND,
        ...SETUP,
        text("a", "Score A"),
        text("b", "Score B"),
        N,
        coefficient("r", "r"),
        ...interval(95, coefficient),
        REASON,
      ],
      notes: [
        POOLED,
        "Pearson's r among those who have both scores, with Fisher's interval, in which a persona counts once. A condition that moves both scores is part of it.",
        ...(samples.study.scores.length > MOST_SCORES ? [`Only the first ${MOST_SCORES} scores are given.`] : []),
        ...unweightedNote(samples.people, ...models),
      ],
      empty: TOO_FEW,
    },
    () => namedSamples(samples, models).map(({ sample, names }) => block(names, correlationRows(samples, sample))),
  );
  return printedIfShort(table);
}
