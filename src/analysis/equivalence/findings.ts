import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import { describeMargins } from "../compare/margins.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { amount, brackets, clauses, unsigned, withInterval } from "../prose/apa.js";
import { outcomeName } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import { setupKey } from "../prose/setup-names.js";
import { sideOf } from "../prose/sides.js";
import type { Results } from "../results.js";
import { labelOf, withNumbers } from "../results.js";
import { isOneDraw } from "../sae/findings.js";
import { rankedSetups } from "../sae/ranked-setups.js";
import { rankingOf } from "../sae/ranking.js";
import { inCloseness, toldSetups } from "../sae/told-setups.js";
import { equivalenceRows } from "./tables.js";

const MOST = { scores: 4, conditions: 3, rows: 5, leastRows: 2 };
const POINTS = { isShare: false };

/** For each setup that is told of, its judged differences from people, the largest in relation to its margin first. */
function departuresOf(results: Results) {
  const { told, others } = toldSetups(equivalenceRows(results, "equivalence"), results);
  const cells = groupBy(withNumbers(equivalenceRows(results, "equivalence_by_cell"), "difference", "margin"), setupKey);
  const setups = told.map(({ key, name, rows: [summary] }) => {
    const judged = (cells.get(key) ?? [])
      .filter(({ verdict }) => verdict !== null)
      .map((row) => ({ ...row, estimate: row.difference }))
      .sort((first, second) => Math.abs(second.difference) / second.margin - Math.abs(first.difference) / first.margin);
    return {
      name,
      judged,
      beyond: judged.filter(({ verdict }) => verdict === "different"),
      isOneDraw: !!summary && cells.has(key) && isOneDraw(summary, results),
    };
  });
  return { setups, others };
}
type Departures = ReturnType<typeof departuresOf>["setups"][number];
type Difference = Departures["judged"][number];

/** "on Morality for A and B, and on Dependency for C". */
function places(rows: Difference[], study: Study): string {
  const phrases = [...groupBy(rows, ({ score }) => score)].map(([score, own]) => {
    const labels = study.conditions
      .filter(({ id }) => own.some(({ condition }) => condition === id))
      .map(({ label }) => label);
    const isEverywhere = labels.length === study.conditions.length;
    const where = isEverywhere ? " in every condition" : ` for ${listOf(labels, MOST.conditions)}`;
    return `on ${scorePhrase(study, score)}${study.conditions.length > 1 ? where : ""}`;
  });
  return clauses(phrases.length > MOST.scores + 1 ? [...phrases.slice(0, MOST.scores), "on further scores"] : phrases);
}

/** Those with a difference beyond the margin, as "higher …" and "lower …". */
function directions({ beyond }: Departures, study: Study) {
  return [...groupBy(beyond, ({ difference }) => (difference > 0 ? "higher" : "lower"))].map(([word, own]) => ({
    word,
    where: places(own, study),
  }));
}

const isEquivalent = ({ verdict }: Difference) => verdict === "equivalent";
const coversStudy = ({ judged }: Departures, { scores, conditions }: Study) =>
  judged.length === scores.length * conditions.length;

/** "by 0.78 points, 90% CI [0.46, 1.09]", to follow "higher" or "lower". */
function byHowMuch(row: Difference, study: Study): string {
  const size = unsigned(row);
  return `by ${amount(POINTS, size.estimate)}${outcomeName(study, row.score).unit}, 90% CI ${brackets(POINTS, size)}`;
}

function largestDifference({ judged: [largest] }: Departures, study: Study): string | false {
  if (!largest) return false;
  const side = sideOf(largest);
  const size =
    side === "unclear"
      ? `${amount(POINTS, largest.estimate)}, 90% CI ${brackets(POINTS, largest)}`
      : `where it was ${side === "above" ? "higher" : "lower"} ${byHowMuch(largest, study)}`;
  return `Its largest difference was ${places([largest], study)}, ${size}.`;
}

