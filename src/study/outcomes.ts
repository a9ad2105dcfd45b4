import { groupBy } from "../base/group-by.js";
import { memoized } from "../base/memoized.js";
import type { PageSection, Questionnaire } from "../instrument/questionnaire.js";
import { type Score, scoreOf } from "../instrument/score.js";
import { type Answers, isNumeric, type Variable, valueRange } from "../instrument/variable.js";
import { conjointColumns } from "./attribute-designs.js";
import { rowSeries } from "./row-series.js";
import type { Instrument } from "./study.js";

/** One number for each respondent, on which conditions, people and models are compared. */
export interface OutcomeMeasure {
  /** The id of a score or data column, or `column:option` for one option of a choice. */
  id: string;
  label: string;
  /** What is measured. A single item is wrapped as a one-item score, without reverse-scoring. */
  score: Score;
  /** Set if the outcome is the share of respondents who chose this option. Null for a mean. */
  option: string | null;
  /** If the study has no `analysis.primary`, every outcome is primary. */
  primary: boolean;
}

/** An outcome measured at each level of a within-subjects factor. */
export interface RepeatedOutcome {
  id: string;
  label: string;
  factor: string;
  /** A level's outcomes are averaged. */
  levels: { id: string; label: string; outcomes: OutcomeMeasure[] }[];
  primary: boolean;
}

/** A section repeated more often than this counts by default as a sample of stimuli, not a within-subjects factor. */
const MOST_ROWS = 8;
const LONGEST_LABEL = 60;

export function outcomeValue({ score, option }: OutcomeMeasure, answers: Answers): number | null {
  if (option === null) return scoreOf(score, answers);
  const given = answers.get(score.id);
  return given === undefined ? null : Number(given === option);
}

/** An outcome's label: the item's text if it is short and the same for everyone, otherwise its id. */
function labelOf({ questionnaires }: Instrument, { id, text }: Variable) {
  const isShared = questionnaires.every(({ variables }) => variables.get(id)?.text === text);
  return isShared && text.length <= LONGEST_LABEL && !text.includes("{") ? text : id;
}

type PossibleOutcome = OutcomeMeasure & { isDefault: boolean };

/** Each variable's mean, or its options' shares. */
export function outcomesOfVariables(study: Instrument, variables: Variable[]): PossibleOutcome[] {
  const scored = new Set(study.scores.flatMap(({ items }) => items.map(({ id }) => id)));
  const taken = new Set(study.scores.map(({ id }) => id));
  const asked = variables.filter(({ measure, constant }) => measure !== "text" && !constant);
  const wordings = asked.map((variable) => labelOf(study, variable));
  const repeated = new Set(wordings.toSorted().filter((words, index, sorted) => sorted[index + 1] === words));
  const ofVariables = asked.flatMap((variable, index) => {
    const { id } = variable;
    const words = wordings[index] ?? id;
    const label = repeated.has(words) ? id : words;
    const item = isNumeric(variable) ? { ...variable, reverse: false } : variable;
    const score = { id, label, items: [item], facets: {}, range: valueRange(variable), minAnswered: 1 };
    if (variable.measure !== "category")
      return taken.has(id) ? [] : [{ id, label, score, option: null as string | null, isDefault: !scored.has(id) }];
    return variable.options.map((option, place, { length }) => ({
      id: `${id}:${option.id}`,
      label: `${label}${/\w$/.test(label) ? ":" : ""} ${option.label}`,
      score,
      option: option.id,
      isDefault: length !== 2 || place === 1,
    }));
  });
  return ofVariables.map((outcome) => ({ ...outcome, primary: false }));
}

function possibleOutcomes(study: Instrument): PossibleOutcome[] {
  const asked = study.variables.filter(({ id, check }) => !check && !conjointColumns(study).has(id));
  const ofScores = study.scores.map((score) => ({
    id: score.id,
    label: score.label,
    score,
    option: null,
    isDefault: true,
    primary: false,
  }));
  return [...ofScores, ...outcomesOfVariables(study, asked)];
}

