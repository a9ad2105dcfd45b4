import { sumOf } from "../../base/sum-of.js";
import { ruleOf } from "../../instrument/flow.js";
import { itemsOf, type Page, type Questionnaire, questionnaire, type Section } from "../../instrument/questionnaire.js";
import { itemsBehind } from "../../instrument/rule.js";
import type { Study } from "../../study/study.js";
import { decisiveDemographics } from "./respondent.js";
import { isForModels, rulesToEnter } from "./steps.js";
import { TURN_FORMS } from "./turn-forms.js";
import type { AskingWay } from "./ways.js";

const knownCounts = new WeakMap<Questionnaire, Record<AskingWay, number>>();

/** The most calls that one respondent can need. It is exact where no rule tests a draw or an answer. */
export function mostCalls(study: Study, asking: AskingWay, condition: string): number {
  const asked = questionnaire(study, condition);
  const counts = knownCounts.get(asked) ?? countsOf(study, asked);
  knownCounts.set(asked, counts);
  return counts[asking];
}

function countsOf(study: Study, asked: Questionnaire): Record<AskingWay, number> {
  const itemsOn = (page: Page) =>
    itemsOf(page).filter((item) => isForModels(asked, item) && ruleOf(asked, item.id) !== false);
  const mostOf = (count: (page: Page) => number) => sumOf(asked.sections, (section) => mostIn(section, count));
  const turns = decisiveDemographics(study, asked).length + mostOf((page) => itemsOn(page).length);
  const waits = mostOf(
    (page) => Number(rulesToEnter(page).flatMap(itemsBehind).length > 0) + Number(page.screenOutIf !== undefined),
  );
  const alone = [...asked.pages.values()].flatMap(itemsOn).filter(({ check }) => !check);
  return {
    item: alone.length,
    conversation: turns,
    questionnaire: Math.min(turns, waits + Math.ceil(turns / TURN_FORMS.questionnaire.mostItems)),
  };
}

function mostIn({ blocks, sample }: Section, count: (page: Page) => number): number {
  const counts = blocks.map(({ sections, pages }) =>
    sections ? sumOf(sections, (inner) => mostIn(inner, count)) : sumOf(pages, count),
  );
  return sumOf(counts.sort((left, right) => right - left).slice(0, sample?.size), (each) => each);
}
