import { questionnaire } from "../../instrument/questionnaire.js";
import type { Value, Variable } from "../../instrument/variable.js";
import { categoriesOf } from "../../instrument/variable.js";
import { sum } from "../../stats/descriptives.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import type { Instrument } from "../../study/study.js";
import { CONDITION, ITEM, N, SETUP, share, text, unweightedEstimate, yesNo } from "../columns.js";
import type { Subset } from "../frame/frame.js";
import { rowsFrom } from "../results.js";
import type { Sample, Samples } from "../samples.js";
import type { RowOf } from "../table.js";
import { NO_MODELS, NO_PEOPLE, tabulate } from "../tabulate.js";

interface Option {
  value: Value;
  label: string;
}

export interface ClosedItem {
  condition: string;
  item: Variable;
  options: Option[];
}

/** Each Likert and choice item in each condition, with that condition's labels. */
export function closedItems(study: Instrument): ClosedItem[] {
  return study.conditions.flatMap(({ id: condition }) =>
    [...questionnaire(study, condition).variables.values()]
      .map((item) => ({ condition, item, options: categoriesOf(item) }))
      .filter(({ item, options }) => options.length > 0 && !item.constant && !conjointColumns(study).has(item.id)),
  );
}

function tally(given: Float64Array, weights: Float64Array | null, options: number) {
  const counts = new Int32Array(options);
  const totals = new Float64Array(options);
  let squares = 0;
  let weighted = false;
  for (let row = 0; row < given.length; row++) {
    if (Number.isNaN(given[row])) continue;
    const place = (given[row] as number) | 0;
    const weight = weights ? (weights[row] as number) : 1;
    counts[place] = (counts[place] as number) + 1;
    totals[place] = (totals[place] as number) + weight;
    squares += weight * weight;
    weighted ||= weight !== 1;
  }
  return { counts, totals, squares, weighted };
}

/** How many gave each answer (`counts`), the sums of their weights (`totals`), and Kish's effective number of answers. */
export function countAnswers({ answers, rowWeights }: Subset, { item, options }: ClosedItem) {
  const places = new Map<unknown, number>(options.map(({ value }, place) => [value, place]));
  const given = answers(item.id, (value) => places.get(value) ?? null);
  const { squares, weighted, ...tallied } = tally(given, rowWeights, options.length);
  const [counts, totals] = [[...tallied.counts], [...tallied.totals]];
  return { counts, totals, effectiveN: squares && sum(totals) ** 2 / squares, weighted };
}

const COUNTS = [
  CONDITION,
  ITEM,
  text("value", "Answer"),
  text("label", "Label"),
  N,
  share("share", "Share"),
  yesNo("weighted", "Weighted"),
  unweightedEstimate(share),
];
const AS_GIVEN = "Answers are as given, without reverse scoring. Shares are of those who answered the item.";

export function itemDistributionTables({ study, dataset, people, models }: Samples) {
  const items = closedItems(study);
  if (items.length === 0) return [];

  function rowsOf(sample: Sample, least: number) {
    const rows: RowOf<(typeof COUNTS)[number]>[] = [];
    for (const closed of items) {
      const { counts, totals } = countAnswers(sample.subset(closed), closed);
      const [answered, total] = [sum(counts), sum(totals)];
      closed.options.forEach(({ value, label }, index) => {
        const n = counts[index] ?? 0;
        if (total === 0 || n < least) return;
        const { condition, item } = closed;
        const [share, weighted] = [(totals[index] ?? 0) / total, sample.weights !== null];
        const unweighted_estimate = weighted ? n / answered : null;
        rows.push({ condition, item: item.id, value: String(value), label, n, share, weighted, unweighted_estimate });
      });
    }
    return rows;
  }

  return [
    tabulate(
      {
        id: "item_distributions",
        title: "Participants' answers to each item",
        detail: true,
        columns: COUNTS,
        notes: [AS_GIVEN],
        empty: NO_PEOPLE,
      },
      () => [[{ origin: dataset.origin }, rowsOf(people, 0)]],
    ),
    tabulate(
      {
        id: "model_item_distributions",
        title: "Models' answers to each item",
        detail: true,
        columns: [...SETUP, ...COUNTS],
        notes: [AS_GIVEN, "n counts answers. An answer that a setup never gave has no row."],
        empty: NO_MODELS,
      },
      () => models.map((model) => [model.alone, rowsOf(model, 1)]),
    ),
  ];
}

export const itemRows = rowsFrom<typeof itemDistributionTables>();