/** Finds repeated measures in a repeated section: the item `blame_{who}` is `blame` at one level for each row. */
function repeatedInRows(
  asked: Questionnaire,
  { id: section, blocks }: PageSection,
  outcomes: OutcomeMeasure[],
): Omit<RepeatedOutcome, "primary">[] {
  const inner = blocks
    .flatMap(({ sections = [] }) => sections)
    .flatMap((part) => repeatedInRows(asked, part, outcomes));
  if (blocks.length < 2 || blocks.length > MOST_ROWS || blocks.some(({ row }) => Object.keys(row).length === 0))
    return inner;
  const series = rowSeries(
    asked,
    blocks.map(({ pages }) => pages),
  );
  const places = new Map(
    series.flatMap(({ name, rows }, place) =>
      rows.map(({ variable, level }, row) => [variable.id, { name, place, row, level }]),
    ),
  );
  const inOneRow = outcomes.flatMap((outcome) => {
    const [first, ...others] = outcome.score.items.map(({ id }) => places.get(id));
    if (!first || others.some((other) => other?.row !== first.row)) return [];
    const isItem = outcome.score.id === outcome.score.items[0]?.id;
    const measure = JSON.stringify([[first, ...others].map((one) => one?.place).sort(), outcome.option, isItem]);
    return { ...first, outcome, isItem, measure };
  });
  const found = [...groupBy(inOneRow, ({ measure }) => measure).values()].flatMap((same, index) => {
    const members = same.toSorted((left, right) => left.row - right.row);
    const [{ outcome: first, name, isItem }] = same;
    const isInEveryRow = members.length === blocks.length && members.every(({ row }, place) => row === place);
    if (!isInEveryRow || !members.every(({ outcome }) => haveOneUnit(outcome, first))) return [];
    const stem =
      (isItem ? name : sharedWords(members.map(({ outcome }) => outcome.score.id))) || `${section}_${index + 1}`;
    const id = first.option === null ? stem : `${stem}:${first.option}`;
    const levels = members.map(({ level, outcome }) => ({ id: level, label: level, outcomes: [outcome] }));
    return { id, label: id, factor: section, levels };
  });
  return [...found, ...inner];
}

/** A name for scores that measure one thing in each row, since each is written by hand. It decides nothing. */
function sharedWords(ids: string[]) {
  const [first = [], ...others] = ids.map((id) => id.split("_"));
  return first.filter((word) => others.every((words) => words.includes(word))).join("_");
}

export function haveOneUnit(first: OutcomeMeasure, second: OutcomeMeasure): boolean {
  const unit = ({ option, score: { range } }: OutcomeMeasure) =>
    option === null ? `${range?.min} ${range?.max}` : "share";
  return unit(first) === unit(second);
}

const allOutcomes = memoized((study: Instrument) => {
  const { primary, effects } = study.definition.analysis;
  const possible = possibleOutcomes(study);
  const named = (name: string) => {
    const exact = possible.filter(({ id }) => id === name);
    return exact.length > 0 ? exact : possible.filter(({ score, isDefault }) => isDefault && score.id === name);
  };
  const chosen = new Set(primary?.flatMap(named));
  for (const outcome of possible) outcome.primary = !primary || chosen.has(outcome);
  const single = [...chosen, ...possible.filter((outcome) => outcome.isDefault && !chosen.has(outcome))];

  const declared = (effects?.within ?? []).map(({ id, label, factor, levels }) => ({
    ...{ id, label: label ?? id, factor },
    levels: levels.map((level) => ({
      id: level.id,
      label: level.label ?? level.id,
      outcomes: level.of.flatMap(named),
    })),
  }));
  const membersOf = ({ levels }: Pick<RepeatedOutcome, "levels">) => levels.flatMap(({ outcomes }) => outcomes);
  const covered = new Set<OutcomeMeasure>(declared.flatMap(membersOf));
  const taken = new Set([...possible, ...declared].map(({ id }) => id));
  const paired = new Set(study.definition.sections.filter(({ pairs }) => pairs).map(({ id }) => id));
  const free = possible.filter((outcome) => outcome.isDefault && !covered.has(outcome));
  const found = study.questionnaires
    .slice(0, 1)
    .flatMap((asked) =>
      asked.sections.flatMap((section) => (paired.has(section.id) ? [] : repeatedInRows(asked, section, free))),
    )
    .filter(({ id }) => !taken.has(id) && taken.add(id));
  const repeated = [...declared, ...found].map((one) => ({
    ...one,
    primary: !primary || primary.includes(one.id) || primary.includes(one.id.split(":")[0] ?? ""),
  }));
  return { single, repeated, named };
});

/** The outcomes to analyse, primary ones first: scores, numeric items outside scores, and options' shares. */
export function outcomesOf(study: Instrument): OutcomeMeasure[] {
  return allOutcomes(study).single;
}

export function repeatedOutcomesOf(study: Instrument): RepeatedOutcome[] {
  return allOutcomes(study).repeated;
}

/** The outcomes that a name in the study file refers to. A choice item's id gives its options' shares. */
export function outcomesNamed(study: Instrument, name: string): OutcomeMeasure[] {
  return allOutcomes(study).named(name);
}
