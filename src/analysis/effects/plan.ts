import { entryOf } from "../../base/record.js";
import type { Draw } from "../../instrument/draws.js";
import type { Factor } from "../../instrument/factors.js";
import { itemRule } from "../../instrument/flow.js";
import type { Questionnaire } from "../../instrument/questionnaire.js";
import { holds, type Rule } from "../../instrument/rule.js";
import type { Score } from "../../instrument/score.js";
import type { Profile } from "../../study/attribute-designs.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import { type OutcomeMeasure, outcomesOf, type RepeatedOutcome, repeatedOutcomesOf } from "../../study/outcomes.js";
import type { Study } from "../../study/study.js";
import { worded } from "../prose/apa.js";
import { listOf, spoken } from "../prose/prose.js";
import {
  type DesignCell,
  declaredContrasts,
  defaultContrasts,
  interactionCount,
  MOST_INTERACTIONS,
  type PlannedContrast,
  simpleContrasts,
} from "./contrasts.js";

/** An outcome with the contrasts that its design allows. */
export interface PlannedOutcome {
  id: string;
  label: string;
  primary: boolean;
  isShare: boolean;
  /** Determines the unit and the equivalence margin. */
  score: Score;
  /** The measures to average at each level of a within-subjects factor. Usually one level with one measure. */
  levels: OutcomeMeasure[][];
  /** Whether an earlier answer decides who is asked, so that the groups compared were not formed at random. */
  selfSelected: boolean;
  contrasts: PlannedContrast[];
  simpleEffects: PlannedContrast[];
  /** The factors that are crossed, and their cells. `within` is the id of the factor that `levels` belong to. */
  design: { factors: Factor[]; within: string | null; cells: DesignCell[] };
}

export interface EffectsPlan {
  outcomes: PlannedOutcome[];
  /** Sentences on which outcomes are left out, and why. */
  notes: string[];
}

/** The limit for each sample. Outcomes that the study names as primary are kept even beyond it. */
export const MOST_EFFECTS = 1000;

const itemsOf = (outcomes: OutcomeMeasure[]) => outcomes.flatMap(({ score }) => score.items.map(({ item }) => item));

function testsAnswer(rule: Rule, { items }: Pick<Questionnaire, "items">): boolean {
  if (typeof rule === "boolean") return false;
  if ("item" in rule) return items.has(rule.item);
  const parts = "all" in rule ? rule.all : "any" in rule ? rule.any : "not" in rule ? [rule.not] : [];
  return parts.some((part) => testsAnswer(part, { items }));
}

/** A draw of one row of an `each` describes that row alone, so it is not tested on the answers to the others. */
function answersOfOtherRows(study: Study, draw: string): Set<string> {
  const shows = ({ draws }: Profile) => [...draws.values()].includes(draw);
  const rows = attributeDesigns(study).flatMap(({ profiles }) => (profiles.some(shows) ? profiles : []));
  return new Set(rows.flatMap((row) => (shows(row) ? [] : [...row.answers.values()].map(({ variable }) => variable))));
}

const LONGEST_VALUE = 30;

