import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import type { Interval } from "../prose/apa.js";
import { amount, brackets, capitalised, clauses, unsigned, withInterval } from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { studyKind } from "../study-kind.js";
import type { MeanComparison } from "./cells.js";
import { meansByOutcome } from "./cells.js";
import type { MeanRow } from "./tables.js";
import { meanRows } from "./tables.js";

const MOST = { models: 3, sentences: 8, named: 5, brief: 2 };

const isDescriptive = (results: Results) => ["survey", "inventory"].includes(studyKind(results));
const gapOf = ({ gap, gap_ci_low, gap_ci_high }: MeanRow): Interval => ({
  estimate: gap,
  ci_low: gap_ci_low,
  ci_high: gap_ci_high,
});
const sideOf = ({ gap_ci_low, gap_ci_high }: MeanRow) => ((gap_ci_low ?? 0) > 0 ? 1 : (gap_ci_high ?? 0) < 0 ? -1 : 0);
const subjectOf = ({ printed, label }: MeanComparison) => `${printed.phrase}${label && ` (${label})`}`;

/** Each sample's n, mean and SD in an experiment; its mean and interval in a survey. */
function meansDisplay(results: Results): Display[] {
  const outcomes = meansByOutcome(results);
  const all = outcomes.flat();
  const isByCell = outcomes.some(({ length }) => length > 1);
  const { featured, others } = featuredSetups(
    all.flatMap(({ models }) => models),
    results,
    MOST.models,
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
  const kinds = [
    ...(all.some(({ printed }) => !printed.isShare) ? [isByCell ? "means with their SDs" : "means"] : []),
    ...(all.some(({ printed }) => printed.isShare) ? ["percentages"] : []),
  ];
  return [
    {
      id: "means",
      title: !isByCell
        ? "Answers of each sample"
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
        `${capitalised(`${isWeighted ? "weighted " : ""}${listOf(kinds)}`)}${isByCell ? "" : ", with 95% CIs"}${results.dataset.study.definition.analysis.effects?.covariates ? ", not adjusted for the covariates" : ""}.`,
        others > 0 && "The supplement has the other setups.",
        rest,
      ),
    },
  ];
}

/** One sample's answers to each question. A choice's options share a sentence. */
function answerSentences(
  all: MeanComparison[],
  rowOf: (one: MeanComparison) => MeanRow | undefined,
  isBrief: boolean,
): string[] {
  const given = all.flatMap((one) => {
    const row = rowOf(one);
    return row ? { ...one, row } : [];
  });
  const questions = groupBy(given, (one) => `${one.printed.choice?.question ?? one.row.outcome}\n${one.label}`);
  return [...questions.values()].map((own) => {
    const [first] = own;
    const { printed, row, label } = first;
    const range = (one: typeof first) => (isBrief ? null : brackets(one.printed, one.row));
    if (printed.choice) {
      const commonest = own
        .toSorted((a, b) => (b.row.estimate ?? 0) - (a.row.estimate ?? 0))
        .slice(0, isBrief ? 1 : MOST.named);
      const parts = commonest.map(
        (one) =>
          `${amount(printed, one.row.estimate)}%${range(one) ? ` ${range(one)}` : ""} chose “${one.printed.choice?.option}”`,
      );
      return `${listOf(parts)} for “${printed.choice.question}”${label && ` (${label})`}`;
    }
    const interval = range(first) ? `, 95% CI ${range(first)}` : "";
    if (printed.isShare) return `${subjectOf(first)} was ${amount(printed, row.estimate)}%${interval}`;
    const spread = row.sd === null || isBrief ? "" : ` (SD = ${decimal(row.sd)})`;
    return `${subjectOf(first)} averaged ${amount(printed, row.estimate)}${spread}${printed.range ? ` on a scale from ${printed.range}` : ""}${interval}`;
  });
}

function byModels(all: MeanComparison[]) {
  return [
    ...groupBy(
      all.flatMap((one) => one.models.map((row) => ({ one, row }))),
      ({ row }) => setupKey(row),
    ).values(),
  ];
}

/** Where one model's means lie above and below the people's. */
function besidePeople(name: string, judged: { one: MeanComparison; row: MeanRow }[], isBrief: boolean): string {
  const named = (side: number) =>
    judged
      .filter(({ row }) => row.gap_ci_low !== null && sideOf(row) === side)
      .map(
        ({ one, row }) =>
          `${subjectOf(one)}${isBrief || side === 0 ? "" : ` (by ${withInterval(one.printed, unsigned(gapOf(row)))}${one.printed.unit})`}`,
      );
  const most = isBrief ? MOST.brief : MOST.named;
  const [up, down, neither] = [named(1), named(-1), named(0)];
  const parts = [
    ...(up.length > 0 ? [`higher than people on ${listOf(up, most)}`] : []),
    ...(down.length > 0 ? [`lower than people on ${listOf(down, most)}`] : []),
  ];
  if (parts.length === 0)
    return neither.length > 0
      ? `${name} did not clearly differ from people on ${neither.length > MOST.brief ? `any of the ${count(neither.length)} means` : listOf(neither)}.`
      : `${name} gave too few answers to be compared with people.`;
  return paragraph(
    `${name} was ${clauses(parts)}.`,
    !isBrief && neither.length > 0 && `It did not clearly differ from them on ${listOf(neither, most)}.`,
  );
}

