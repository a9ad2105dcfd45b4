import { groupBy } from "../../../base/group-by.js";
import { sumOf } from "../../../base/sum-of.js";
import { difference, estimateOf, type Statistic } from "../../../stats/estimate/estimate.js";
import { type Inference, infer } from "../../../stats/estimate/inference.js";
import {
  CONDITION,
  coefficient,
  integer,
  interval,
  KIND,
  number,
  P,
  P_HOLM,
  REASON,
  SE,
  SETUP,
  share,
  text,
  unprinted,
  unweightedEstimate,
  yesNo,
} from "../../columns.js";
import { holmAdjusted } from "../../compare/holm.js";
import { reasonFor } from "../../compare/quantity.js";
import { minus, type Samples } from "../../samples.js";
import { block, tabulate } from "../../tabulate.js";
import { CODE, CODEBOOK, type Coded, GROUP, leastReal, TEXTS, type Writers } from "../context.js";
import { type Balance, shareMeasures } from "../measures.js";
import { type Cell, type Corrections, correctionsOf } from "./cells.js";
import type { CorrectedMean } from "./mean.js";

const WRITER = [...CODEBOOK, text("judge", "Judge"), KIND, ...SETUP, CONDITION];

/** Beyond this many conditions, each is compared only with the first. */
const MOST_PAIRED_CONDITIONS = 6;

const NOTES = [
  "Corrected = the value that the coders would reach on all texts that could be drawn for them; the judge's alone is model-labelled and uncorrected.",
  "Worth = how many texts the coders alone would have to code to be as precise.",
];

function estimateColumns(value: typeof share | typeof coefficient) {
  return [
    ...[value("estimate", "Corrected"), ...interval(95, value), SE],
    ...[value("judge_estimate", "Judge alone"), value("people_estimate", "Coders alone")],
    ...[value("people_ci_low", "Coders lower"), value("people_ci_high", "Coders upper")],
    ...[TEXTS, unprinted(integer("judge_texts", "Coded by the judge")), integer("people_texts", "Read by coders")],
    ...[number("worth", "Worth, in texts", 0), integer("texts_without_chance", "Without a chance")],
    ...[yesNo("weighted", "Weighted"), unweightedEstimate<"share" | "coefficient">(value), REASON],
  ];
}

function estimateCells(corrected: Inference, people: Inference, coded: number) {
  return {
    ...{ estimate: corrected.estimate, ci_low: corrected.ciLow, ci_high: corrected.ciHigh },
    ...{ people_estimate: people.estimate, people_ci_low: people.ciLow, people_ci_high: people.ciHigh },
    ...{ se: corrected.se, reason: reasonFor(corrected) },
    worth: people.se && corrected.se ? coded * (people.se / corrected.se) ** 2 : null,
  };
}

function meanRows<Names extends object>(judges: Corrections<Cell["measure"] & { names: Names }>[][]) {
  return judges.flat().map(({ names, isWeighted, cells }) =>
    block(
      { ...names, weighted: isWeighted },
      cells.map(({ measure, condition, mean, judge, unweighted, counts }) => ({
        ...{
          ...(measure.names as Names),
          condition,
          ...counts,
          judge_estimate: judge,
          unweighted_estimate: unweighted,
        },
        ...("reason" in mean
          ? mean
          : {
              lambda: mean.lambda,
              ...estimateCells(infer(estimateOf(mean.corrected)), infer(estimateOf(mean.people)), counts.people_texts),
            }),
      })),
    ),
  );
}

/** The share of a cell's texts that may be on items or in conditions that the cell compared with it had to leave out. */
const MOST_UNMATCHED = 0.05;

function isUnmatched(cell: Cell, other: Cell): boolean {
  const unmatched = sumOf(cell.coverage, ([key, texts]) => (other.coverage.get(key) === 0 ? texts : 0));
  return unmatched > MOST_UNMATCHED * cell.counts.texts;
}

/** One row for each measure that is corrected in at least one of two cells: the first minus the second. */
function differenceRows(firsts: Cell[], seconds: Cell[]) {
  const others = new Map(seconds.map((cell) => [cell.measure, cell]));
  const rows = firsts.flatMap((first) => {
    const second = others.get(first.measure);
    if (!second || ("reason" in first.mean && "reason" in second.mean)) return [];
    const total = (count: keyof Cell["counts"]) => first.counts[count] + second.counts[count];
    const shared = {
      ...{ ...first.measure.names, judge_estimate: minus(first.judge, second.judge), p: null as number | null },
      ...{ texts: total("texts"), judge_texts: total("judge_texts"), people_texts: total("people_texts") },
      texts_without_chance: total("texts_without_chance"),
    };
    const [one, other] = [first.mean, second.mean];
    if ("reason" in one) return { ...shared, reason: `on the first side, ${one.reason}` };
    if ("reason" in other) return { ...shared, reason: `on the second side, ${other.reason}` };
    if (isUnmatched(first, second) || isUnmatched(second, first))
      return { ...shared, reason: "some items or conditions had a chance of being coded on one side only" };
    const between = (part: (mean: CorrectedMean) => Statistic) =>
      infer(difference(estimateOf(part(one)), estimateOf(part(other))));
    const corrected = between((mean) => mean.corrected);
    const isWeighted = first.unweighted !== null || second.unweighted !== null;
    return {
      ...shared,
      ...estimateCells(
        corrected,
        between((mean) => mean.people),
        shared.people_texts,
      ),
      p: corrected.p,
      unweighted_estimate: isWeighted
        ? (first.unweighted ?? one.corrected.value) - (second.unweighted ?? other.corrected.value)
        : null,
    };
  });
  const adjusted = holmAdjusted(rows.map(({ p }) => p));
  return rows.map((row, place) => ({ ...row, p_holm: adjusted[place] ?? null }));
}

