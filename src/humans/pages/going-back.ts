// Going back deletes nothing. Later answers stay stored for as long as they apply, and the person passes each page again.

import { answerTo } from "../../instrument/answer.js";
import { pagesShown } from "../../instrument/flow.js";
import type { Presentation } from "../../instrument/presentation.js";
import { itemsOf, questionnaire } from "../../instrument/questionnaire.js";
import type { Answers } from "../../instrument/variable.js";
import { pageSavedBefore } from "../../store/participants/later-visits.js";
import {
  demographicsOf,
  keepOnlySaved,
  type ParticipantRow,
  readParticipant,
} from "../../store/participants/visits.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { changeStanding, countProgress } from "../counting.js";
import { DEMOGRAPHICS_PAGE, type LiveSurvey } from "../survey.js";
import { FOCUS_FIELD, filledForm, type ItemResponse } from "./form.js";
import { secondsOnPage } from "./page-time.js";
import { revisitFrom, withRevisits, wordingOf, wordingsOn } from "./revisits.js";
import { answersOf, type PageStep, savedEntries, stepAt, stepOf } from "./step.js";

/** Which page a form came from. `wording` tells a page from the same one as it read before an earlier answer changed. */
export interface FormSource {
  page: string;
  wording?: string | null;
}

export function isFrom({ page, wording }: FormSource, step: PageStep): boolean {
  return page === step.page.id && (!wording || wording === wordingOf(step.page));
}

export function canEverGoBack(study: Study, visit: ParticipantRow): boolean {
  return study.definition.fielding.back === true || visit.origin === "preview";
}

/**
 * The saved page to which this visit can go back from `step`, or from its end if that is null. A preview can go back
 * from anywhere, which is `previewOnly` where a participant could not.
 */
export async function wayBack(db: Db, study: Study, visit: ParticipantRow, step: PageStep | null) {
  if (!canEverGoBack(study, visit) || visit.status === "withdrawn") return null;
  const previous = await pageSavedBefore(db, visit.number, step?.position);
  // Pages copied from another visit were answered by whoever had the same panel ID, and must not be shown.
  if (previous?.source !== visit.number) return null;
  // The demographics, which are no page of the questionnaire, decided eligibility and the condition.
  const target = visit.condition === null ? undefined : questionnaire(study, visit.condition).pages.get(previous.page);
  const isOpen =
    study.definition.fielding.back === true &&
    [step?.page, target].every((page) => page !== undefined && page.maxSeconds === undefined);
  return isOpen || visit.origin === "preview" ? { previous, previewOnly: !isOpen } : null;
}

/**
 * Returns to the page before, and keeps `form` for when the person comes forward again. Does nothing if the form is
 * not from their current page, so a double click goes back once. `source` is null on the page that ends a visit.
 */
export function goBack(
  { store, study, now }: LiveSurvey,
  { number }: ParticipantRow,
  source: FormSource | null,
  form: URLSearchParams,
): Promise<void> {
  return store.write(async (db) => {
    const visit = await readParticipant(db, number);
    const step = await stepOf(db, study, visit);
    const isCurrent = step && source ? isFrom(source, step) : step === source;
    const way = isCurrent && (await wayBack(db, study, visit, step));
    if (!way) return;

    const { page, position, seconds, focus_losses } = way.previous;
    const target = await stepAt(db, study, visit, page);
    const answered = filledForm(await savedEntries(db, visit, target), study.definition.language);
    if (focus_losses !== null) answered.set(FOCUS_FIELD, String(focus_losses));
    const left = step ? [revisitFrom(step.page, form, secondsOnPage(visit, step.page, now()))] : [];
    const revisits = withRevisits(visit, [revisitFrom(target.page, answered, seconds), ...left]);
    // Sending a preview's demographics again draws a new order of pages.
    if (position === 0) await keepOnlySaved(db, number, { pages: [], items: [] });
    const active_at = now().toISOString();
    await changeStanding(db, visit, { status: "started", finished_at: null, next_page: page, active_at, revisits });
    await countProgress(db, visit, {});
  });
}

/**
 * Makes room for a page's new `entries`. Deletes what it held, the later pages that are no longer reached, and the later
 * answers whose question is no longer asked or reads differently. Returns the answers that hold now, with `entries`.
 */
export async function dropOutdated(
  db: Db,
  study: Study,
  visit: ParticipantRow,
  { page: sent, presentation }: PageStep & { presentation: Presentation },
  entries: ItemResponse[],
): Promise<Answers> {
  const before = await answersOf(db, questionnaire(study, presentation.condition), visit);
  const answeredAs = new Map([...pagesShown(study, presentation, before)].flatMap((page) => [...wordingsOn(page)]));
  const answers = new Map(Object.entries(demographicsOf(visit)));
  const kept = { pages: [DEMOGRAPHICS_PAGE], items: [] as string[] };
  // Pages are found one at a time, so each rule and quote sees only the answers that were kept before it.
  for (const page of pagesShown(study, presentation, answers)) {
    if (page.id === sent.id) {
      for (const [id, value] of entries.flatMap(({ answer }) => Object.entries(answer))) answers.set(id, value);
      continue;
    }
    const wordings = wordingsOn(page);
    const unchanged = itemsOf(page).filter(({ id }) => wordings.get(id) === answeredAs.get(id));
    for (const item of unchanged)
      for (const [id, value] of Object.entries(answerTo(item, before) ?? {})) answers.set(id, value);
    kept.pages.push(page.id);
    kept.items.push(...unchanged.map(({ id }) => id));
  }
  await keepOnlySaved(db, visit.number, kept);
  return answers;
}
