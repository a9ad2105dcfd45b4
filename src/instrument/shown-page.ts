import { memoized } from "../base/memoized.js";
import { answerInWords, answerTo, isBareOther, isNonAnswer } from "./answer.js";
import type { Draw } from "./draws.js";
import { fillOpen } from "./draws.js";
import { type Item, variablesOf } from "./item.js";
import type { Presentation } from "./presentation.js";
import { type ItemGroup, type Page, type Questionnaires, questionnaire } from "./questionnaire.js";
import { type Facts, holds } from "./rule.js";

/** CommonMark lets a backslash make any ASCII punctuation literal. These are the marks that could start markup. */
const MARKUP = /[\\`*_[\]<>|~&!]|^\(|(?<=^\s*)[-+#=]|(?<=^\s*\d+)[.)]/gm;

/** A page in this respondent's item and option order, with placeholders filled. The same object if unchanged. */
export function shownPage(
  study: Questionnaires,
  presentation: Presentation,
  facts: Facts,
  page: Page,
  shown: ItemGroup[],
): Page {
  const groups = shown.map((group) => {
    const items = inOrder(group.items, presentation.items.get(page.id)).map((item): Item => {
      const order = presentation.options.get(item.id);
      return order && "options" in item ? { ...item, options: inOrder(item.options, order) } : item;
    });
    return same(items, group.items) ? group : { ...group, items };
  });
  const table = page.table && { ...page.table, rows: inOrder(page.table.rows, presentation.items.get(page.table.id)) };
  const ordered = table ? { ...page, groups, table } : same(groups, page.groups) ? page : { ...page, groups };
  const { draws, quotes } = questionnaire(study, presentation.condition);
  if (draws.length + quotes.length === 0) return ordered;
  const lookUp = wordsOf(study, presentation, facts);
  return withTexts(ordered, (text) => fillOpen(text, lookUp));
}

/** The draw that fills each placeholder. */
export const drawsByPlaceholder = memoized(
  (draws: Draw[]) =>
    new Map(draws.flatMap((draw) => Object.keys(draw.values[0]?.words ?? {}).map((name) => [name, draw]))),
);

function wordsOf(study: Questionnaires, { condition }: Presentation, facts: Facts) {
  const { draws, quotes, items } = questionnaire(study, condition);
  const lookUp = (name: string): string | undefined => {
    const draw = drawsByPlaceholder(draws).get(name);
    if (draw) {
      const text = draw.values.find(({ id }) => id === facts.draws.get(draw.id))?.words[name];
      return text && fillOpen(text, lookUp);
    }
    const quote = quotes.find(({ id }) => id === name);
    if (!quote) return undefined;
    const item = items.get(quote.item ?? "")?.item ?? study.demographics.find(({ id }) => id === quote.item);
    const answer = item && answerTo(item, facts.answers);
    const written = quote.texts.find(({ when }) => holds(when, facts))?.text;
    const quotable = answer && !isNonAnswer(item, answer) && !(quote.otherwise && isBareOther(item, answer));
    if (written !== undefined || !quotable || quote.texts.length > 0)
      return fillOpen(written ?? quote.otherwise, lookUp);
    // Fill the labels first, so that text which the respondent typed is never searched for placeholders.
    const labelled = withTexts(item, (text) => fillOpen(text, lookUp));
    const literal = (value: string | number) =>
      typeof value === "string" && study.definition.markdown ? value.replace(MARKUP, "\\$&") : value;
    const typed = new Set(variablesOf(item).flatMap(({ id, measure }) => (measure === "text" ? id : [])));
    const safe = Object.entries(answer).map(([id, value]) => [id, typed.has(id) ? literal(value) : value]);
    return answerInWords(labelled, Object.fromEntries(safe)).join(", ");
  };
  return lookUp;
}

function inOrder<T extends { id: string }>(parts: T[], order: string[] | undefined) {
  if (!order) return parts;
  const places = new Map(order.map((id, place) => [id, place]));
  return parts.toSorted(
    (left, right) => (places.get(left.id) ?? order.length) - (places.get(right.id) ?? order.length),
  );
}

function same<T>(left: T[], right: T[]) {
  return left.length === right.length && left.every((part, index) => part === right[index]);
}

const UNWORDED = new Set(["showIf", "validIf", "screenOutIf", "facets", "files", "unsettled", "tie", "written"]);

/** Changes every text inside a page or an item, whatever its type. Parts in which nothing changes are not copied. */
export function withTexts<T>(part: T, change: (text: string) => string): T {
  if (typeof part === "string") return change(part) as T;
  if (part === null || typeof part !== "object") return part;
  const before = Object.entries(part);
  const after = before.map(([key, value]) => (UNWORDED.has(key) ? value : withTexts(value, change)));
  if (after.every((value, index) => value === before[index]?.[1])) return part;
  return (Array.isArray(part) ? after : Object.fromEntries(before.map(([key], index) => [key, after[index]]))) as T;
}

export function textsIn(part: unknown): string[] {
  if (part === null || typeof part !== "object") return typeof part === "string" ? [part] : [];
  return Object.entries(part).flatMap(([key, value]) => (UNWORDED.has(key) ? [] : textsIn(value)));
}
