import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { amount, capitalised, withInterval } from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { MeanComparison } from "./cells.js";
import { meansByOutcome } from "./cells.js";
import type { MeanRow } from "./tables.js";

const MOST_MODELS = 3;

/** Each sample's n, mean and SD in an experiment; its mean and interval in a survey. */
export function meansDisplay(results: Results): Display[] {
  const outcomes = meansByOutcome(results);
  const all = outcomes.flat();
  const isByCell = outcomes.some(({ length }) => length > 1);
  const { featured, others } = featuredSetups(
    all.flatMap(({ models }) => models),
    results,
    MOST_MODELS,
  );
  const hasPeople = all.some(({ people }) => people);
  const hasSizes = isByCell && hasPeople;
  const printedCell = ({ printed }: MeanComparison, row: MeanRow | undefined) => {
    if (!row || !isByCell) return withInterval(printed, row);
    return `${amount(printed, row.estimate)}${printed.isShare || row.sd === null ? "" : ` (${decimal(row.sd)})`}`;
  };
  const rowOf = (one: MeanComparison) => [
    isByCell ? one.label || "All" : outcomeTitle(one.printed),
    ...(hasSizes ? [count(one.people?.n ?? 0)] : []),
    ...(hasPeople ? [printedCell(one, one.people)] : []),
    ...featured.map(({ key }) =>
      printedCell(
        one,
        one.models.find((row) => setupKey(row) === key),
      ),
    ),
  ];
  const groups = isByCell ? outcomes : [all];
  const { rows, rest } = grouped(
    groups.map((cells) => ({ heading: cells[0] ? outcomeTitle(cells[0].printed) : "", rows: cells.map(rowOf) })),
    "means",
  );
  const [only, second] = outcomes;
  if (!only) return [];
  const isWeighted = all.some(({ people, models }) => (people ?? models[0])?.weighted);
  const [hasMeans, hasShares] = [false, true].map((isShare) => all.some(({ printed }) => printed.isShare === isShare));
  const means = isByCell ? "means, with SDs in brackets" : "means";
  const kinds =
    hasMeans && hasShares ? `percentages for choices, and otherwise ${means}` : hasShares ? "percentages" : means;
  return [
    {
      id: "means",
      title: !isByCell
        ? hasShares
          ? "Answers to each question"
          : "Mean answers"
        : second
          ? "Answers in each condition"
          : `${capitalised(only[0].printed.phrase)} in each condition`,
      head: [
        isByCell ? "Condition" : "Outcome",
        ...(hasSizes ? ["n (people)"] : []),
        ...(hasPeople ? ["People"] : []),
        ...featured.map(({ name }) => name),
      ],
      ...{ rows, words: [0] },
      note: paragraph(
        `${capitalised(`${isWeighted ? "weighted " : ""}${kinds}`)}${isByCell ? "" : ", with 95% CIs"}${results.dataset.study.definition.analysis.effects?.covariates ? ", not adjusted for the covariates" : ""}.`,
        others > 0 && "The supplement has the other setups.",
        rest,
      ),
    },
  ];
}
