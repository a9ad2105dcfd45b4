import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { ALPHA, type Finding } from "../analysis.js";
import { count, decimal, percent } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf, spoken } from "../prose/prose.js";
import { type SetupCells, setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf, type Results, withNumbers } from "../results.js";
import type { RowWith } from "../table.js";
import { ALL_MODELS } from "./corrected/cells.js";
import { leadingBalances, leadingShares } from "./leading-rows.js";
import { codingRows } from "./tables.js";

const MOST_NAMED = 3;

type WriterRow = SetupCells & RowWith<"kind">;

const points = (value: number) => decimal(100 * value, 0);

function writerName({ dataset }: Results, row: WriterRow): string {
  return row.kind === "model" ? setupNamer(dataset.setups)(row) : row.kind === ALL_MODELS ? ALL_MODELS : "people";
}

/** The rows that stand for all conditions together. */
function overall<R extends RowWith<"condition">>({ dataset }: Results, rows: R[]): R[] {
  return dataset.study.conditions.length > 1 ? rows.filter(({ condition }) => condition === null) : rows;
}

/** A sentence that names the writers whose texts the corrected values leave out, in part or altogether. */
export function leftOut(
  results: Results,
  rows: (WriterRow & RowWith<"condition" | "code" | "level" | "texts" | "texts_without_chance">)[],
) {
  const writers = groupBy(
    rows.filter(({ kind }) => kind !== ALL_MODELS),
    setupKey,
  );
  const named = [...writers.values()].flatMap((own) => {
    const name = writerName(results, own[0]);
    if (own.every(({ texts }) => !texts)) return `all by ${name}`;
    const counts = overall(results, own).map((row) => Number(row.texts_without_chance));
    // A balance's levels divide the texts, whereas codes share them, unless they are open to different items.
    const missed = own[0].code ? Math.max(...counts) : sumOf(counts, (texts) => texts);
    const isExact = !own[0].code || counts.every((texts) => texts === missed);
    const whole = [...groupBy(own, ({ condition }) => condition)].flatMap(([condition, cells]) =>
      cells.every(({ texts }) => !texts) ? labelOf(results.dataset.study.conditions, condition) : [],
    );
    const where = whole.length > 0 ? `, including all in ${listOf(whole, MOST_NAMED)}` : "";
    return missed > 0 ? `${isExact ? "" : "at least "}${counted(missed, "text")} by ${name}${where}` : [];
  });
  return (
    named.length > 0 &&
    `Texts that had no chance of being coded by people cannot be corrected, and are left out: ${listOf(named, MOST_NAMED)}.`
  );
}

/** A sentence on the corrected differences that one judge's `row` takes part in. */
function differences(
  results: Results,
  measure: "share" | "balance",
  { judge, codebook_version }: RowWith<"judge" | "codebook_version">,
) {
  const tested = withNumbers(
    codingRows(results, "corrected_code_differences"),
    "estimate",
    "ci_low",
    "ci_high",
    "p_holm",
  ).filter((row) => row.measure === measure && row.judge === judge && row.codebook_version === codebook_version);
  const shown = tested.filter(({ p_holm }) => p_holm < ALPHA).sort((left, right) => left.p_holm - right.p_holm);
  const [clearest] = shown;
  const all = `${counted(tested.length, "corrected difference")} between conditions or between a model and people`;
  if (!clearest) return tested.length > 0 && `Of ${all}, none was significant.`;
  const label = (id: string | null) => labelOf(results.dataset.study.conditions, id);
  const [writer, level] = [writerName(results, clearest), clearest.level ? ` (${spoken(clearest.level)})` : ""];
  const sides =
    clearest.between === "conditions"
      ? `${label(clearest.condition)} minus ${label(clearest.against)}, for ${writer}`
      : `${writer} minus people${clearest.condition ? `, in ${label(clearest.condition)}` : ""}`;
  return paragraph(
    `Of ${all}, ${count(shown.length)} ${shown.length === 1 ? "was" : "were"} significant (Holm-adjusted within each comparison).`,
    `The clearest was in ${clearest.code_label ? `“${clearest.code_label}”` : `the balance${level}`}, ${sides}: ${points(clearest.estimate)} percentage points (95% CI ${points(clearest.ci_low)} to ${points(clearest.ci_high)}).`,
  );
}

