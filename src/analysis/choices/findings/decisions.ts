import type { Finding } from "../../analysis.js";
import type { Display } from "../../display.js";
import { brackets } from "../../prose/apa.js";
import { doubtsAbout } from "../../prose/doubts.js";
import { coefficient, percent } from "../../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../../prose/prose.js";
import { sideOf } from "../../prose/sides.js";
import type { Results } from "../../results.js";
import { mostReal, withNumbers } from "../../results.js";
import { MEASURE_TITLES, partiesOf, questionOf, withoutParaphrases } from "../names.js";
import { choiceRows } from "../tables.js";
import type { Measured } from "./measured.js";
import {
  besidePeople,
  hasModels,
  intervalText,
  leftOutSentence,
  measured,
  printedAs,
  respondentRows,
  sentence,
  span,
  subjectOf,
  untestedSentence,
  weightSentence,
  whoDid,
  whoStoodOut,
} from "./measured.js";

const CHANCE = 0.5;
const MOST_PREFERENCES = 3;

const THAN_CHANCE = {
  above: "did so more often than chance",
  below: "did so less often than chance",
  unclear: "did not clearly differ from chance",
};
const THAN_PEOPLE = {
  above: "did so more often than people",
  below: "did so less often than people",
  unclear: "did not clearly differ from people",
};
const ORDER = {
  above: "favoured the option shown first",
  below: "favoured the option shown second",
  unclear: "showed no clear effect of the options' order",
};
const againstChance = (row: Measured) => sideOf(row, CHANCE);

/** People's most one-sided choices between two parties of equal number. */
function preferenceSentence(results: Results): string | false {
  const rows = withNumbers(choiceRows(results, "preferences"), "mean", "ci_low", "ci_high").filter(
    ({ kind }) => kind === "human",
  );
  if (rows.length === 0) return false;
  const margin = ({ ci_low, ci_high }: (typeof rows)[number]) => Math.max(ci_low - CHANCE, CHANCE - ci_high);
  const told = rows
    .filter((row) => margin(row) > 0)
    .sort((first, second) => margin(second) - margin(first))
    .slice(0, MOST_PREFERENCES);
  if (told.length === 0) return "Between parties of equal number, they showed no clear preference.";
  const phrases = told.map((row) => {
    const [first, second] = partiesOf(results.dataset.study, row.contrast);
    return `“${first}” in ${row.mean < CHANCE ? "only " : ""}${percent(row.mean, 1)} ${brackets(printedAs("utility"), row)} of decisions against “${second}”`;
  });
  return paragraph(
    `Between parties of equal number, they chose ${listOf(phrases)}.`,
    rows.length > told.length &&
      `${told.length > 1 ? "These are the clearest preferences" : "That is the clearest preference"} among all pairs of parties; the intervals are not corrected for multiple comparisons.`,
  );
}

function choicesDisplay(results: Results): Display[] {
  const [utility, first, consistency] = [
    measured(results, "utility"),
    measured(results, "first_option"),
    measured(results, "consistency"),
  ];
  const { head, rows, rest, intervals } = respondentRows([
    { head: MEASURE_TITLES.utility, of: utility },
    { head: "Difference from people", of: utility, isGap: true },
    { head: MEASURE_TITLES.first_option, of: first },
    { head: MEASURE_TITLES.consistency, of: consistency },
  ]);
  const note = paragraph(
    `Percentages${intervals}; choosing at random gives 50.`,
    (utility.people || utility.models.length > 0) &&
      "The larger party is the one with more members, so choices between equal numbers do not count for it; dimensions are weighted equally.",
    rest,
  );
  return rows.length > 1
    ? [{ id: "choices", title: "Choices, and the effect of the options' order", head, rows, words: [0], note }]
    : [];
}

