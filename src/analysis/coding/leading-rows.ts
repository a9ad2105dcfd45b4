import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { mostReal, type Results, type RowIn, withNumbers } from "../results.js";
import type { RowWith } from "../table.js";
import { ALL_MODELS } from "./corrected/cells.js";
import { codingRows, type codingTables } from "./tables.js";

type PlainRow = RowIn<typeof codingTables, "code_frequencies" | "code_balance">;
type CorrectedRow = RowIn<typeof codingTables, "corrected_code_frequencies" | "corrected_code_balance">;

/** Conditions are pooled if people coded fewer texts than this in most cells. */
const SMALL_CELL = 10;

export const marked = ({ origin }: RowWith<"origin">) => (origin === "real" ? "" : `; ${origin}`);

function remarks({ origin }: RowWith<"origin">, isWeighted: boolean): string {
  const words = [...(isWeighted ? ["weighted"] : []), ...(origin === "real" ? [] : [origin])];
  return words.length > 0 ? ` (${words.join(", ")})` : "";
}

/** The group of rows with the greatest total size. */
function largest<R>(rows: R[], keyOf: (row: R) => string, sizeOf: (row: R) => number | null): R[] {
  const total = (group: R[]) => sumOf(group, (row) => sizeOf(row) ?? 0);
  return [...groupBy(rows, keyOf).values()].sort((left, right) => total(right) - total(left))[0] ?? [];
}

/**
 * The values that findings and figures give: those of the codebook version and coder with the most coded texts, and the
 * corrected ones if there are any. `source` is a phrase that says which. Null if nothing is coded.
 */
function leading<Plain extends PlainRow, Corrected extends CorrectedRow>(
  plain: Plain[],
  corrected: Corrected[],
  valueIn: (row: Plain) => { value: number | null; weighted: number | null },
) {
  const main = largest(
    mostReal(plain),
    (row) => `${row.codebook_version} ${row.coder}`,
    ({ texts }) => texts,
  );
  const [first] = main;
  if (!first) return null;
  const alike = corrected.filter(
    (row) => row.codebook_version === first.codebook_version && (row.origin === "real") === (first.origin === "real"),
  );
  const ofJudge = largest(
    alike,
    ({ judge }) => String(judge),
    ({ judge_texts }) => judge_texts,
  );
  const known = withNumbers(ofJudge as CorrectedRow[], "estimate", "ci_low", "ci_high").map((row) => ({
    ...(row as Corrected & typeof row),
    value: row.estimate,
  }));
  if (known[0]) {
    const cells = ofJudge.filter((row) => row.condition !== null && row.kind !== ALL_MODELS && row.texts);
    const isSmall = cells.filter((row) => Number(row.people_texts) < SMALL_CELL).length > cells.length / 2;
    const isPooled = isSmall && known.some(({ condition }) => condition === null);

    return {
      rows: known.filter(({ condition }) => (condition === null) === isPooled),
      corrected: { known, all: ofJudge },
      source: `model-labelled by ${known[0].judge}, with shares corrected against human coders${remarks(
        known[0],
        known.some((row) => row.weighted),
      )}`,
    };
  }
  const who =
    first.labelled_by === "model"
      ? `model-labelled by ${first.coder}, uncorrected`
      : first.coder === "settled"
        ? "coded by human coders, who settled their differences"
        : "coded by human coders";

  return {
    rows: main.map((row) => ({
      ...row,
      value: Number(valueIn(row).weighted ?? valueIn(row).value),
      ci_low: null,
      ci_high: null,
    })),
    corrected: null,
    source:
      who +
      remarks(
        first,
        main.some((row) => valueIn(row).weighted !== null),
      ),
  };
}

/** Of the study's first codebook, if anything is coded with it. */
export function leadingShares(results: Results) {
  const [main] = results.dataset.study.definition.coding.codebooks;
  const all = codingRows(results, "code_frequencies");
  const ofMain = all.filter(({ codebook }) => typeof main === "object" && codebook === main.id);
  return leading(ofMain.length > 0 ? ofMain : all, codingRows(results, "corrected_code_frequencies"), (row) => ({
    value: row.share,
    weighted: row.weighted_share,
  }));
}

export function leadingBalances(results: Results) {
  return leading(codingRows(results, "code_balance"), codingRows(results, "corrected_code_balance"), (row) => ({
    value: row.balance,
    weighted: row.weighted_balance,
  }));
}
