// One description of the designs whose attributes are drawn afresh for each profile: conjoints, and rows with draws.
import { groupBy } from "../base/group-by.js";
import { memoized } from "../base/memoized.js";
import { sumOf } from "../base/sum-of.js";
import { type Draw, fillOpen, weightedCombinations } from "../instrument/draws.js";
import { variablesOf } from "../instrument/item.js";
import {
  type Conjoint,
  conjointsIn,
  type Page,
  type PageSection,
  type Questionnaire,
} from "../instrument/questionnaire.js";
import { combinationsOf, connectedSets, MAX_COMBINATIONS } from "../instrument/ties.js";
import { type Answers, type Variable, valueRange } from "../instrument/variable.js";
import { withoutMarks } from "./prose.js";
import { rowSeries } from "./row-series.js";
import type { Instrument } from "./study.js";

export interface AttributeDesign {
  section: string;
  kind: "conjoint" | "each";
  attributes: Attribute[];
  /** Attributes that are in no tie are drawn independently. */
  ties: Tie[];
  outcomes: AttributeOutcome[];
  /** Task by task, then profile by profile. */
  profiles: Profile[];
}

export interface Attribute {
  id: string;
  label: string;
  /** The first is the reference. `chance` is the share of profiles that have the value. */
  values: { id: string; label: string; chance: number }[];
}

/** Attributes that `never` rules or `unlike` tie together. */
export interface Tie {
  attributes: string[];
  /** The allowed ones, with value ids in the order of `attributes`. Null if `unlike` draws have too many to list. */
  combinations: { values: string[]; chance: number }[] | null;
}

export interface AttributeOutcome {
  id: string;
  label: string;
  kind: "choice" | "rating";
  /** From 0 to 1 for a choice. Null for a number that lacks a bound. */
  range: { min: number; max: number } | null;
  primary: boolean;
}

/** Tasks and profiles are counted from 1. A row of an `each` is a task with one profile. */
export interface Profile {
  task: number;
  profile: number;
  /** By attribute id: the id of the draw that holds its value. */
  draws: ReadonlyMap<string, string>;
  /** By outcome id: the variable that holds the answer and, for a choice, the option that means this profile. */
  answers: ReadonlyMap<string, { variable: string; option: string | null }>;
}

const LONGEST_LABEL = 60;

export const attributeDesigns = memoized((study: Instrument): AttributeDesign[] => {
  const [asked] = study.questionnaires;
  return asked?.sections.flatMap((section) => designsIn(study, asked, [{ section, outerDraws: [] }])) ?? [];
});

/** A choice gives 1 for the chosen profile and 0 for the others. Null if the task was not answered. */
export function profileValue({ answers: sources }: Profile, outcome: string, answers: Answers): number | null {
  const source = sources.get(outcome);
  const given = source && answers.get(source.variable);
  if (!source || given === undefined) return null;
  return Number(source.option === null ? given : given === source.option);
}

/** The ids of the variables and draws that conjoints have for each task. They mean something only when pooled. */
export const conjointColumns = memoized(({ questionnaires: [asked] }: Instrument): ReadonlySet<string> => {
  const profiles = conjointsIn(asked?.sections ?? []).flatMap((conjoint) => conjoint.profiles);
  const items = profiles.flatMap(({ choice, rating }) =>
    [choice, rating].flatMap((id) => asked?.items.get(id ?? "")?.item ?? []),
  );
  const draws = profiles.flatMap(({ draws }) => [...draws.values()]);
  return new Set([...items.flatMap(variablesOf), ...draws].map(({ id }) => id));
});

/** One section of the study file has a copy in each row of the sections around it. */
interface SectionCopy {
  section: PageSection;
  /** The draws of the rows around it. */
  outerDraws: Draw[];
}

