import { type OutcomeMeasure, outcomesOf } from "../../study/outcomes.js";
import { coefficient, interval, N, number, SETUP, share, text, unprinted, yesNo } from "../columns.js";
import { type RowIn, rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { type AddNote, block, tabulate } from "../tabulate.js";
import { type Pairs, pairCorrelations, pairMeans, pairsOf } from "./pairs.js";

function rowOf(pairs: Pairs[], outcome: OutcomeMeasure, note: AddNote) {
  if (pairs.length === 0) return [];
  const means = pairMeans(pairs, outcome, true);
  const weighted = pairs.some(({ people, twins }) => people.weights ?? twins.weights);
  const plain = weighted ? pairMeans(pairs, outcome, false) : null;
  if (means.accuracy === null || pairs.some(({ units }) => units.length < 2))
    note("Accuracy needs an answer with bounds, and leaves out a person who is the only one in their condition.");
  if (outcome.option !== null)
    note("For a choice, both accuracies are of the whole item, whichever option the row names.");
  if (weighted)
    note("The accuracies, lead and mean gap use survey weights. The correlations, SD ratio and gain are unweighted.");
  return {
    ...{ outcome: outcome.id, ...pairCorrelations(pairs), ...means, primary: outcome.primary, weighted },
    unweighted_accuracy: plain?.accuracy ?? null,
    unweighted_baseline_accuracy: plain?.baseline_accuracy ?? null,
    unweighted_mean_gap: plain?.mean_gap ?? null,
  };
}

export function twinTables(samples: Samples) {
  const models = samples.models.filter(({ kind }) => kind === "twins");
  const outcomes = outcomesOf(samples.study);
  if (models.length === 0 || outcomes.length === 0) return [];
  return [
    tabulate(
      {
        id: "twins",
        title: "How well twins predict their people",
        columns: [
          text("outcome", "Outcome"),
          ...SETUP,
          N,
          coefficient("r", "r"),
          ...interval(95, coefficient),
          share("accuracy", "Accuracy"),
          share("baseline_accuracy", "Baseline"),
          share("lead", "Lead"),
          share("lead_ci_low", "Lead lower"),
          share("lead_ci_high", "Lead upper"),
          number("sd_ratio", "SD ratio"),
          number("mean_gap", "Mean gap"),
          number("gain_ceiling", "Gain at most"),
          yesNo("primary", "Primary"),
          coefficient("r_within", "r within conditions"),
          yesNo("weighted", "Weighted"),
          unprinted(share("unweighted_accuracy", "Unweighted accuracy")),
          unprinted(share("unweighted_baseline_accuracy", "Unweighted baseline")),
          unprinted(number("unweighted_mean_gap", "Unweighted mean gap")),
        ],
        notes: [
          "Accuracy = 1 − the mean distance between person and twin over the range, or for a choice the share of matches; the lead is over a baseline that guesses the condition's typical answer.",
          "SD ratio and mean gap set the twins against the people. Gain at most = the factor by which further personas could enlarge the sample.",
        ],
        expected: true,
        empty: "No twin has answered what its person answered.",
      },
      (note) =>
        models.map((model) => {
          const pairs = pairsOf(samples, model);
          return block(
            model.compared,
            outcomes.flatMap((outcome) => rowOf(pairs(outcome), outcome, note)),
          );
        }),
    ),
  ];
}

export const twinRows = rowsFrom<typeof twinTables>();
export type TwinRow = RowIn<typeof twinTables, "twins">;