/** In which conditions of an experiment one model's mean lies above or below the people's, whatever its effects. */
function byCondition(name: string, judged: { one: MeanComparison; row: MeanRow }[]): string {
  const known = judged.filter(({ row }) => row.condition !== null && row.gap_ci_low !== null);
  const outcomes = [...groupBy(known, ({ one }) => one.printed)];
  const parts = outcomes.flatMap(([{ phrase }, own]) => {
    const sides = [1, -1].flatMap((side) => {
      const labels = own.filter(({ row }) => sideOf(row) === side).map(({ one }) => `“${one.label}”`);
      const where =
        labels.length === own.length
          ? "every condition"
          : `the ${labels.length > 1 ? "conditions" : "condition"} ${listOf(labels, MOST.named)}`;
      return labels.length > 0 ? `${side > 0 ? "higher" : "lower"} than among people in ${where}` : [];
    });
    return sides.length > 0 ? `${phrase} was ${sides.join(", and ")}` : [];
  });
  if (parts.length === 0)
    return known.length > 0 ? `The means of ${name} did not clearly differ from the people's in any condition.` : "";
  return `For ${name}, ${parts.slice(0, MOST.models).join("; ")}${parts.length > MOST.models ? "; the table has further outcomes" : ""}.`;
}

const weightedWords = (all: MeanComparison[]) =>
  all.some(({ people }) => people?.weighted) ? ", with their survey weights" : "";

export function meansHeadline(results: Results): string[] {
  const all = meansByOutcome(results).flat();
  const nameOf = setupNamer(results.dataset.setups);
  const models = byModels(all);
  const inBrief = (who: string, rowOf: Parameters<typeof answerSentences>[1]) => {
    const parts = answerSentences(all, rowOf, true).slice(0, MOST.brief);
    return parts.length > 0 ? [`${who}, ${clauses(parts)}.`] : [];
  };
  if (all.every(({ people }) => !people))
    return models
      .slice(0, MOST.brief)
      .flatMap(([{ row }]) =>
        inBrief(`For ${nameOf(row)}`, (one) => one.models.find((other) => setupKey(other) === setupKey(row))),
      );
  const [only, second] = models;
  return [
    ...(studyKind(results) === "survey" ? inBrief(`Among people${weightedWords(all)}`, ({ people }) => people) : []),
    ...(only && !second ? [besidePeople(nameOf(only[0].row), only, true)] : []),
  ];
}

const hasModels = (results: Results) => meanRows(results, "means").some(({ kind }) => kind === "model");
const hasPeople = (results: Results) => meanRows(results, "means").some(({ kind }) => kind === "people");

export const answersFinding: Finding = {
  topic: "Answers",
  table: "means",
  part: (results) =>
    ["closeness", "conjoint"].includes(studyKind(results)) ? null : hasPeople(results) ? "people" : "models",
  say(results) {
    if (!isDescriptive(results)) return "";
    const all = meansByOutcome(results).flat();
    const parts = answerSentences(all, ({ people }) => people, false);
    const sentences = parts
      .slice(0, MOST.sentences)
      .map((part, place) =>
        place > 0
          ? `${capitalised(/^\d/.test(part) ? `of the participants, ${part}` : part)}.`
          : `Among people${weightedWords(all)}, ${part}.`,
      );
    return paragraph(...sentences, parts.length > sentences.length && "The other answers are in the table.");
  },
  show: meansDisplay,
};

export const levelsFinding: Finding = {
  topic: "Level of the answers",
  table: "means",
  part: (results) => (isDescriptive(results) || studyKind(results) === "experiment" ? "models" : null),
  say(results) {
    if (!hasPeople(results) || !hasModels(results) || ["closeness", "conjoint"].includes(studyKind(results))) return "";
    const nameOf = setupNamer(results.dataset.setups);
    const models = byModels(meansByOutcome(results).flat());
    const { featured, others } = featuredSetups(
      models.map(([{ row }]) => row),
      results,
      MOST.models,
    );
    const told = models.filter(([{ row }]) => featured.some(({ key }) => key === setupKey(row)));
    const rest = others > 0 ? "The supplement has the other setups." : "";
    if (isDescriptive(results))
      return [...told.map((judged) => besidePeople(nameOf(judged[0].row), judged, false)), rest];
    return others > 0 ? "" : paragraph(...told.map((judged) => byCondition(nameOf(judged[0].row), judged)));
  },
};