function setupParagraph(setup: Departures, study: Study): string {
  const { name, judged, beyond } = setup;
  if (setup.isOneDraw) return `One draw from ${name} gives no verdict on equivalence, since it samples its answers.`;
  if (judged.length === 0) return "";
  if (judged.every(isEquivalent))
    return `The answers of ${name} were equivalent to people's ${coversStudy(setup, study) ? "throughout" : "wherever they could be compared"}.`;

  const alike = study.scores.filter(
    ({ id }) => judged.filter((row) => row.score === id && isEquivalent(row)).length === study.conditions.length,
  );
  const [first, second] = directions(setup, study);
  const [sole] = beyond.length === 1 ? beyond : [];
  return paragraph(
    first
      ? `Beyond the margin, ${name} was ${first.word} than people ${first.where}${sole ? `, ${byHowMuch(sole, study)}` : ""}.`
      : `Nowhere did ${name} differ from people by clearly more than the margin.`,
    second && `It was ${second.word} ${second.where}.`,
    !sole && largestDifference(setup, study),
    alike.length > 0 &&
      `It was equivalent to people${study.conditions.length > 1 ? " in every condition" : ""} on ${listOf(
        alike.map(({ id }) => scorePhrase(study, id)),
        MOST.scores,
      )}.`,
    !first &&
      alike.length === 0 &&
      `However, there was no score on which it was shown to be equivalent to people${study.conditions.length > 1 ? " in all conditions" : ""}.`,
  );
}

/** One sentence on where the closest setup departs from people. */
export function departureHeadline(results: Results): string[] {
  const { study } = results.dataset;
  const [closest] = departuresOf(results).setups;
  const best = rankingOf(results);
  if (!closest || closest.name !== best?.name(best.best) || closest.isOneDraw || closest.judged.length === 0) return [];
  const margins = describeMargins(study);
  const margin = /,| for /.test(margins) ? "a small margin" : margins;
  if (closest.judged.every(isEquivalent))
    return [
      `The means of ${closest.name} were within ${margin} of the people's ${coversStudy(closest, study) ? "throughout" : "wherever they could be compared"}.`,
    ];
  const [largest] = closest.beyond;
  if (!largest)
    return [
      `None of the mean scores of ${closest.name} differed from the people's by clearly more than ${margin}, but the data do not rule out such differences.`,
    ];
  return [
    `The answers of ${closest.name} departed ${closest.beyond.length > 1 ? "furthest " : ""}from people's ${places([largest], study)}, where they were ${largest.difference > 0 ? "higher" : "lower"}.`,
  ];
}

const BEYOND: Record<string, string> = { different: "yes", inconclusive: "cannot tell", equivalent: "no" };

function departuresDisplay(results: Results): Display[] {
  const { study } = results.dataset;
  const setups = departuresOf(results).setups.filter(({ judged, isOneDraw }) => judged.length > 0 && !isOneDraw);
  if (!setups[0]) return [];
  const hasConditions = study.conditions.length > 1;
  const groups = setups.map(({ name, judged, beyond }) => ({
    heading: name,
    rows: judged
      .slice(0, Math.min(MOST.rows, Math.max(MOST.leastRows, beyond.length)))
      .map((row) => [
        labelOf(study.scores, row.score),
        ...(hasConditions ? [labelOf(study.conditions, row.condition)] : []),
        withInterval(POINTS, row),
        entryOf(BEYOND, row.verdict ?? "") ?? "",
      ]),
  }));
  return [
    {
      id: "departures",
      title: `The largest differences from people, for ${setups.length > 1 ? "each model" : setups[0].name}`,
      head: ["Score", ...(hasConditions ? ["Condition"] : []), "Model − people [90% CI]", "Beyond the margin"],
      rows: grouped(groups, "equivalence_by_cell").rows,
      words: hasConditions ? [0, 1, 3] : [0, 2],
      note: `Differences between means, with a margin of ${describeMargins(study)}. The intervals are not corrected for multiple comparisons. These differences were picked as the largest, so they tend to be overstated. All differences are in equivalence_by_cell.csv.`,
    },
  ];
}

export const equivalenceFinding: Finding = {
  topic: "Where the models depart from people",
  part: inCloseness("models"),
  table: "equivalence",
  say(results) {
    const { study } = results.dataset;
    const { setups, others } = departuresOf(results);
    const paragraphs = setups.map((setup) => setupParagraph(setup, study)).filter(Boolean);
    if (paragraphs.length === 0) return "";
    return [
      paragraph(
        `Each mean of a model was set against the people's, with a margin of ${describeMargins(study)}.`,
        "The two are equivalent if the 90% CI of their difference lies within the margin, and the difference is beyond the margin if the CI lies wholly outside; otherwise the data cannot tell.",
        others > 0 &&
          !rankedSetups(results).isFinal &&
          "Only the closest setup of each of the closest models is described here.",
      ),
      ...paragraphs,
    ];
  },
  show: departuresDisplay,
};