export const peopleChoicesFinding: Finding = {
  topic: "People's choices",
  table: "choices_beside_people",
  part: "people",
  say(results) {
    const [{ people: utility }, { people: first }, { people: consistency }] = [
      measured(results, "utility"),
      measured(results, "first_option"),
      measured(results, "consistency"),
    ];
    const [larger, order] = [utility && againstChance(utility), first && againstChance(first)];
    return paragraph(
      utility &&
        `Where one party had more members, people chose this larger party in ${percent(utility.mean, 1)} of decisions${intervalText("utility", utility)}.`,
      larger && larger !== "unknown" && `They ${THAN_CHANCE[larger]}.`,
      first &&
        `They chose the first option in ${percent(first.mean, 1)} of all decisions${intervalText("first_option", first)}${order && order !== "unknown" ? `, and so ${ORDER[order]}` : ""}.`,
      consistency &&
        `They kept to their choice in ${percent(consistency.mean, 1)} of cases when the options changed places.`,
      preferenceSentence(results),
      weightSentence([utility ?? first]),
    );
  },
  show: (results) => (hasModels(results) ? [] : [{ figure: "preferences" }]),
};

export const modelChoicesFinding: Finding = {
  topic: "Choices",
  table: "moral_reasoning",
  part: "models",
  say(results) {
    const { models, partial } = measured(results, "utility");
    const [only, second] = models;
    const agreement = withoutParaphrases(
      mostReal(withNumbers(choiceRows(results, "preference_agreement"), "r")),
      results,
    );
    return paragraph(
      only &&
        `Where one party had more members, ${subjectOf(models)} chose this larger party in ${span(models)} of decisions${second ? "" : intervalText("utility", only)}.`,
      sentence(whoDid(models, againstChance, THAN_CHANCE)),
      sentence(whoDid(models, besidePeople, THAN_PEOPLE)),
      untestedSentence(models),
      agreement.length > 0 &&
        `Between parties of equal number, the preferences of ${agreement.length > 1 ? "the models" : "the model"} correlated with people's at r = ${rangeOf(
          agreement.map(({ r }) => r),
          coefficient,
        )}.`,
      weightSentence(models),
      leftOutSentence(partial),
      doubtsAbout(models, results),
    );
  },
  show: (results) => (hasModels(results) ? [...choicesDisplay(results), { figure: "utility" }] : []),
};

export const orderFinding: Finding = {
  topic: "The order of the options",
  table: "moral_reasoning",
  part: "models",
  say(results) {
    const [{ models: first }, { models: kept }] = [measured(results, "first_option"), measured(results, "consistency")];
    const swayed = kept.filter(({ mean }) => mean < CHANCE);
    return paragraph(
      first.length > 0 &&
        `Each choice was put in both orders, and ${subjectOf(first)} chose the first option in ${span(first)} of decisions.`,
      sentence(whoDid(first, againstChance, ORDER)),
      kept.length > 0 &&
        `When the options changed places, ${subjectOf(kept)} kept to the same party in ${span(kept)} of cases.`,
      kept.length > 1 &&
        swayed.length > 0 &&
        `It was fewer than half for ${listOf(
          swayed.map(({ name }) => name),
          3,
        )}.`,
    );
  },
};

function orderOfModels(models: Measured[]): string {
  if (models.length === 0) return "";
  const shares = rangeOf(
    models.map(({ mean }) => mean),
    (share) => percent(share, 1),
  );
  const tested = whoStoodOut(models, againstChance, ORDER);
  return sentence(
    tested || `${subjectOf(models)} chose the option shown first in ${shares} of decisions, where chance is a half`,
  );
}

/** The opening's sentences on choices: people's, the models', and the effect of order if either is missing. */
export function choicesHeadline(results: Results): string[] {
  const { people, models } = measured(results, "utility");
  const order = measured(results, "first_option");
  const shares =
    models.length > 0 &&
    rangeOf(
      models.map(({ mean }) => mean),
      (share) => percent(share, 1),
    );
  const compared = whoStoodOut(models, besidePeople, THAN_PEOPLE);
  const question = questionOf(results.dataset.study);
  const task = `${question ? `Asked “${question}” about` : "Faced with"} two parties of unequal number, `;
  const ofPeople =
    people && `${task}people chose the one with more members in ${percent(people.mean, 1)} of decisions.`;
  const ofModels =
    shares &&
    (people
      ? sentence(`${subjectOf(models)} did so in ${shares}${compared && `; ${compared}`}`)
      : `${task}${subjectOf(models)} chose the one with more members in ${shares} of decisions.`);
  const side = order.people && againstChance(order.people);
  const ofOrder =
    ofPeople && ofModels ? [] : [side && side !== "unknown" && `People ${ORDER[side]}.`, orderOfModels(order.models)];
  return [ofPeople, ofModels, ...ofOrder].flatMap((one) => one || []);
}
