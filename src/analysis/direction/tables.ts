import type { Score } from "../../instrument/score.js";
import { integer, number, SCORE, SETUP, SETUP_QUALITY, share, text, WEIGHTED } from "../columns.js";
import { cellMeans, medianOf, observeScore } from "../compare/cell-means.js";
import { CONDITION_PAIR, conditionPairs } from "../condition-tests/tables.js";
import { scoreMeasure } from "../frame/measures.js";
import { weightNotes } from "../prose/weights.js";
import { rowsFrom } from "../results.js";
import type { ScoreCell } from "../samples.js";
import { comparable, isSampledIn, type ModelSample, minus, type Samples, TIE } from "../samples.js";
import { tabulate } from "../tabulate.js";

const ALPHA = 0.05;

function verdictOf(difference: number | null, z: number) {
  if (difference === null) return null;
  if (Math.abs(difference) < TIE) return "tied";
  return difference * z > 0 ? "agree" : "opposite";
}

/**
 * The pairs of conditions in which people's scores differ significantly. The test ignores survey weights, so a pair is
 * left out if the weights turn its order: a model that copied the people would be called opposite.
 */
export function separatedPairs(samples: Samples) {
  const { study, people } = samples;
  function survivesWeights(score: Score, a: string, b: string, z: number) {
    const between = (centre: (cell: ScoreCell) => number | null) =>
      verdictOf(minus(centre({ score, condition: a }), centre({ score, condition: b })), z);
    const byMedians = between((cell) => medianOf(people, cell));
    const meanIn = ({ condition }: ScoreCell) =>
      cellMeans(people, [{ measure: scoreMeasure(score), condition }])?.[0]?.value ?? null;
    return (byMedians === "tied" ? between(meanIn) : byMedians) === "agree";
  }
  return study.scores.flatMap((score) =>
    conditionPairs(samples, score).flatMap(({ a, b, z, holm }) => {
      if (z === null || holm === null || holm >= ALPHA) return [];
      return !people.weights || survivesWeights(score, a, b, z) ? [{ score, a, b, z }] : [];
    }),
  );
}

export function ordersOf(model: ModelSample, pairs: ReturnType<typeof separatedPairs>) {
  return pairs.map(({ score, a, b, z }) => {
    const [first, second] = [
      { score, condition: a },
      { score, condition: b },
    ];
    const difference = minus(medianOf(model, first), medianOf(model, second));
    const isOneDraw = [first, second].some(
      (cell) => isSampledIn(model, scoreMeasure(score), cell.condition) && observeScore(model, cell).values.length < 2,
    );
    const verdict = isOneDraw ? null : verdictOf(difference, z);
    return { score: score.id, a, b, human_z: z, model_difference: difference, verdict };
  });
}

export function directionTables(samples: Samples) {
  if (samples.conditions.length < 2) return [];
  const { models, empty } = comparable(samples);
  const contrasts = separatedPairs(samples);
  const judged = (contrasts.length === 0 ? [] : models).map((model) => ({ model, rows: ordersOf(model, contrasts) }));
  const common = {
    notes: [
      `Participants separated ${contrasts.length} of the pairs of conditions (Dunn's test, Holm-adjusted p < .05). A model agrees if its medians order the pair alike; a tie is not agreement. Pairs for which it lacks a score, or has one sampled answer, are not counted.`,
      ...(samples.people.weights
        ? [
            "Dunn's test is unweighted. A pair is left out if the people's weighted medians, or where those tie their weighted means, do not order it alike.",
          ]
        : []),
      ...weightNotes("Medians", models),
    ],
    empty: models.length === 0 ? empty : "No pair of conditions differs significantly among the participants.",
  };
  const verdicts = [integer("agree", "Same order"), integer("tied", "Tied"), integer("opposite", "Opposite order")];
  return [
    tabulate(
      {
        id: "direction",
        title: "Agreement of models with people on the order of conditions",
        columns: [
          ...SETUP,
          integer("contrasts", "Pairs"),
          ...verdicts,
          share("agreement", "Agreement"),
          ...SETUP_QUALITY,
          WEIGHTED,
        ],
        ...common,
      },
      () =>
        judged.map(({ model, rows }) => {
          const count = (wanted: string | null) => rows.filter(({ verdict }) => verdict === wanted).length;
          const total = rows.length - count(null);
          const counts = Object.fromEntries(verdicts.map(({ id }) => [id, count(id)]));
          return {
            ...model.compared,
            weighted: model.weights !== null,
            contrasts: total,
            ...counts,
            agreement: total === 0 ? null : count("agree") / total,
          };
        }),
    ),
    tabulate(
      {
        id: "direction_by_contrast",
        title: "Order of each pair of conditions that people separated",
        detail: true,
        columns: [
          ...SETUP,
          SCORE,
          ...CONDITION_PAIR,
          number("human_z", "z (people)"),
          number("model_difference", "A minus B (model)"),
          text("verdict", "Verdict"),
        ],
        ...common,
      },
      () => judged.map(({ model, rows }) => [model.compared, rows]),
    ),
  ];
}

export const directionRows = rowsFrom<typeof directionTables>();