function designsIn(study: Instrument, asked: Questionnaire, copies: SectionCopy[]): AttributeDesign[] {
  const section = copies[0]?.section;
  if (!section) return [];
  if (section.conjoint) return [conjointDesign(study, asked, section.id, section.conjoint)];
  const rows = copies.flatMap(({ section, outerDraws }) =>
    section.blocks.map(({ pages, draws = [], sections = [] }) => {
      // An inner section whose rows have draws is a design of its own, with this row's draws as further attributes.
      const inner = rowsWithDraws(sections);
      const taken = new Set<Draw | Page>(inner.flatMap((row) => [...(row.draws ?? []), ...row.pages]));
      const isLeft = (part: Draw | Page) => !taken.has(part);
      return { sections, pages: pages.filter(isLeft), own: draws.filter(isLeft), outerDraws };
    }),
  );
  const tasks = rows.map(({ pages, own, outerDraws }) => ({ pages, draws: [...outerDraws, ...own] }));
  const own = rows[0]?.own.length ? [rowDesign(study, asked, section.id, tasks)] : [];
  const innerCopies = rows.flatMap(({ sections, own, outerDraws }) =>
    sections.map((inner) => ({ section: inner, outerDraws: [...outerDraws, ...own] })),
  );
  const inner = [...groupBy(innerCopies, (copy) => copy.section.id).values()];
  return [
    ...own.filter(({ outcomes }) => outcomes.length > 0),
    ...inner.flatMap((same) => designsIn(study, asked, same)),
  ];
}

function rowsWithDraws(sections: PageSection[]): PageSection["blocks"] {
  return sections
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => (block.draws?.length ? block : rowsWithDraws(block.sections ?? [])));
}

function conjointDesign(
  study: Instrument,
  asked: Questionnaire,
  section: string,
  { written, profiles }: Conjoint,
): AttributeDesign {
  const questions = (["choice", "rating"] as const).flatMap((kind) => {
    const id = written[kind]?.id;
    const variables = profiles.flatMap((profile) => asked.variables.get(profile[kind] ?? "") ?? []);
    return id === undefined ? [] : { id, kind, variables };
  });
  return {
    ...{ section, kind: "conjoint", ...attributesOf(study, [...(profiles[0]?.draws.values() ?? [])]) },
    outcomes: questions.map(({ id, kind, variables }) => outcomeOf(study, id, kind, variables)),
    profiles: profiles.map(({ task, profile, draws, ...items }) => ({
      ...{ task, profile, draws: drawIds([...draws.values()]) },
      answers: new Map(
        questions.map(({ id, kind }) => [
          id,
          { variable: items[kind] ?? "", option: kind === "choice" ? String(profile) : null },
        ]),
      ),
    })),
  };
}

function rowDesign(
  study: Instrument,
  asked: Questionnaire,
  section: string,
  tasks: { pages: Page[]; draws: Draw[] }[],
): AttributeDesign {
  const series = rowSeries(
    asked,
    tasks.map(({ pages }) => pages),
  );
  const questions = series.flatMap(({ name, rows }, place) => {
    const variables = rows.flatMap(({ variable }) => asked.variables.get(variable.id) ?? []);
    const [first] = variables;
    if (!first || first.check || first.measure === "text") return [];
    const id = name && series.findIndex((other) => other.name === name) === place ? name : `${section}_${place + 1}`;
    if (first.measure !== "category")
      return [{ outcome: outcomeOf(study, id, "rating", variables), variables, option: null as string | null }];
    // Of two options, one share gives the other.
    return first.options.slice(first.options.length === 2 ? 1 : 0).map((option) => {
      const { label, ...outcome } = outcomeOf(study, id, "choice", variables);
      const named = {
        id: `${id}:${option.id}`,
        label: `${label}${/\w$/.test(label) ? ":" : ""} ${option.label.includes("{") ? option.id : option.label}`,
        primary: outcome.primary || isPrimary(study, `${id}:${option.id}`),
      };
      return { outcome: { ...outcome, ...named }, variables, option: option.id };
    });
  });
  return {
    ...{ section, kind: "each", ...attributesOf(study, tasks[0]?.draws ?? []) },
    outcomes: questions.map(({ outcome }) => outcome),
    profiles: tasks.map(({ draws }, row) => ({
      ...{ task: row + 1, profile: 1, draws: drawIds(draws) },
      answers: new Map(
        questions.map(({ outcome, variables, option }) => [outcome.id, { variable: variables[row]?.id ?? "", option }]),
      ),
    })),
  };
}

