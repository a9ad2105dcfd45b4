import { errorsOfOthersMedian, errorsOfOthersMode } from "../../stats/comparison/leave-one-out.js";
import { fisherInterval, mean, pearson, sampleSd, tInterval } from "../../stats/index.js";
import { at } from "../../stats/input.js";
import { type OutcomeMeasure, outcomesOf, outcomeValue } from "../../study/outcomes.js";
import { coefficient, interval, N, number, SETUP, share, text, yesNo } from "../columns.js";
import type { Respondent } from "../dataset.js";
import { type RowIn, rowsFrom } from "../results.js";
import { type ModelSample, present, type Samples } from "../samples.js";
import { type AddNote, block, tabulate } from "../tabulate.js";

interface Pair {
  person: Respondent;
  /** The twin's repeats. */
  twin: Respondent[];
}

/** For each condition, pairs each participant with their twin (a model that answers as them). */
function pairsOf({ people, conditions }: Samples, model: ModelSample): Pair[][] {
  return conditions.map((condition) => {
    const [theirs, own] = [people.subset({ condition }), model.subset({ condition })];
    const persons = new Map(theirs.rows.map((person, place) => [theirs.units[place], person]));
    return [...own.units].flatMap((unit, place) => {
      const person = persons.get(unit);
      return person ? { person, twin: own.membersOf(place) } : [];
    });
  });
}

function completePairs(pairs: Pair[], outcome: OutcomeMeasure) {
  return pairs.flatMap(({ person, twin }) => {
    const own = outcomeValue(outcome, person.answers);
    const guess = mean(twin.map(({ answers }) => outcomeValue(outcome, answers)));
    return own === null || guess === null ? [] : { person, twin, own, guess };
  });
}

/**
 * Errors from 0 to 1 in predicting each person's answer: by their twin (a model that answers as them), and by the
 * others' median or mode.
 */
function errorsOf(pairs: ReturnType<typeof completePairs>, { option, score: { id, range } }: OutcomeMeasure) {
  if (option !== null) {
    const chosen = pairs.map(({ person }) => person.answers.get(id) ?? "");
    return errorsOfOthersMode(chosen).map((baseline, i) => {
      const guesses = present(at(pairs, i).twin.map(({ answers }) => answers.get(id)));
      return { baseline, twin: guesses.filter((guess) => guess !== chosen[i]).length / guesses.length };
    });
  }
  if (!range) return [];
  const width = range.max - range.min;
  return errorsOfOthersMedian(pairs.map(({ own }) => own)).map((baseline, i) => {
    const { own, guess } = at(pairs, i);
    return { baseline: baseline / width, twin: Math.abs(own - guess) / width };
  });
}

function rowOf(byCondition: Pair[][], outcome: OutcomeMeasure, note: AddNote) {
  const complete = byCondition.map((pairs) => completePairs(pairs, outcome));
  const [x, y] = [complete.flat().map(({ own }) => own), complete.flat().map(({ guess }) => guess)];
  if (x.length === 0) return [];
  const errors = complete.flatMap((pairs) => errorsOf(pairs, outcome));
  if (errors.length < x.length)
    note("Accuracy needs an answer with bounds, and leaves out a person who is the only one in their condition.");
  if (outcome.option !== null)
    note("For a choice, both accuracies are of the whole item, whichever option the row names.");
  const { n, r } = pearson({ x, y });
  const { ciLow, ciHigh } = fisherInterval({ r, n });
  const lead = tInterval({ x: errors.map(({ baseline, twin }) => baseline - twin) });
  const [ownSd, twinSd] = [sampleSd(x), sampleSd(y)];
  return {
    ...{ outcome: outcome.id, n, r, ci_low: ciLow, ci_high: ciHigh },
    accuracy: mean(errors.map(({ twin }) => 1 - twin)),
    baseline_accuracy: mean(errors.map(({ baseline }) => 1 - baseline)),
    lead_ci_low: lead.ciLow,
    lead_ci_high: lead.ciHigh,
    sd_ratio: ownSd && twinSd !== null ? twinSd / ownSd : null,
    mean_gap: mean(y.map((guess, i) => guess - at(x, i))),
    // Predictions that never vary carry no information, so the gain is 1.
    gain_ceiling:
      r === null || ciLow === null ? (ownSd && twinSd === 0 ? 1 : null) : r ** 2 < 1 ? 1 / (1 - r ** 2) : null,
    primary: outcome.primary,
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
          share("lead_ci_low", "Lead lower"),
          share("lead_ci_high", "Lead upper"),
          number("sd_ratio", "SD ratio"),
          number("mean_gap", "Mean gap"),
          number("gain_ceiling", "Gain at most"),
          yesNo("primary", "Primary"),
        ],
        notes: [
          "Over complete pairs, pooled across conditions and unweighted. Accuracy = 1 − the mean distance between person and twin over the range; for a choice, the share of matches. Baseline = the same for the median, or mode, of the others in the person's condition. Lead = the 95% CI of accuracy minus baseline.",
          "SD ratio and mean gap set the twins against the people. Gain at most = 1 / (1 − r²), the factor by which any number of further personas could enlarge the sample under prediction-powered inference.",
        ],
        empty: "No twin has answered what its person answered.",
      },
      (note) =>
        models.map((model) => {
          const pairs = pairsOf(samples, model);
          return block(
            model.compared,
            outcomes.flatMap((outcome) => rowOf(pairs, outcome, note)),
          );
        }),
    ),
  ];
}

export const twinRows = rowsFrom<typeof twinTables>();
export type TwinRow = RowIn<typeof twinTables, "twins">;
