import { multilabelPRF } from "../../stats/index.js";
import { coefficient, integer, text } from "../columns.js";
import { tabulate } from "../tabulate.js";
import {
  byOrigin,
  CODEBOOK,
  type Coded,
  codedByBoth,
  MODEL_LABELLED,
  ofKind,
  type Pair,
  type Writers,
} from "./context.js";

/** Precision and recall of a model's codes (`second`), with a person's (`first`) as the truth. */
function scores(labels: string[], pairs: Pair[]) {
  return multilabelPRF({
    labels,
    truth: pairs.map(({ first }) => first),
    predicted: pairs.map(({ second }) => second),
  });
}

function accuracy({ codebook }: Coded, pairs: Pair[]) {
  const labels = codebook.codes.map(({ id }) => id);
  const filled = pairs.filter(({ first, second }) => first.length > 0 && second.length > 0);
  const { micro } = scores(labels, pairs);
  const byJudge = pairs.some(({ second }) => second.length > 0);
  const byPeople = pairs.some(({ first }) => first.length > 0);
  return {
    comparisons: pairs.length,
    with_codes: filled.length,
    ...(filled.length > 0 ? scores(labels, filled).samples : {}),
    micro_precision: byJudge ? micro.precision : null,
    micro_recall: byPeople ? micro.recall : null,
    micro_f1: byJudge || byPeople ? micro.f1 : null,
  };
}

export function accuracyTable(all: Coded[], writers: Writers[]) {
  const measures = Object.entries({ precision: "Precision", recall: "Recall", f1: "F1" });
  return tabulate(
    {
      id: "judge_accuracy",
      title: "Judges' codes against people's",
      columns: [
        ...CODEBOOK,
        text("judge", "Judge"),
        text("truth", "Truth"),
        integer("comparisons", "Comparisons"),
        integer("with_codes", "With codes"),
        ...measures.map(([id, label]) => coefficient(id, label, 3)),
        ...measures.map(([id, label]) => coefficient(`micro_${id}`, `${label} (pooled)`, 3)),
      ],
      notes: [
        "Precision = the share of the judge's codes that the coders gave too; recall = the share of their codes that the judge gave.",
        "They are means over the comparisons (one text, one coder) in which both gave codes, or pooled over all.",
        MODEL_LABELLED,
      ],
      empty: "No text has been coded by both a judge and a person under one version of a codebook.",
    },
    () =>
      all.flatMap((coded) => {
        const truths = { people: ofKind(coded.coders, "person"), settled: ofKind(coded.coders, "settled") };
        return ofKind(coded.coders, "judge").flatMap((judge) =>
          Object.entries(truths).flatMap(([truth, people]) =>
            byOrigin(writers, [judge, ...people]).flatMap(([origin, respondents]) => {
              const pairs = people.flatMap((person) => [...codedByBoth(respondents, person, judge)]);
              const cells = { ...coded.cells, judge: judge.coder.name, truth, origin };
              return pairs.length > 0 ? { ...cells, ...accuracy(coded, pairs) } : [];
            }),
          ),
        );
      }),
  );
}
