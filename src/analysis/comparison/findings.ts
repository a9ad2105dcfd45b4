import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import type { Results } from "../results.js";
import { labelOf, withNumbers } from "../results.js";
import { inCloseness, toldSetups } from "../sae/told-setups.js";
import { comparisonRows } from "./tables.js";

const MOST = { scores: 12, conditions: 2 };

/** The models' own medians, which are told only while there are no people to compare them with. */
function mediansOf(results: Results) {
  const rows = withNumbers(comparisonRows(results, "comparison"), "median");
  if (rows.some(({ kind }) => kind === "human")) return { told: [], scores: [] };
  const { told } = toldSetups(
    rows.filter(({ kind }) => kind === "model"),
    results,
  );
  const { scores, conditions } = results.dataset.study;
  return {
    told,
    scores: scores.flatMap(({ id, label }) => {
      const ends = told.map(({ rows }) => {
        const own = rows.filter(({ score }) => score === id);
        const [low, high] = [Math.min, Math.max].map((end) => end(...own.map(({ median }) => median)));
        const at = (value?: number) =>
          own.filter(({ median }) => median === value).map(({ condition }) => labelOf(conditions, condition));
        return own.length > 0 ? { low: Number(low), high: Number(high), bottom: at(low), top: at(high) } : null;
      });
      return ends.some(Boolean) ? { id, label, ends } : [];
    }),
  };
}

/** For each condition, the scores on which it has the top median in every setup that is told of. */
function sharedTops(results: Results) {
  const { scores } = mediansOf(results);
  const tops = scores.map(({ id, ends }) => {
    const [top, ...others] = new Set(ends.flatMap((end) => (end && end.low < end.high ? end.top : [null])));
    return { phrase: scorePhrase(results.dataset.study, id), top: others.length === 0 ? (top ?? null) : null };
  });
  const groups = groupBy(tops, ({ top }) => top);
  const phrases = (top: string | null) => groups.get(top)?.map(({ phrase }) => phrase) ?? [];
  const shared = [...groups.keys()].flatMap((top) => (top === null ? [] : { top, phrases: phrases(top) }));
  return { shared: shared.sort((first, second) => second.phrases.length - first.phrases.length), rest: phrases(null) };
}

export function ownAnswersHeadline(results: Results): string[] {
  const { told } = mediansOf(results);
  const [first] = sharedTops(results).shared;
  return first
    ? [
        `For ${told.length > 2 ? "each of the leading models" : listOf(told.map(({ name }) => name))}, ${first.top} had the top median on ${listOf(first.phrases, 3)}.`,
      ]
    : [];
}

export const ownAnswersFinding: Finding = {
  topic: "What the models answered",
  table: "comparison",
  part: inCloseness("models"),
  say(results) {
    const { told } = mediansOf(results);
    if (told.length === 0) return "";
    const names = listOf(told.map(({ name }) => name));
    if (results.dataset.study.conditions.length < 2) return `The medians of ${names} are described without tests.`;
    const { shared, rest } = sharedTops(results);
    return paragraph(
      `The medians of ${names} are described without tests, since the repeats of a model are not independent people.`,
      ...shared.map(
        ({ top, phrases }, place) =>
          `${place === 0 && told.length > 1 ? "For each of them, " : ""}${top} had the top median on ${listOf(phrases, MOST.scores)}.`,
      ),
      rest.length > 0 &&
        `No one condition came top${told.length > 1 ? " for all of them" : ""} on ${listOf(rest, MOST.scores)}.`,
    );
  },
  show(results) {
    const { told, scores } = mediansOf(results);
    if (told.length === 0) return [];
    const cell = (end: (typeof scores)[number]["ends"][number]) => {
      if (!end || end.low === end.high) return end ? decimal(end.high) : "—";
      return `${decimal(end.high)} ${listOf(end.top, MOST.conditions)}\n${decimal(end.low)} ${listOf(end.bottom, MOST.conditions)}`;
    };
    return [
      {
        id: "model_medians",
        title: "The models' top and bottom median on each score",
        head: ["Score", ...told.map(({ name }) => name)],
        rows: scores.slice(0, MOST.scores).map(({ label, ends }) => [label, ...ends.map(cell)]),
        words: [0, ...told.map((_, place) => place + 1)],
        note: "Each median is followed by its condition. A single number is the same in every condition. All medians are in comparison.csv.",
      },
    ];
  },
};
