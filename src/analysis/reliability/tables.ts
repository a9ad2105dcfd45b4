import { isReversed } from "../../instrument/variable.js";
import { centred } from "../../stats/comparison/columns.js";
import type { Cronbach } from "../../stats/index.js";
import { cronbachOfItems } from "../../stats/reliability.js";
import { severalLanguages } from "../../study/languages/variable.js";
import { coefficient, ITEM, integer, interval, MEAN, N, SCORE, SD, yesNo } from "../columns.js";
import { BY, GROUP, groupingIds, singleGroups } from "../groups.js";
import { unweightedNote } from "../prose/unweighted.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";
import { completeAnswers, consistencyOf } from "./consistency.js";

const POOLED =
  "Computed over all conditions, after reverse scoring, from participants who answered every item of the score.";

function obstacle({ n, k }: Cronbach): string {
  if (n < 2) return "fewer than two participants answered all its items";
  return k < 2 ? "it has one item" : "its total does not vary";
}

const ALPHA = [
  SCORE,
  integer("items", "Items"),
  N,
  coefficient("alpha", "Cronbach's alpha"),
  ...interval(95, coefficient),
];

function byGroup(samples: Samples) {
  const { study, people, dataset } = samples;
  return tabulate(
    {
      id: "reliability_by_group",
      title: "Internal consistency of the scores in each group",
      columns: [BY, GROUP, ...ALPHA],
      notes: [POOLED, "CI = Feldt interval.", ...unweightedNote(people)],
      empty: NO_PEOPLE,
    },
    (note) =>
      singleGroups(samples, note).flatMap(({ filter, ...group }) =>
        study.scores.flatMap(({ id, items }) => {
          const answers = completeAnswers(samples, people, items, [filter]);
          const { n, alpha, ciLow, ciHigh } = cronbachOfItems(answers.map((column) => centred(column)));
          const cells = { score: id, items: items.length, n, alpha, ci_low: ciLow, ci_high: ciHigh };
          return n > 0 ? { ...group, ...cells, origin: dataset.origin } : [];
        }),
      ),
  );
}

export function reliabilityTables(samples: Samples) {
  const { study, people } = samples;
  const { origin } = samples.dataset;
  const results = () =>
    (people.all.length === 0 ? [] : study.scores).map((score) => ({ score, ...consistencyOf(samples, people, score) }));
  return [
    tabulate(
      {
        id: "reliability",
        title: "Internal consistency of the scores",
        columns: ALPHA,
        notes: [POOLED, "CI = Feldt interval.", ...unweightedNote(people)],
        empty: NO_PEOPLE,
      },
      (note) =>
        results().map((result) => {
          const { score, n, alpha, ciLow, ciHigh } = result;
          if (alpha === null) note(`No alpha for ${score.label}: ${obstacle(result)}.`);
          return { score: score.id, items: score.items.length, n, alpha, ci_low: ciLow, ci_high: ciHigh, origin };
        }),
    ),
    tabulate(
      {
        id: "item_statistics",
        title: "Item statistics",
        columns: [
          SCORE,
          ITEM,
          yesNo("reversed", "Reversed"),
          MEAN,
          SD,
          coefficient("item_total", "Item-rest r"),
          coefficient("alpha_if_dropped", "Alpha if dropped"),
        ],
        notes: [
          POOLED,
          "Item-rest r = correlation with the sum of the score's other items.",
          ...unweightedNote(people),
        ],
        empty: NO_PEOPLE,
      },
      () =>
        results().flatMap(({ score, moments, itemTotal, alphaIfDropped }) =>
          score.items.map((item, index) => {
            return {
              score: score.id,
              item: item.id,
              reversed: isReversed(item),
              mean: moments[index]?.mean ?? null,
              sd: moments[index]?.sd ?? null,
              item_total: itemTotal[index] ?? null,
              alpha_if_dropped: alphaIfDropped[index] ?? null,
              origin,
            };
          }),
        ),
    ),
    ...(severalLanguages(study).length > 0 && groupingIds(samples).length > 0 ? [byGroup(samples)] : []),
  ];
}

export const reliabilityRows = rowsFrom<typeof reliabilityTables>();