/** One judge's differences: between the conditions for each writer, and then between each model and the participants. */
function differences(measure: "share" | "balance", writers: Corrections[], conditions: string[]) {
  const pairs = conditions.flatMap((condition, place) =>
    conditions
      .slice(0, conditions.length > MOST_PAIRED_CONDITIONS ? Math.min(1, place) : place)
      .map((against) => ({ condition, against })),
  );
  const grouped = writers.map((own) => ({ ...own, cells: groupBy(own.cells, ({ condition }) => condition) }));
  const [people, ...models] = grouped;
  return [
    ...grouped.flatMap(({ names, isWeighted, cells }) =>
      pairs.map((pair) =>
        block(
          { ...names, ...pair, measure, between: "conditions", weighted: isWeighted },
          differenceRows(cells.get(pair.condition) ?? [], cells.get(pair.against) ?? []),
        ),
      ),
    ),
    ...models.flatMap(({ names, isWeighted, cells }) =>
      [...cells].flatMap(([condition, own]) => {
        if (!people) return [];
        const about = {
          origin: leastReal(names.origin, people.names.origin),
          weighted: isWeighted || people.isWeighted,
        };
        const rows = differenceRows(own, people.cells.get(condition) ?? []);
        return [block({ ...names, ...about, condition, measure, between: "writers", against: "people" }, rows)];
      }),
    ),
  ];
}

/** Why some codebooks' judges are not corrected. */
function uncorrectedNotes(all: Coded[]): string[] {
  return all.flatMap(({ codebook: { id, version }, subsample }) =>
    subsample?.chances === null
      ? `The codebook ${id} (version ${version}) is uncorrected: an earlier release drew its subsample, and did not record the texts' chances. Draw again to find them, which keeps all texts and codes.`
      : [],
  );
}

/** Judges' code frequencies and balances, corrected with the people's codes, and the differences between them. */
export function correctedCodeTables(samples: Samples, all: Coded[], writers: Writers[], balance: Balance | null) {
  const shares = all.flatMap((coded) => correctionsOf(samples, coded, writers, shareMeasures(coded)));
  const balances =
    balance?.versions.flatMap((coded) => correctionsOf(samples, coded, writers, balance.measures(coded))) ?? [];
  const layout = (versions: Coded[], ...more: string[]) => ({
    detail: true,
    notes: [...more, ...NOTES, ...uncorrectedNotes(versions)],
    empty: uncorrectedNotes(versions).join(" ") || "This needs a judge's codes, and coders' codes of a subsample.",
  });
  const LAMBDA = coefficient("lambda", "λ");
  return [
    tabulate(
      {
        ...layout(all),
        id: "corrected_code_frequencies",
        title: "Frequency of each code, corrected against human coders",
        columns: [...WRITER, GROUP, ...CODE, ...estimateColumns(share), LAMBDA],
      },
      () => meanRows(shares),
    ),
    ...(balance
      ? [
          tabulate(
            {
              ...layout(balance.versions),
              id: "corrected_code_balance",
              title: `${balance.title}, corrected against human coders`,
              columns: [...WRITER, balance.level, ...estimateColumns(coefficient), LAMBDA],
            },
            () => meanRows(balances),
          ),
        ]
      : []),
    tabulate(
      {
        ...layout(
          all,
          "Each row is its writer and condition, minus the condition or the participants named under Against, with Holm's adjustment over the codes, or the balances, of one such comparison.",
        ),
        id: "corrected_code_differences",
        title: "Differences in codes between conditions and between models and people, corrected",
        columns: [
          ...[...WRITER, text("between", "Between"), text("against", "Against"), text("measure", "Measure")],
          ...[GROUP, ...CODE, text("level", "Level"), ...estimateColumns(coefficient), P, P_HOLM],
        ],
      },
      () => [
        ...shares.flatMap((judge) => differences("share", judge, samples.conditions)),
        ...balances.flatMap((judge) => differences("balance", judge, samples.conditions)),
      ],
    ),
  ];
}
