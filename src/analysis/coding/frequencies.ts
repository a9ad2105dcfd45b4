import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { at } from "../../stats/input.js";
import type { Study } from "../../study/study.js";
import type { CodedTexts } from "../coded-texts.js";
import { CONDITION, coefficient, KIND, SETUP, share } from "../columns.js";
import { present } from "../samples.js";
import { block, type Entry, tabulate } from "../tabulate.js";
import {
  CODE,
  CODEBOOK,
  CODER,
  type Coded,
  codebookNotes,
  GROUP,
  labelledBy,
  leastReal,
  ofKind,
  TEXTS,
  type Writers,
} from "./context.js";
import { type Balance, type CodeMeasure, type Codes, meanOverCoders, shareMeasures } from "./measures.js";

const NOTES = [
  "A judge's codes are model-labelled, and nothing here is corrected for its errors or for a text's chance of being drawn.",
];

/** The texts of one group of authors in one condition, with the coder or coders whose codes are counted. */
interface Part {
  cells: Entry;
  coders: CodedTexts[];
  writers: Writers;
  /** Places among the writers' respondents. */
  rows: number[];
}

function partsOf(coded: Coded, writers: Writers[], study: Study): Part[] {
  const sources = groupBy(
    [...ofKind(coded.coders, "person"), ...coded.coders.filter(({ coder }) => coder.kind !== "person")],
    ({ coder }) => (coder.kind === "person" ? "people" : coder.name),
  );
  return [...sources].flatMap(([name, coders]) =>
    writers.flatMap((own) => {
      const { cells, respondents } = own;
      const [{ coder }] = coders;
      const origin = leastReal(cells.origin, coder.origin);
      const byCondition = groupBy(respondents.keys(), (row) => respondents[row]?.condition);
      return study.conditions.map(({ id }) => ({
        cells: { ...cells, ...coded.cells, coder: name, labelled_by: labelledBy(coder), condition: id, origin },
        coders,
        writers: own,
        rows: byCondition.get(id) ?? [],
      }));
    }),
  );
}

/** Texts that count alike: they have the same codes from each coder. */
interface Tally {
  given: Codes[];
  texts: number;
  weight: number;
}

/** By item, the texts that any of the part's coders coded. */
function talliesOf({ coders, writers: { respondents, frame }, rows }: Part) {
  const byItem = new Map<string, Map<unknown, Tally>>();
  for (const row of rows) {
    const rankings = present(coders.map((coder) => coder.rankings.get(at(respondents, row).id)));
    for (const item of new Set(rankings.flatMap((texts) => [...texts.keys()]))) {
      const given = present(rankings.map((texts) => texts.get(item)));
      const tallies = byItem.get(item) ?? new Map<unknown, Tally>();
      // A judge's equal rankings share one array.
      const key = given.length === 1 ? given[0] : given;
      const tally = tallies.get(key) ?? { given, texts: 0, weight: 0 };
      tally.texts++;
      tally.weight += frame.weights?.[row] ?? 1;
      byItem.set(item, tallies.set(key, tally));
    }
  }
  return byItem;
}

/** For each measure that has texts, their number and functions that give a value's plain and weighted mean. */
function meansOf<Measure extends CodeMeasure>(part: Part, measures: Measure[]) {
  const byItem = [...talliesOf(part)];
  return measures.flatMap((measure) => {
    const tallies = byItem.flatMap(([item, own]) => (measure.items.has(item) ? [...own.values()] : []));
    const meanBy = (size: "texts" | "weight", value: CodeMeasure["value"]) =>
      sumOf(tallies, (tally) => tally[size] * meanOverCoders(value, tally.given)) /
      sumOf(tallies, (tally) => tally[size]);
    if (tallies.length === 0) return [];
    const isWeighted = part.writers.frame.weights && tallies.some(({ weight }) => weight > 0);
    return {
      measure,
      texts: sumOf(tallies, ({ texts }) => texts),
      mean: (value: CodeMeasure["value"]) => meanBy("texts", value),
      weighted: isWeighted ? meanBy("weight", measure.value) : null,
    };
  });
}

export function frequencyTable(all: Coded[], writers: Writers[], study: Study) {
  return tabulate(
    {
      id: "code_frequencies",
      title: "Frequency of each code, by writer and condition",
      detail: true,
      columns: [
        ...CODEBOOK,
        ...CODER,
        KIND,
        ...SETUP,
        CONDITION,
        GROUP,
        ...CODE,
        TEXTS,
        share("share", "Share"),
        share("weighted_share", "Weighted"),
      ],
      notes: [
        "Share = coded texts with the code, among those open to it; a text may have several.",
        ...NOTES,
        ...codebookNotes(all),
      ],
      empty: "No text of an analysed respondent has been coded.",
    },
    () =>
      all.flatMap((coded) => {
        const measures = shareMeasures(coded);
        return partsOf(coded, writers, study).map((part) =>
          block(
            part.cells,
            meansOf(part, measures).map(({ measure, texts, mean, weighted }) => ({
              ...measure.names,
              texts,
              share: mean(measure.value),
              weighted_share: weighted,
            })),
          ),
        );
      }),
  );
}

/** Compares how often texts have a code from each of two declared groups. */
export function balanceTable(balance: Balance, writers: Writers[], study: Study) {
  const { first, second, versions } = balance;
  return tabulate(
    {
      id: "code_balance",
      title: balance.title,
      detail: true,
      columns: [
        ...[...CODEBOOK, ...CODER, KIND, ...SETUP, CONDITION, balance.level, TEXTS],
        ...[share("share_a", first), share("share_b", second)],
        ...[coefficient("balance", "Balance"), coefficient("weighted_balance", "Weighted")],
      ],
      notes: [
        `Shares are of coded texts with at least one code of the group; a text may count in both; Balance = ${first} less ${second}, from −1 to 1.`,
        ...NOTES,
        ...codebookNotes(versions),
      ],
      empty: `No text has been coded with the codebook ${balance.codebook}.`,
    },
    () =>
      versions.flatMap((coded) => {
        const measures = balance.measures(coded);
        return partsOf(coded, writers, study).map((part) =>
          block(
            part.cells,
            meansOf(part, measures).map(({ measure, texts, mean, weighted }) => ({
              ...{ ...measure.names, texts, share_a: mean(measure.hasFirst), share_b: mean(measure.hasSecond) },
              ...{ balance: mean(measure.value), weighted_balance: weighted },
            })),
          ),
        );
      }),
  );
}
