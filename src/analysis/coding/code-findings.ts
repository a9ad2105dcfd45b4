import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { ALPHA, type Finding } from "../analysis.js";
import { amount, brackets, unsigned } from "../prose/apa.js";
import { coefficient, count, decimal, percent } from "../prose/numbers.js";
import { listOf, paragraph, spoken } from "../prose/prose.js";
import { type SetupCells, setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf, type Results, withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import type { RowWith } from "../table.js";
import { ALL_MODELS } from "./corrected/cells.js";
import { leadingBalances, leadingShares } from "./leading-rows.js";
import { codingRows } from "./tables.js";

const MOST_NAMED = 3;
const MOST_WRITERS = 5;

const SHARE = { isShare: true };

type WriterRow = SetupCells & RowWith<"kind">;

const points = (value: number) => decimal(100 * value, 0);

function writerName({ dataset }: Results, row: WriterRow): string {
  return row.kind === "model"
    ? setupNamer(dataset.setups)(row)
    : row.kind === ALL_MODELS
      ? "the models together"
      : "people";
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
  const uncoded = [...writers.values()].filter((own) => own.every(({ texts }) => !texts));
  const partly = [...writers.values()].filter(
    (own) => !uncoded.includes(own) && own.some((row) => Number(row.texts_without_chance) > 0),
  );
  const namesOf = (some: typeof partly) =>
    listOf(
      some.map(([row]) => writerName(results, row)),
      MOST_NAMED,
    );
  const conditionsLeftOut = (own: (typeof partly)[number]) =>
    listOf(
      [...groupBy(own, ({ condition }) => condition)].flatMap(([condition, cells]) =>
        cells.every(({ texts }) => !texts) ? labelOf(results.dataset.study.conditions, condition) : [],
      ),
      MOST_NAMED,
    );
  const parts = [
    ...(uncoded.length > 0 ? [`all texts by ${namesOf(uncoded)}`] : []),
    ...[...groupBy(partly, conditionsLeftOut)].map(
      ([where, some]) => `some texts by ${namesOf(some)}${where && `, among them all those in ${where}`}`,
    ),
  ];
  return (
    parts.length > 0 &&
    paragraph(
      "The corrected values describe only the texts from which the coders' subsample was drawn.",
      ...parts.map((part, place) => `They ${place > 0 ? "also " : ""}leave out ${part}.`),
    )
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
  const { conditions } = results.dataset.study;
  const label = (id: string | null) => labelOf(conditions, id);
  if (!clearest) {
    const compared = conditions.filter(({ id }) =>
      tested.some((row) => row.between === "conditions" && [row.condition, row.against].includes(id)),
    );
    const which =
      compared.length < conditions.length
        ? `${listOf(compared.map(({ label }) => label))}, the only conditions that could be compared`
        : "conditions";
    const kinds = new Set(
      tested.map(({ between }) => `between ${between === "conditions" ? which : "a model and people"}`),
    );
    return (
      tested.length > 0 &&
      `After Holm's correction, no corrected ${measure} clearly differed ${[...kinds].join(", or ")}.`
    );
  }

  const what = (row: typeof clearest) =>
    row.code_label ? `the share of “${row.code_label}”` : `the balance${row.level ? ` for ${spoken(row.level)}` : ""}`;
  const writer = writerName(results, clearest);
  const sides =
    clearest.between === "conditions"
      ? `for ${label(clearest.condition)} than for ${label(clearest.against)} in the texts of ${writer}`
      : `for ${writer} than for people${clearest.condition && conditions.length > 1 ? `, in ${label(clearest.condition)}` : ""}`;
  const size = unsigned(clearest);
  const comparisonOf = (row: typeof clearest) => JSON.stringify([row.kind, setupKey(row), row.condition, row.against]);
  const alike = shown.filter((row) => row !== clearest && comparisonOf(row) === comparisonOf(clearest));
  const others = [...groupBy(alike, ({ estimate }) => (estimate > 0 ? "higher" : "lower"))].map(
    ([way, rows], place) => {
      const names = listOf(
        rows.map((row) => (row.code_label ? `“${row.code_label}”` : spoken(row.level ?? "all items"))),
        2 * MOST_NAMED,
      );
      const subject = `the ${measure}${rows.length > 1 ? "s" : ""} ${measure === "share" ? "of" : "for"} ${names}`;
      return `${subject} ${rows.length > 1 ? "were" : "was"} ${way}${place === 0 ? ` ${sides}` : ""}`;
    },
  );
  return paragraph(
    `The clearest difference was that ${what(clearest)} was ${clearest.estimate > 0 ? "higher" : "lower"} ${sides}, by ${amount(SHARE, size.estimate)} percentage points, 95% CI ${brackets(SHARE, size)}.`,
    others.length > 0 && `Also after Holm's correction, ${others.join(", and ")}.`,
    shown.length > alike.length + 1 && "Further clear differences are in corrected_code_differences.csv.",
  );
}

/** How well the leading judge's codes agree with people's, if anyone has checked. */
function accuracySentence(results: Results, judge: unknown, version: unknown): string | false {
  const [row] = withNumbers(codingRows(results, "judge_accuracy"), "precision", "recall").filter(
    (one) => one.truth === "people" && one.judge === judge && one.codebook_version === version,
  );
  return (
    !!row &&
    `In the subsample that the coders read, the labelling model's precision (the share of its codes that they gave too) was ${coefficient(row.precision)} and its recall (the share of theirs that it gave) ${coefficient(row.recall)}.`
  );
}

export const frequencyFinding: Finding = {
  topic: "What the explanations say",
  table: "corrected_code_frequencies",
  part: (results) => (leadingShares(results)?.rows.some(({ kind }) => kind !== "human") ? "models" : "people"),
  say(results) {
    const leading = leadingShares(results);
    if (!leading) return "";
    const { corrected, source } = leading;
    const { conditions } = results.dataset.study;
    const rows: (typeof leading.rows)[number][] = corrected ? overall(results, corrected.known) : [...leading.rows];
    const [first] = [...rows, ...leading.rows];
    if (!first) return "";

    // People come first, and then the models as a whole, so that neither is cut from a long list.
    const order = ({ kind }: WriterRow) => ["human", ALL_MODELS, "model"].indexOf(String(kind));
    const writers = [...groupBy(rows, (row) => `${row.kind} ${setupKey(row)}`).values()].sort(
      ([one], [other]) => order(one) - order(other),
    );
    // Naming only some of many models would suggest that the others differ.
    const wholes = writers.filter(([{ kind }]) => kind !== "model");
    const hasTotal = wholes.some(([{ kind }]) => kind === ALL_MODELS);
    const told = writers.length > MOST_WRITERS && hasTotal ? wholes : writers.slice(0, MOST_WRITERS);
    const commonest = told
      .map((own) => own.reduce((most, one) => (one.value > most.value ? one : most)))
      .filter(({ value }) => value > 0);
    const [lead] = commonest;
    const sentences = [...groupBy(commonest, ({ code_label }) => code_label)].map(([code, own]) => {
      const shares = own.map((row) => {
        const range = brackets(SHARE, row);
        const where = row.condition && conditions.length > 1 ? ` in ${labelOf(conditions, row.condition)}` : "";
        return `${writerName(results, row)} (${percent(row.value, 1)} of texts${where}${range ? `, 95% CI ${range}` : ""})`;
      });
      return `“${code}” was the commonest code for ${listOf(shares)}.`;
    });
    const whose = new Set(writers.map(([{ kind }]) => (kind === "human" ? "the participants" : "the models")));
    return paragraph(
      `Each code marks a theme in a written explanation, and its share is the percentage of the coded explanations that have it.`,
      `The coded explanations ${whose.size > 0 ? `that ${listOf(whose)} wrote ` : ""}were ${source}.`,
      corrected && leftOut(results, corrected.all),
      accuracySentence(results, "judge" in first ? first.judge : first.coder, first.codebook_version),
      ...sentences,
      lead &&
        "judge_estimate" in lead &&
        lead.judge_estimate !== null &&
        `Uncorrected, the share of “${lead.code_label}” for ${writerName(results, lead)} would be ${percent(lead.judge_estimate, 1)}.`,
      told.length < writers.length &&
        `The shares of single setups are in ${corrected ? "corrected_" : ""}code_frequencies.csv.`,
      corrected?.known[0] && differences(results, "share", corrected.known[0]),
    );
  },
  // A study of closeness has figures enough.
  show: (results) => (studyKind(results) === "closeness" ? [] : [{ figure: "code_frequencies" }]),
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
    const { conditions } = results.dataset.study;
    const name = (row: typeof low) =>
      paragraph(
        writerName(results, row),
        row.condition && conditions.length > 1 && `in ${labelOf(conditions, row.condition)}`,
        row.level && `on the ${spoken(row.level)} items`,
      );
    const limits = ({ ci_low, ci_high }: typeof low) =>
      ci_low === null || ci_high === null ? "" : ` (95% CI ${points(ci_low)} to ${points(ci_high)})`;
    return paragraph(
      `The share of explanations with ${label("share_a")} codes, less the share with ${label("share_b")} codes,`,
      low.value < high.value
        ? `ran from ${points(low.value)} percentage points${limits(low)} for ${name(low)} to ${points(high.value)}${limits(high)} for ${name(high)}.`
        : `was ${points(low.value)} percentage points${limits(low)}.`,
      `The explanations were ${source}.`,
      corrected?.known[0] && differences(results, "balance", corrected.known[0]),
      corrected && leftOut(results, corrected.all),
      results.dataset.codebooks?.find(({ version }) => version === low.codebook_version)?.note,
    );
  },
};

/** How the intervals treat one writer's several texts, said only for the kinds of writer that this study has. */
function clustering({ dataset }: Results, known: RowWith<"kind">[]): string {
  const has = (kind: string) => known.some((row) => row.kind === kind);
  const isAskedApart = dataset.setups.every(({ kind, asking }) => kind === "repeats" && asking === "item");
  return paragraph(
    has("human") && "Intervals for people were clustered by participant.",
    has("model") &&
      (isAskedApart
        ? "A model wrote each text in a request of its own, so its texts were taken to be independent."
        : "Intervals for a model were clustered by persona or conversation, where it had several."),
  );
}

/** Sentences for the methods on which codebooks' judges were corrected, and how. */
export function correctionMethods(results: Results): string {
  const known = withNumbers(codingRows(results, "corrected_code_frequencies"), "estimate");
  const versions = new Set(known.map((row) => row.codebook_version));
  const judged = codingRows(results, "coders").filter((row) => row.labelled_by === "model");
  const named = (isCorrected: boolean) =>
    listOf(
      new Set(
        judged.flatMap((row) =>
          versions.has(row.codebook_version) === isCorrected ? schemeName(results, row.codebook_version) : [],
        ),
      ),
    );
  const waiting = sumOf(results.dataset.subsamples ?? [], (one) => (versions.has(one.codebook) ? one.waiting : 0));
  return paragraph(
    versions.size > 0 &&
      `Shares of the codes of ${named(true)} were corrected for the judge's errors with the coders' codes of a stratified random subsample, by prediction-powered inference (Angelopoulos, Duchi & Zrnic, 2023). Each text was weighted by the inverse of its chance of being drawn. ${clustering(results, known)} Where the coders had resolved a disagreement, their agreed code was used, and otherwise the proportion of coders who gave the code.`,
    waiting > 0 && `Of the drawn texts, ${count(waiting)} had not been coded, and were taken to be missing at random.`,
    named(false) && `The judges' codes under ${named(false)} were not corrected for their errors.`,
  );
}

/** A codebook by its title, and by its place among the versions if several of that title were used. */
export function schemeName({ dataset: { codebooks = [], codedTexts = [] } }: Results, version: string | null): string {
  const known = [
    ...groupBy([...codebooks, ...codedTexts.map(({ codebook }) => codebook)], (one) => one.version).values(),
  ].map(([one]) => one);
  const title = known.find((one) => one.version === version)?.title;
  const versions = known.flatMap((one) => (one.title === title ? one.version : []));
  return `“${title}”${versions.length > 1 ? ` (version ${versions.indexOf(version ?? "") + 1})` : ""}`;
}
