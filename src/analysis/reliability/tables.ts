import { keyedValue, type Score } from "../../instrument/score.js";
import { isReversed } from "../../instrument/variable.js";
import { type Cronbach, cronbach, mean, sampleSd } from "../../stats/index.js";
import { coefficient, ITEM, integer, interval, MEAN, N, SCORE, SD, yesNo } from "../columns.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";

const POOLED =
  "Computed over all conditions, after reverse scoring, from participants who answered every item of the score.";

function obstacle({ n, k }: Cronbach): string {
  if (n < 2) return "fewer than two participants answered all its items";
  return k < 2 ? "it has one item" : "its total does not vary";
}

export function reliabilityTables({ study, people, dataset: { origin } }: Samples) {
  let computed: ({ score: Score; moments: Record<"mean" | "sd", number | null>[] } & Cronbach)[] | undefined;
  const results = () => {
    computed ??= (people.all.length === 0 ? [] : study.scores).map((score) => {
      const rows = people.all
        .map(({ answers }) => score.items.map((item) => keyedValue(item, answers)))
        .filter((row) => !row.includes(null));
      const moments = score.items.map((_, index) => {
        const values = rows.map((row) => row[index] ?? null);
        return { mean: mean(values), sd: sampleSd(values) };
      });
      return { score, moments, ...cronbach({ rows }) };
    });
    return computed;
  };
  return [
    tabulate(
      {
        id: "reliability",
        title: "Internal consistency of the scores",
        columns: [
          SCORE,
          integer("items", "Items"),
          N,
          coefficient("alpha", "Cronbach's alpha"),
          ...interval(95, coefficient),
        ],
        notes: [POOLED, "CI = Feldt interval."],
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
        notes: [POOLED, "Item-rest r = correlation with the sum of the score's other items."],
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
  ];
}

export const reliabilityRows = rowsFrom<typeof reliabilityTables>();
