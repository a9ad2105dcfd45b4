import { remembering } from "../../base/remembering.js";
import { sumOf } from "../../base/sum-of.js";
import { decisiveItems, isForModels, itemRule } from "../../instrument/flow.js";
import type { Questionnaires } from "../../instrument/questionnaire.js";
import {
  itemsOf,
  type Page,
  type PageSection,
  type Questionnaire,
  questionnaire,
} from "../../instrument/questionnaire.js";
import { itemsBehind } from "../../instrument/rule.js";
import type { Study } from "../../study/study.js";
import { itemsSureToFit, type SchemaSetup } from "./items-per-request.js";
import { decisiveDemographics } from "./respondent.js";
import { rulesToEnter } from "./steps.js";
import { type AskingWay, WAYS } from "./ways.js";

/** The most calls that one respondent can need. Exact unless random values or answers decide which items are shown. */
export function mostCalls(
  study: Study,
  setup: SchemaSetup & { asking: AskingWay; checks?: boolean },
  condition: string,
): number {
  const { inTurns, manyItems } = WAYS[setup.asking];
  const { separate, turns, waits, items } = (setup.checks ? countsWithChecks : countsOf)(
    questionnaire(study, condition),
    study,
  );
  if (!manyItems) return inTurns ? turns : separate;
  return Math.min(turns, waits + Math.ceil(turns / itemsSureToFit(items, setup)));
}

const countsOf = remembering((asked: Questionnaire, study: Study) => countItems(asked, study, false));
const countsWithChecks = remembering((asked: Questionnaire, study: Study) => countItems(asked, study, true));

function countItems(asked: Questionnaire, study: Study, checks: boolean) {
  const itemsOn = (page: Page) =>
    itemsOf(page).filter((item) => isForModels(asked, item, checks) && itemRule(asked, item.id) !== false);
  const mostOf = (count: (page: Page) => number) => sumOf(asked.sections, (section) => mostIn(section, count));
  const turns = decisiveDemographics(study, asked).length + mostOf((page) => itemsOn(page).length);
  const waits = mostOf(
    (page) => Number(rulesToEnter(page).flatMap(itemsBehind).length > 0) + Number(page.screenOutIf !== undefined),
  );
  const onPages = [...asked.pages.values()].flatMap(itemsOn);
  return {
    separate: onPages.filter(({ check }) => !check).length,
    turns,
    waits,
    items: [...decisiveDemographics(study, asked), ...onPages],
  };
}

function mostIn({ blocks, sample }: PageSection, count: (page: Page) => number): number {
  const counts = blocks.map(({ sections, pages }) =>
    sections ? sumOf(sections, (inner) => mostIn(inner, count)) : sumOf(pages, count),
  );
  return sumOf(counts.sort((left, right) => right - left).slice(0, sample?.size), (each) => each);
}

const takesSample = ({ sample, blocks }: PageSection): boolean =>
  Boolean(sample) || blocks.some(({ sections = [] }) => sections.some(takesSample));

/** Whether some respondents may need fewer calls than the planned maximum, as when the questionnaire branches. */
export function callsVary(study: Questionnaires, { asking, twins }: { asking: AskingWay; twins: boolean }) {
  if (twins || WAYS[asking].manyItems) return true;
  return study.questionnaires.some(
    (asked) =>
      decisiveItems(asked).size > 0 ||
      [...asked.items.keys()].some((id) => typeof itemRule(asked, id) !== "boolean") ||
      (WAYS[asking].inTurns && asked.sections.some(takesSample)),
  );
}
