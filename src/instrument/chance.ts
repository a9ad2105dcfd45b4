import { memoized } from "../base/memoized.js";
import { namesIn } from "./draws.js";
import { isForModels } from "./flow.js";
import { type Item, variablesOf } from "./item.js";
import type { Page, PageSection, Questionnaire } from "./questionnaire.js";
import { drawTestsIn, type Rule } from "./rule.js";
import { drawsByPlaceholder, textsIn } from "./shown-page.js";
import { passageOf, storyOf } from "./story.js";

const isReordered = (shuffle: boolean | undefined, parts: { id: string; fixed?: boolean }[]) =>
  Boolean(shuffle) && parts.filter(({ fixed }) => !fixed).length > 1;

/** Tests of whether a draw or a drawn order decides how a part of the questionnaire reads, or whether it is shown. */
function chanceIn({ draws, quotes }: Questionnaire) {
  const isRule = (rule: Rule | undefined) => drawTestsIn(rule).length > 0;
  const names = new Set(drawsByPlaceholder(draws).keys());
  const isWording = (part: unknown) =>
    names.size > 0 && textsIn(part).some((text) => namesIn(text).some((name) => names.has(name)));
  for (const { id, texts, otherwise } of quotes)
    if (isWording(otherwise) || texts.some(({ when, text }) => isRule(when) || isWording(text))) names.add(id);
  return {
    isRule,
    isWording,
    isStimulus: (page: Page) => isWording(passageOf(page)) || isReordered(page.table?.shuffle, page.table?.rows ?? []),
    isItem: (item: Item) =>
      isRule(item.showIf) || isWording(item) || ("shuffle" in item && isReordered(item.shuffle, item.options)),
  };
}

/** A separate request holds the item and the stimuli before it, but no other item, and no order of items or pages. */
function askedSeparately(asked: Questionnaire): Item[] {
  const { isRule, isWording, isStimulus, isItem } = chanceIn(asked);
  const isDrawnPassage = memoized((passage: object) => isWording(passage));
  const reached: Item[] = [];
  // A rule can hide a stimulus from every later request.
  let isAllReached = asked.introduction !== null && isStimulus(asked.introduction);
  for (const page of asked.pages.values()) {
    isAllReached ||= isRule(page.showIf);
    for (const group of page.groups) {
      isAllReached ||= isRule(group.showIf);
      const inContext =
        isAllReached ||
        isStimulus(page) ||
        isWording([group.leadIn, group.instruction]) ||
        (asked.draws.length > 0 && storyOf(asked, group).some(isDrawnPassage));
      reached.push(...group.items.filter((item) => inContext || isItem(item)));
    }
  }
  return reached;
}

/** The ids of the pages whose place, or presence, is drawn. */
function drawnPages({ blocks, shuffle, sample }: PageSection): string[] {
  const isDrawn = (shuffle && blocks.length > 1) || (sample && sample.size < blocks.length);
  return blocks.flatMap(({ pages, sections = [] }) =>
    isDrawn ? pages.map(({ id }) => id) : sections.flatMap(drawnPages),
  );
}

/** A conversation holds all that came before, so chance reaches every item from its first appearance on. */
function askedInTurns(asked: Questionnaire, checks: boolean): Item[] {
  const { isRule, isWording, isStimulus, isItem } = chanceIn(asked);
  const moved = new Set(asked.sections.flatMap(drawnPages));
  const reached: Item[] = [];
  let hasAppeared = false;
  for (const page of asked.pages.values()) {
    hasAppeared ||= moved.has(page.id) || isRule(page.showIf) || isStimulus(page);
    for (const { showIf, leadIn, instruction, shuffle, items } of page.groups) {
      const sent = items.filter((item) => isForModels(asked, item, checks));
      hasAppeared ||= isRule(showIf) || isWording([leadIn, instruction]) || isReordered(shuffle, items);
      for (const item of sent) {
        hasAppeared ||= isItem(item);
        if (hasAppeared) reached.push(item);
      }
    }
  }
  return reached;
}

const idsOf = (items: Item[]) => new Set(items.flatMap(variablesOf).map(({ id }) => id));

/**
 * The variables whose prompts can differ between two repeats of a model in one condition, through what is drawn for
 * each. Where that is hard to tell, a variable is included.
 */
export function variablesReachedByChance(asked: Questionnaire, asking: string, checks = false): Set<string> {
  if (asking === "item") return idsOf(askedSeparately(asked));
  const reached = askedInTurns(asked, checks);
  if (asking === "conversation" || reached.length === 0) return idsOf(reached);
  // A request with many items also shows the later ones, and where it ends depends on the provider and the answers.
  return idsOf([...asked.items.values()].map(({ item }) => item));
}