const drawIds = (draws: Draw[]) => new Map(draws.map(({ id, written }) => [written.id, id]));

const isPrimary = ({ definition }: Instrument, id: string) => definition.analysis.primary?.includes(id) ?? true;

/** The label is the question, if that is short and the same for every profile. */
function outcomeOf(
  study: Instrument,
  id: string,
  kind: AttributeOutcome["kind"],
  variables: Variable[],
): AttributeOutcome {
  const [first] = variables;
  const text = first?.text ?? id;
  const isShared = study.questionnaires.every((asked) =>
    variables.every((one) => asked.variables.get(one.id)?.text === text),
  );
  const label = isShared && text.length <= LONGEST_LABEL && !text.includes("{") ? text : id;
  const range = kind === "choice" ? { min: 0, max: 1 } : first ? valueRange(first) : null;
  return { id, label, kind, range, primary: isPrimary(study, id) };
}

/** Describes the draws of one profile. Every other profile's have the same values and chances. */
function attributesOf(study: Instrument, draws: Draw[]): Pick<AttributeDesign, "attributes" | "ties"> {
  const links = draws.map(
    ({ id, tie, unlike }) => tie?.draws ?? [id, ...unlike.filter((other) => draws.some((one) => one.id === other))],
  );
  const sets = connectedSets(links).map((ids) => {
    const members = draws.filter(({ id }) => ids.has(id));
    return { members, combinations: combinationChances(members) };
  });
  const attributes = draws.map((draw): Attribute => {
    const { members = [], combinations } = sets.find((set) => set.members.includes(draw)) ?? {};
    const byValue = groupBy(combinations ?? [], ({ values }) => values[members.indexOf(draw)]);
    const total = sumOf(draw.values, ({ weight }) => weight);
    const values = draw.values.map(({ id, weight, words }) => {
      const text = words[draw.id] ?? id;
      return {
        id,
        label: fillOpen(text, () => "") === text ? withoutMarks(study, text) || id : id,
        chance: combinations ? sumOf(byValue.get(id) ?? [], ({ chance }) => chance) : weight / total,
      };
    });
    return { ...withoutMarks(study, draw.written), id: draw.written.id, values };
  });
  const ties = sets
    .filter(({ members }) => members.length > 1)
    .map(({ members, combinations }) => ({ attributes: members.map(({ written }) => written.id), combinations }));
  return { attributes, ties };
}

/** The chances with which `drawValues` gives each combination of these draws. */
function combinationChances(draws: Draw[]): Tie["combinations"] {
  const tie = draws[0]?.tie;
  if (tie) {
    const weighted = weightedCombinations(tie, draws);
    const total = sumOf(weighted, ({ weight }) => weight);
    return weighted.map(({ values, weight }) => ({ values, chance: weight / total }));
  }
  if (draws.reduce((count, { values }) => count * values.length, 1) > MAX_COMBINATIONS) return null;
  // Draws with `unlike` are made in turn, each among the values that the earlier ones leave.
  const chanceOf = (combination: string[]) =>
    draws.reduce((chance, { values, unlike }, place) => {
      const taken = combination.filter((_, other) => unlike.includes(draws[other]?.id ?? ""));
      const left = values.filter(({ id }) => !taken.includes(id));
      const weight = left.find(({ id }) => id === combination[place])?.weight ?? 0;
      return (chance * weight) / sumOf(left, (value) => value.weight);
    }, 1);
  return combinationsOf(draws.map(({ values }) => values.map(({ id }) => id)))
    .map((values) => ({ values, chance: chanceOf(values) }))
    .filter(({ chance }) => chance > 0);
}