export const frequencyFinding: Finding = {
  topic: "Frequency of codes",
  table: "corrected_code_frequencies",
  say(results) {
    const { corrected, source } = leadingShares(results) ?? {};
    if (!corrected?.known[0]) return "";
    const commonest = [
      ...groupBy(overall(results, corrected.known), (row) => `${row.kind} ${setupKey(row)}`).values(),
    ].map((rows) => {
      const row = rows.reduce((most, one) => (one.estimate > most.estimate ? one : most));
      const alone = row.judge_estimate === null ? "" : `; the judge alone, uncorrected, ${percent(row.judge_estimate)}`;
      return `“${row.code_label}” for ${writerName(results, row)} (${percent(row.estimate)} of texts, 95% CI ${percent(row.ci_low)} to ${percent(row.ci_high)}${alone})`;
    });
    return paragraph(
      `The commonest code (${source}) was ${listOf(commonest, MOST_NAMED)}.`,
      differences(results, "share", corrected.known[0]),
      leftOut(results, corrected.all),
    );
  },
};

export const balanceFinding: Finding = {
  topic: "Kinds of argument",
  table: "code_balance",
  say(results) {
    const leading = leadingBalances(results);
    const sorted = [...(leading?.rows ?? [])].sort((left, right) => left.value - right.value);
    const [low, high] = [sorted[0], sorted.at(-1)];
    if (!leading || !low || !high) return "";
    const { corrected, source } = leading;
    const label = (id: string) =>
      results.tables
        .find((table) => table.id === "code_balance")
        ?.columns.find((column) => column.id === id)
        ?.label.toLowerCase();
    const name = (row: typeof low) =>
      [writerName(results, row), labelOf(results.dataset.study.conditions, row.condition), row.level]
        .filter(Boolean)
        .join(", ");
    const limits = ({ ci_low, ci_high }: typeof low) =>
      ci_low === null || ci_high === null ? "" : ` (95% CI ${points(ci_low)} to ${points(ci_high)})`;
    return paragraph(
      `The share of explanations with ${label("share_a")} codes, less the share with ${label("share_b")} codes, was`,
      `${rangeOf(
        sorted.map(({ value }) => value),
        points,
      )} percentage points${low.value < high.value ? "" : limits(low)} (${source}).`,
      low.value < high.value &&
        `It was lowest for ${name(low)}${limits(low)}, and highest for ${name(high)}${limits(high)}.`,
      corrected?.known[0] && differences(results, "balance", corrected.known[0]),
      corrected && leftOut(results, corrected.all),
      results.dataset.codebooks?.find(({ version }) => version === low.codebook_version)?.note,
    );
  },
};

/** Sentences for the methods on which codebooks' judges were corrected, and how. */
export function correctionMethods(results: Results): string {
  const known = withNumbers(codingRows(results, "corrected_code_frequencies"), "estimate");
  const versions = new Set(known.map((row) => row.codebook_version));
  const judged = codingRows(results, "coders").filter((row) => row.labelled_by === "model");
  const named = (isCorrected: boolean) =>
    listOf(
      new Set(
        judged.flatMap((row) =>
          versions.has(row.codebook_version) === isCorrected ? `${row.codebook} (version ${row.codebook_version})` : [],
        ),
      ),
    );
  const waiting = sumOf(results.dataset.subsamples ?? [], (one) => (versions.has(one.codebook) ? one.waiting : 0));
  return paragraph(
    versions.size > 0 &&
      `Shares of the codes of ${named(true)} were corrected for the judge's errors with people's codes of a stratified random subsample, by prediction-powered inference (PPI++; Angelopoulos, Duchi & Zrnic, 2023). Each text was weighted by the inverse of its chance of being drawn, and intervals were clustered by writer, except that a model's separately asked answers, or those of its only repeat, counted one by one. Settled codes were used where there were any, and otherwise the coders' mean.`,
    waiting > 0 && `Of the drawn texts, ${count(waiting)} had not been coded, and were taken to be missing at random.`,
    named(false) && `Model labels under ${named(false)} are uncorrected.`,
  );
}
