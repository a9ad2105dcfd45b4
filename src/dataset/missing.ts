import type { MissingReason } from "../analysis/dataset.js";
import { memoized } from "../base/memoized.js";
import { exposureOf } from "../instrument/flow.js";
import { type Item, nonAnswerId, variablesOf } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import { itemsOf, type Page, type PageSection, questionnaire } from "../instrument/questionnaire.js";
import type { Answers, Value } from "../instrument/variable.js";
import type { Study } from "../study/study.js";

/** What one respondent was shown and answered. */
export interface Way {
  presentation: Presentation;
  answers: Answers;
  /** Branching rules may test these too. */
  demographics?: Record<string, Value>;
  /** Why an item has no answer, or null if it should not count as missing. `place` is its page's index. */
  unanswered(item: Item, place: number): MissingReason | null;
  /** Items that were put to a model and gave no readable answer. */
  unreadable?: ReadonlySet<string>;
}

/** A page's items, each with the ids of its variables. */
const variablesOn = memoized((page: Page) =>
  itemsOf(page).map((item) => ({ item, ids: variablesOf(item).map(({ id }) => id) })),
);

function isAnswered(ids: string[], answers: Answers): boolean {
  for (const id of ids) if (answers.has(id)) return true;
  return false;
}

/** Why each unanswered item has no value, by item id. Undefined if nothing is missing. */
export function missingOf(study: Study, { presentation, answers, demographics = {}, unanswered, unreadable }: Way) {
  const { pages } = questionnaire(study, presentation.condition);
  const missing = new Map<string, MissingReason>();
  const open: { item: Item; reason: MissingReason }[] = [];
  presentation.pages.forEach((id, place) => {
    const page = pages.get(id);
    for (const { item, ids } of page ? variablesOn(page) : []) {
      if (item.nonAnswers && answers.has(nonAnswerId(item))) missing.set(item.id, "non_answer");
      else if (unreadable?.size && unreadable.has(item.id)) missing.set(item.id, "unreadable");
      else if (!isAnswered(ids, answers)) {
        const reason = unanswered(item, place);
        if (reason) open.push({ item, reason });
      }
    }
  });
  if (open.length === 0) return missing.size > 0 ? missing : undefined;

  const known = new Map([...Object.entries(demographics), ...answers]);
  const byAnswers = exposureOf(study, presentation, known, unreadable);
  // Branching rules must treat an item that was never reached as unknown, not as skipped.
  const untold = open.flatMap(({ item, reason }) =>
    reason === "skipped" || byAnswers(item.id) !== "shown" ? [] : item.id,
  );
  const exposure =
    untold.length > 0 ? exposureOf(study, presentation, known, new Set([...(unreadable ?? []), ...untold])) : byAnswers;
  for (const { item, reason } of open) {
    const shown = exposure(item.id);
    if (shown === "not_shown" || reason === "not_shown") missing.set(item.id, "not_shown");
    else if (unreadable?.size && byAnswers(item.id) === "undecided") missing.set(item.id, "behind_unreadable");
    else missing.set(item.id, shown === "undecided" && reason === "skipped" ? "unknown" : reason);
  }
  return missing;
}

/** How far a respondent got in the questionnaire. */
export interface Completion {
  finished: boolean;
  nextPage: string | null;
  /** False where an import did not say which pages they got. */
  pagesKnown: boolean;
}

/** Why each item is unanswered, for a respondent who could skip items or stop early. */
export function missingOfPerson(
  study: Study,
  presentation: Presentation,
  answers: Answers,
  progress: Completion,
  demographics?: Way["demographics"],
) {
  const asked = questionnaire(study, presentation.condition);
  const hasAnswer = (id: string) => {
    const page = asked.pages.get(id);
    return !!page && variablesOn(page).some(({ ids }) => isAnswered(ids, answers));
  };
  const { pages } = presentation;
  const stoppedAt = () =>
    progress.nextPage === null ? pages.findLastIndex(hasAnswer) + 1 : pages.indexOf(progress.nextPage);
  const reached = progress.finished ? pages.length : stoppedAt();
  const sampled = new Set(progress.pagesKnown ? [] : asked.sections.flatMap(sampledPages));
  const unanswered = (_: Item, place: number) => {
    const page = pages[place] ?? "";
    if (sampled.has(page) && !hasAnswer(page)) return "unknown";
    return place < reached ? "skipped" : "not_reached";
  };
  return missingOf(study, { presentation, answers, demographics, unanswered });
}

function sampledPages({ sample, blocks }: PageSection): string[] {
  return blocks.flatMap(({ pages, sections = [] }) =>
    sample ? pages.map(({ id }) => id) : sections.flatMap(sampledPages),
  );
}
