import type { Score } from "../../instrument/score.js";
import { dunn, kruskalWallis } from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { coefficient, DF, N, number, P, P_HOLM, pValue, SCORE, text } from "../columns.js";
import { unweightedNote } from "../prose/unweighted.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { type AddNote, NO_PEOPLE, tabulate } from "../tabulate.js";

export const CONDITION_PAIR = [text("a", "Condition A"), text("b", "Condition B")];

function groupsOf({ people, conditions }: Samples, score: Score) {
  return conditions.map((condition) => people.scores(score, condition));
}

/** Dunn's pairwise tests between conditions, on the participants' scores. */
export function conditionPairs(samples: Samples, score: Score) {
  const { conditions } = samples;
  return dunn({ groups: groupsOf(samples, score) }).pairs.map((pair) => ({
    ...pair,
    a: at(conditions, pair.i),
    b: at(conditions, pair.j),
  }));
}

export function conditionTestTables(samples: Samples) {
  const {
    study,
    people,
    conditions,
    dataset: { origin },
  } = samples;
  const empty = conditions.length < 2 ? "The study has one condition, so there are none to compare." : NO_PEOPLE;
  const scores = conditions.length < 2 || people.all.length === 0 ? [] : study.scores;
  const untested = (note: AddNote, score: Score, compared: boolean) =>
    note(
      `No test of ${score.label}: ${compared ? "every participant has the same score" : "fewer than two conditions have data"}.`,
    );
  return [
    tabulate(
      {
        id: "kruskal_wallis",
        title: "Kruskal-Wallis tests of participants' scores across conditions",
        columns: [SCORE, N, number("h", "H"), DF, P, coefficient("epsilon_squared", "Epsilon squared")],
        notes: [
          "H is corrected for ties. Epsilon squared = H / (n - 1). The p values are not adjusted across scores.",
          ...unweightedNote(people),
        ],
        empty,
      },
      (note) =>
        scores.map((score) => {
          const { n, H, df, p, epsilonSquared } = kruskalWallis({ groups: groupsOf(samples, score) });
          if (H === null) untested(note, score, df !== null);
          return { score: score.id, n, h: H, df, p, epsilon_squared: epsilonSquared, origin };
        }),
    ),
    tabulate(
      {
        id: "dunn",
        title: "Dunn's pairwise comparisons of conditions",
        columns: [SCORE, ...CONDITION_PAIR, number("z", "z"), P, P_HOLM, pValue("p_bonferroni", "p (Bonferroni)")],
        notes: [
          "Two-sided tests, corrected for ties and adjusted within each score. A positive z means that A ranks higher.",
          ...unweightedNote(people),
        ],
        empty: scores.length === 0 ? empty : "No pair of conditions can be compared.",
      },
      (note) =>
        scores.flatMap((score) => {
          const pairs = conditionPairs(samples, score);
          if (pairs.every(({ z }) => z === null)) untested(note, score, pairs.length > 0);
          return pairs.map(({ a, b, z, p, holm, bonferroni }) => ({
            score: score.id,
            a,
            b,
            z,
            p,
            p_holm: holm,
            p_bonferroni: bonferroni,
            origin,
          }));
        }),
    ),
  ];
}

export const conditionTestRows = rowsFrom<typeof conditionTestTables>();