/** A draw's value by the words that respondents saw, unless they are a whole passage. */
function shortName(draw: string, { id, words }: Draw["values"][number]): string {
  const text = entryOf(words, draw);
  return text && text.length <= LONGEST_VALUE && !/[{*\n]/.test(text) ? text : spoken(id);
}

/** Gives a function that finds the contrasts which the design allows on an outcome. */
export function planner(study: Study) {
  const { contrasts: declared = [], draws = [] } = study.definition.analysis.effects ?? {};
  const unknown = new Set([...study.items, ...study.demographics].map(({ id }) => id));
  const mayShow = (questionnaire: Questionnaire, item: string, drawn: [string, string][] = []) =>
    holds(itemRule(questionnaire, item), { draws: new Map(drawn), answers: new Map(), unknown }) !== false;
  const pattern = (shown: boolean[]) => (shown.includes(true) ? shown.map(Number).join("") : null);
  const known = new Map<string, Pick<PlannedOutcome, "contrasts" | "simpleEffects" | "design">>();

  const ofOtherRows = new Map(draws.map((draw) => [draw, answersOfOtherRows(study, draw)]));

  function ofDraws(levels: OutcomeMeasure[][]): PlannedContrast[] {
    const items = itemsOf(levels.flat());
    const variables = levels.flat().flatMap(({ score }) => score.items.map(({ id }) => id));
    const meets = (draw: string) => variables.some((id) => !ofOtherRows.get(draw)?.has(id));
    const named = study.questionnaires[0]?.draws.filter(({ id }) => draws.includes(id) && meets(id)) ?? [];
    return (levels.length > 1 ? [] : named).flatMap(({ id, label, values }) => {
      const cells = values.map(({ id: value }) => ({
        ...{ condition: null, level: 0, draw: { id, value }, levels: { [id]: value } },
        shows: pattern(study.questionnaires.flatMap((one) => items.map((item) => mayShow(one, item, [[id, value]])))),
      }));
      return defaultContrasts(
        [{ id, label, levels: values.map((value) => ({ id: value.id, label: `${label} ${shortName(id, value)}` })) }],
        cells,
      );
    });
  }

  return (levels: OutcomeMeasure[][], within?: Factor) => {
    const cells = study.questionnaires.flatMap((questionnaire, index) =>
      levels.map((outcomes, level): DesignCell => {
        const shown = itemsOf(outcomes).map((item) => mayShow(questionnaire, item));
        const own = within && { [within.id]: within.levels[level]?.id ?? "" };
        return {
          ...{ condition: questionnaire.condition, level, levels: { ...study.conditions[index]?.levels, ...own } },
          shows: !shown.includes(false) ? "all" : within ? null : pattern(shown),
        };
      }),
    );
    const factors = [...study.factors.filter(({ levels }) => levels.length > 1), ...(within ? [within] : [])];
    const key = JSON.stringify([within, cells.map(({ shows }) => shows)]);
    const crossed = known.get(key) ?? {
      contrasts: [...declaredContrasts(declared, cells), ...defaultContrasts(factors, cells)],
      simpleEffects: simpleContrasts(factors, cells),
      design: { factors, within: within?.id ?? null, cells },
    };
    known.set(key, crossed);
    return {
      ...crossed,
      contrasts: [...crossed.contrasts, ...ofDraws(levels)],
      isPartial: cells.some(({ shows }) => shows !== "all"),
      isTooCrossed: interactionCount(factors) > MOST_INTERACTIONS,
    };
  };
}

function factorOf({ factor, levels }: RepeatedOutcome, { factors }: Study): Factor {
  const id = factors.some((other) => other.id === factor) ? `${factor}_row` : factor;
  return { id, label: spoken(factor), levels: levels.map(({ id, label }) => ({ id, label: worded(label) })) };
}

function planOf(study: Study): EffectsPlan {
  const { primary: named, effects } = study.definition.analysis;
  const repeated = repeatedOutcomesOf(study);
  const candidates = [
    ...repeated.map((one) => ({ one, levels: one.levels.map((at) => at.outcomes), within: factorOf(one, study) })),
    ...(study.conditions.length > 1 || effects?.draws.length ? outcomesOf(study) : []).map((one) => {
      return { one, levels: [[one]], within: undefined };
    }),
  ].sort((first, second) => Number(second.one.primary) - Number(first.one.primary));
  const contrastsOf = planner(study);
  const outcomes: PlannedOutcome[] = [];
  const [partial, branched, surplus]: [string[], string[], string[]] = [[], [], []];
  const notes = new Set<string>();
  let room = MOST_EFFECTS;
  for (const { one, levels, within } of candidates) {
    const { id, label, primary } = one;
    const [first] = levels.flat();
    const isNamed = named !== undefined && primary;
    if (!first) continue;
    const items = itemsOf(levels.flat());
    const selfSelected = study.questionnaires.some((own) =>
      items.some((item) => testsAnswer(itemRule(own, item), own)),
    );
    const { isPartial, isTooCrossed, ...planned } = contrastsOf(levels, within);
    const { contrasts } = planned;
    if (isTooCrossed) notes.add(`The design has over ${MOST_INTERACTIONS} interactions; declare those that you need.`);
    if (isPartial) partial.push(id);
    if (contrasts.length === 0) continue;
    if (selfSelected && !isNamed) branched.push(id);
    else if ((contrasts.length > room || surplus.length > 0) && !isNamed) surplus.push(id);
    else {
      room -= contrasts.length;
      const isShare = first.option !== null;
      outcomes.push({ id, label, primary, isShare, score: first.score, levels, selfSelected, ...planned });
    }
  }
  const note = (ids: string[], words: string) => ids.length > 0 && notes.add(`${words}: ${listOf(ids, 8)}.`);
  note(partial, "Not shown whole in every condition, and so contrasted only between conditions that show the same");
  note(branched, "Left out unless named in analysis.primary, because an earlier answer decides who is asked");
  note(
    outcomes.filter(({ selfSelected }) => selfSelected).map(({ id }) => id),
    "Asked only after certain answers, so that a contrast need not be an effect of the condition",
  );
  note(surplus, `Left out unless named in analysis.primary, to keep to ${MOST_EFFECTS} effects for each sample`);
  return { outcomes, notes: [...notes] };
}

const plans = new WeakMap<Study, EffectsPlan>();

export function effectsPlan(study: Study): EffectsPlan {
  const plan = plans.get(study) ?? planOf(study);
  plans.set(study, plan);
  return plan;
}
