import { memoized } from "../base/memoized.js";
import { isManipulationCheck } from "./answer.js";
import type { Item } from "./item.js";
import type { Presentation } from "./presentation.js";
import {
  type ItemGroup,
  itemsOf,
  type Page,
  type Questionnaire,
  type Questionnaires,
  questionnaire,
} from "./questionnaire.js";
import { allOf, anyOf, type Facts, holds, itemsBehind, type Rule } from "./rule.js";
import { shownPage } from "./shown-page.js";
import type { Answers } from "./variable.js";

/** `undecided`: a screen-out rule depends on an unknown answer, such as a model's unreadable reply. */
type Ending = "complete" | "screened_out" | "undecided";

export type Next = { page: Page; ending?: never } | { page?: never; ending: Ending };

/** `undecided`: whether the item is shown, or its wording, depends on an unknown answer. */
export type Exposure = "shown" | "not_shown" | "undecided";

/**
 * The page after `after` (null for the first) as this respondent sees it: ordered, with placeholders filled. `answers`
 * includes demographics; `unknown` names the items whose answers could not be read.
 */
export function nextPage(
  study: Questionnaires,
  presentation: Presentation,
  answers: Answers,
  after: string | null,
  unknown?: ReadonlySet<string>,
): Next {
  const asked = questionnaire(study, presentation.condition);
  const last = after === null ? -1 : presentation.pages.indexOf(after);
  if (after !== null && last < 0) throw new Error(`Page ${after} is not among this respondent's pages.`);
  // An unknown value makes later items that depend on it unknown too, so evaluate from the first page.
  const spreads = (unknown?.size ?? 0) > 0 || presentation.draws.size < asked.draws.length;
  const way = walk(asked, presentation, answers, unknown, spreads ? 0 : Math.max(0, last));
  for (let step = way.next(); ; step = way.next()) {
    if (step.done) return { ending: step.value };
    const { index, page, groups, facts } = step.value;
    if (index > last && groups) return { page: shownPage(study, presentation, facts, page, groups) };
  }
}

export function* pagesShown(
  study: Questionnaires,
  presentation: Presentation,
  answers: Answers,
  unknown?: ReadonlySet<string>,
): Generator<Page> {
  const asked = questionnaire(study, presentation.condition);
  for (const { page, groups, facts } of walk(asked, presentation, answers, unknown))
    if (groups) yield shownPage(study, presentation, facts, page, groups);
}

/** Gives a look-up of whether an item was shown to a respondent who finished with these answers. */
export function exposureOf(
  study: Questionnaires,
  presentation: Presentation,
  answers: Answers,
  unknown?: ReadonlySet<string>,
): (item: string) => Exposure {
  const asked = questionnaire(study, presentation.condition);
  const exposures = new Map<string, Exposure>();
  const way = walk(asked, presentation, answers, unknown);
  let reached = 0;
  let step = way.next();
  for (; !step.done; step = way.next()) {
    reached = step.value.index + 1;
    for (const { items } of step.value.groups ?? []) for (const { id } of items) exposures.set(id, "shown");
    for (const id of step.value.undecided) exposures.set(id, "undecided");
  }
  const beyond = step.value === "undecided" ? presentation.pages.slice(reached) : [];
  for (const page of beyond.flatMap((id) => asked.pages.get(id) ?? []))
    for (const { id } of itemsOf(page)) if (itemRule(asked, id) !== false) exposures.set(id, "undecided");
  return (item) => exposures.get(item) ?? "not_shown";
}

/** An item's display rule combined with its group's and page's. False if the questionnaire lacks the item. */
export function itemRule({ items }: Questionnaire, item: string): Rule {
  const place = items.get(item);
  return place ? allOf([place.page.showIf, place.group.showIf, place.item.showIf]) : false;
}

/** The page's `screenOutIf`, and every `showIf` on it. */
export function rulesOn(page: Page): Rule[] {
  return [page.screenOutIf, ...[page, ...page.groups, ...itemsOf(page)].map(({ showIf }) => showIf)].filter(
    (rule) => rule !== undefined,
  );
}

/** The ids of the items whose answers are tested by a rule or quoted in a text. */
export const decisiveItems = memoized(
  ({ pages }: Questionnaire): ReadonlySet<string> => new Set([...pages.values()].flatMap(rulesOn).flatMap(itemsBehind)),
);

