import { answerTo } from "../../instrument/answer.js";
import { decisiveItems, isForModels, nextPage } from "../../instrument/flow.js";
import type { Item } from "../../instrument/item.js";
import { itemsOf, type Page, type Questionnaire, questionnaire } from "../../instrument/questionnaire.js";
import { holds, itemsBehind, type Rule } from "../../instrument/rule.js";
import { passageOf } from "../../instrument/story.js";
import type { Answers } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import type { PromptStep } from "../prompts/prompt.js";
import { decisiveDemographics, type PlannedRespondent } from "./respondent.js";
import { withScreenersPassed } from "./screeners.js";
import { pageWhere } from "./views.js";

/** A model's position in a questionnaire. It is immutable, so a conversation can be continued from any turn. */
export interface Cursor {
  answers: Answers;
  unknown: ReadonlySet<string>;
  /** The last page reached. `left` holds the stimuli and items up to that page that have not been sent yet. */
  page: string | null;
  left: PromptStep[];
  /** For cost estimates: follow every branch that is not ruled out. */
  everyBranch?: true;
}

/** Whether the item must still be asked. `givenItems`, taken from a real participant, never are, even if left blank. */
function isOpen({ role, known }: PlannedRespondent, item: Item) {
  return !role.twin?.givenItems.has(item.id) && !answerTo(item, known);
}

export function startOf(study: Study, respondent: PlannedRespondent): Cursor {
  const { presentation, known } = respondent;
  const asked = questionnaire(study, presentation.condition);
  const demographics = decisiveDemographics(study, asked).filter((item) => isOpen(respondent, item));
  const decisive = [...demographics, ...[...decisiveItems(asked)].flatMap((id) => asked.items.get(id)?.item ?? [])];
  return {
    answers: known,
    unknown: new Set(decisive.flatMap((item) => (item.unsettled && isOpen(respondent, item) ? item.id : []))),
    page: null,
    left: demographics.flatMap((item) => (item.unsettled ? [] : { item, instruction: null })),
  };
}

/**
 * The content of the next request: up to `most` items with the stimuli before them. It ends early if what follows
 * depends on the answer to one of those items. Null once no item is left.
 */
export function takeSteps(study: Study, respondent: PlannedRespondent, from: Cursor, most: number) {
  const asked = questionnaire(study, respondent.presentation.condition);
  const steps: PromptStep[] = [];
  const items: Item[] = [];
  let { page, left } = from;
  let shown = 0;
  for (let index = 0; items.length < most; ) {
    const step = left[index++];
    if (step) {
      steps.push(step);
      if (!step.item) continue;
      items.push(step.item);
      shown = steps.length;
      continue;
    }
    const next = pageAfter(study, respondent, { ...from, page });
    if (!next || dependsOn(asked, respondent.presentation.pages, page, next.id, items)) {
      left = [];
      break;
    }
    [page, left, index] = [next.id, stepsOf(asked, next, page, respondent), 0];
  }
  if (items.length === 0) return null;
  const taken = new Set(steps);
  const rest = [...steps.slice(shown), ...left.filter((step) => !taken.has(step))];
  return { steps: steps.slice(0, shown), items, cursor: { ...from, page, left: rest } };
}

function pageAfter(forPeople: Study, { presentation }: PlannedRespondent, cursor: Cursor): Page | undefined {
  const study = withScreenersPassed(forPeople);
  const { answers, unknown, page: after, everyBranch } = cursor;
  if (!everyBranch) return nextPage(study, presentation, answers, after, unknown).page;

  const { pages } = questionnaire(study, presentation.condition);
  const facts = { draws: presentation.draws, answers, unknown };
  for (const id of presentation.pages.slice(presentation.pages.indexOf(after ?? "") + 1)) {
    const page = pages.get(id);
    const shown = page && pageWhere(study, presentation, facts, page, (rule) => holds(rule, facts) !== false);
    if (shown) return shown;
  }
  return undefined;
}

export function rulesToEnter(page: Page): (Rule | undefined)[] {
  return [page, ...page.groups, ...itemsOf(page)].map(({ showIf }) => showIf);
}

/** Whether a branching or screening rule between two pages depends on any of these items. */
function dependsOn(asked: Questionnaire, order: string[], from: string | null, to: string, items: Item[]) {
  if (!items.some(({ id }) => decisiveItems(asked).has(id))) return false;
  const path = order.slice(Math.max(0, order.indexOf(from ?? "")), order.indexOf(to) + 1);
  const rules = path
    .flatMap((id) => asked.pages.get(id) ?? [])
    .flatMap((page) => [
      ...(page.id === from ? [] : rulesToEnter(page)),
      page.id === to ? undefined : page.screenOutIf,
    ]);
  const behind = new Set(rules.flatMap(itemsBehind));
  return items.some(({ id }) => behind.has(id));
}

function stepsOf(asked: Questionnaire, page: Page, before: string | null, respondent: PlannedRespondent): PromptStep[] {
  const { title, text } = passageOf(page);
  // A picture that stays from one page to the next is sent once, since every later request pays for each copy.
  const pictureOn = (id: string | null) => asked.pages.get(id ?? "")?.image?.file;
  const image = pictureOn(before) === pictureOn(page.id) ? null : page.image;
  const steps: PromptStep[] = [];
  // The later parts of a split page repeat its stimulus, which the model already has in its context.
  if (!page.continues && (title || text || image))
    steps.push({ passage: { title, text, image }, ...(page.id === asked.introduction?.id && { introduction: true }) });
  for (const { leadIn, instruction, items } of page.groups) {
    if (leadIn) steps.push({ passage: { title: null, text: leadIn, image: null }, leadIn: true });
    for (const item of items)
      if (isForModels(asked, item, respondent.checks) && isOpen(respondent, item)) steps.push({ item, instruction });
  }
  return steps;
}