/**
 * Models skip items marked as unfinished (`unsettled`), and checks on which nothing depends. With `checks`, they get
 * every manipulation check.
 */
export function isForModels(asked: Questionnaire, item: Item, checks = false) {
  if (item.unsettled) return false;
  return !item.check || decisiveItems(asked).has(item.id) || (checks && isManipulationCheck(item));
}

/**
 * For a respondent on page `at`: the ids of the pages seen so far, and the most pages that can still follow. `certain`
 * is false if later answers may skip some of those.
 */
export function pagesAround(asked: Questionnaire, presentation: Presentation, answers: Answers, at: string) {
  const behind: string[] = [];
  for (const { page, groups } of walk(asked, presentation, answers)) {
    if (page.id === at) break;
    if (groups) behind.push(page.id);
  }
  const left = presentation.pages.slice(presentation.pages.indexOf(at)).flatMap((id) => asked.pages.get(id) ?? []);
  const unanswered = new Set(left.flatMap(itemsOf).map(({ id }) => id));
  const facts = { draws: presentation.draws, answers, unknown: unanswered };
  const chances = left.slice(1).map((page) => holds(pageRule(page), facts));
  const ahead = chances.filter((shown) => shown !== false).length;
  return { behind, ahead, certain: !chances.includes(null) };
}

/** The rule under which a person sees any part of a page. Cached: each request evaluates it for all later pages. */
const pageRule = memoized((page: Page) => {
  const ofGroup = ({ showIf, items }: ItemGroup) =>
    allOf([showIf, items.length === 0 || anyOf(items.map((item) => item.showIf ?? true))]);
  return withoutQuotes(allOf([page.showIf, worthReading(page) || anyOf(page.groups.map(ofGroup))]));
});

/** Drops the `quotes` tests, which require that a quoted answer be readable. People's answers always are. */
export function withoutQuotes(rule: Rule): Rule {
  if (typeof rule === "boolean") return rule;
  if ("all" in rule) return allOf(rule.all.map(withoutQuotes));
  return "any" in rule ? anyOf(rule.any.map(withoutQuotes)) : "quotes" in rule || rule;
}

/** Whether a page has text or a picture to show even if rules hide all its items. */
function worthReading(page: Page) {
  return page.groups.length === 0 || (!page.continues && (page.text !== null || page.image !== null));
}

interface Stop {
  index: number;
  page: Page;
  /** The page's groups, holding only the items that are shown. Null if the page is skipped. */
  groups: ItemGroup[] | null;
  undecided: string[];
  facts: Facts;
}

/** Yields each page with what its display rules show. Rules test only earlier answers. */
function* walk(
  asked: Questionnaire,
  presentation: Presentation,
  answers: Answers,
  unreadable?: ReadonlySet<string>,
  start = 0,
): Generator<Stop, Ending> {
  const unknown = new Set(unreadable);
  const facts = { draws: presentation.draws, answers, unknown };
  for (let index = start; index < presentation.pages.length; index++) {
    const page = asked.pages.get(presentation.pages[index] ?? "");
    if (!page) throw new Error(`Condition ${asked.condition} has no page ${presentation.pages[index]}.`);
    const undecided: string[] = [];
    // Later items may refer to a text-only group, so if it is unknown whether that is shown, the same goes for them.
    let passagesKnown: null | true = true;
    const groups = page.groups.flatMap((group) => {
      if (group.items.length === 0) {
        const shown = holds(group.showIf, facts);
        if (shown === null) passagesKnown = null;
        return shown ? group : [];
      }
      const items = group.items.filter((item) => {
        const shown = holds(allOf([page.showIf, group.showIf, item.showIf]), facts) && passagesKnown;
        if (shown === null) undecided.push(item.id);
        return shown;
      });
      return items.length === group.items.length ? group : items.length > 0 ? { ...group, items } : [];
    });
    for (const id of undecided) unknown.add(id);

    const open = holds(page.showIf, facts);
    const shown = open === true && (groups.length > 0 || worthReading(page));
    yield { index, page, groups: shown ? groups : null, undecided, facts };

    const out = page.screenOutIf === undefined ? false : holds(allOf([page.showIf, page.screenOutIf]), facts);
    if (out !== false) return out ? "screened_out" : "undecided";
  }
  return "complete";
}
