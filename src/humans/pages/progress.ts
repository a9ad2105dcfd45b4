import { isDeepStrictEqual } from "node:util";
import { encodeAnswer } from "../../instrument/answer.js";
import { type Next, nextPage } from "../../instrument/flow.js";
import type { Presentation } from "../../instrument/presentation.js";
import { itemsOf, questionnaire } from "../../instrument/questionnaire.js";
import {
  addSavedPage,
  changeParticipant,
  leavePage,
  listSavedPages,
  readParticipant,
  type Visit,
} from "../../store/participants/visits.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { admit } from "../assignment.js";
import { countProgress } from "../counting.js";
import { afterConsent } from "../enrolment.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE, type LiveSurvey } from "../survey.js";
import { type FormReading, focusLosses, type ItemResponse, readForm } from "./form.js";
import { dropOutdated, type FormSource, isFrom } from "./going-back.js";
import { secondsOnPage } from "./page-time.js";
import { withoutRevisit } from "./revisits.js";
import { changesOnReaching, nextAfter, type PageStep, savedEntries, stepAt, stepOf, valuesByField } from "./step.js";

/**
 * The result of submitting a page. If it was saved before, the outcome is `replayed` for the same answers (a double
 * click), or `unchanged` for different ones, which are ignored.
 */
type Submission =
  | { outcome: "saved" | "replayed" | "unchanged" }
  | ({ outcome: "refused"; step: PageStep; secondsLeft: number } & Omit<FormReading, "entries">);

/** Checks and stores the answers to a page. They are on disk when this resolves, and never stored twice. */
export async function savePage(
  survey: LiveSurvey,
  visit: Visit,
  source: FormSource,
  form: URLSearchParams,
): Promise<Submission> {
  const { study, store } = survey;
  const pageId = source.page;
  const step = await stepOf(store.reader, study, visit);
  if (!step) return sentAgain(survey, visit, pageId, form);
  if (!isFrom(source, step)) {
    const journey = [CONSENT_PAGE, DEMOGRAPHICS_PAGE, ...(step.presentation?.pages ?? [])];
    const passed = journey.slice(0, journey.indexOf(step.page.id)).includes(pageId);
    return passed
      ? sentAgain(survey, visit, pageId, form)
      : { outcome: "refused", step, secondsLeft: 0, problems: [], stray: true };
  }
  const now = survey.now();
  const seconds = secondsOnPage(visit, step.page, now);
  const secondsLeft = visit.origin === "preview" ? 0 : Math.max(0, Math.ceil((step.page.minSeconds ?? 0) - seconds));
  // A simulation searches for answers that meet `validIf`, but cannot find one for every pattern.
  const items = itemsOf(step.page).map((item) =>
    visit.origin === "simulated" && item.validIf !== undefined ? { ...item, validIf: undefined } : item,
  );
  const { entries, problems, stray } = readForm(items, form, study.definition.language);
  const isTimeUp = seconds >= (step.page.maxSeconds ?? Infinity);
  if (stray || (problems.length > 0 && !isTimeUp) || secondsLeft > 0)
    return { outcome: "refused", step, secondsLeft, problems, stray };

  const saved = await store.write(async (db) => {
    if (!(await leave(db, survey, visit, step, entries))) return false;
    if (pageId === CONSENT_PAGE) return true;
    const page = {
      participant: visit.number,
      position: step.position,
      page: pageId,
      token: visit.token,
      saved_at: now.toISOString(),
      seconds,
      focus_losses: study.definition.fielding.quality.focusLoss ? focusLosses(form) : null,
    };
    const rows = (step.presentation ? entries : []).map(({ item, answer, explanation }) => ({
      participant: visit.number,
      item: item.id,
      value: encodeAnswer(item, answer),
      explanation,
    }));
    await addSavedPage(db, page, rows);
    return true;
  });
  return saved ? { outcome: "saved" } : sentAgain(survey, visit, pageId, form);
}

async function sentAgain(survey: LiveSurvey, visit: Visit, pageId: string, form: URLSearchParams): Promise<Submission> {
  const { study, store } = survey;
  const participant = await readParticipant(store.reader, visit.number);
  const { status, condition } = participant;
  if (pageId === CONSENT_PAGE || status === "withdrawn") return { outcome: "replayed" };
  const written = condition === null ? undefined : questionnaire(study, condition).pages.get(pageId);
  if ((written ? itemsOf(written) : study.demographics).length === 0) return { outcome: "replayed" };
  // Compare answers only if this link saved them, or an impostor could learn them by submitting guesses.
  const saved = await listSavedPages(store.reader, visit.number);
  if (!saved.some(({ page, token }) => page === pageId && token === visit.token)) return { outcome: "unchanged" };

  const step = await stepAt(store.reader, study, participant, pageId);
  const { entries, problems } = readForm(itemsOf(step.page), form, study.definition.language);
  const stored = await savedEntries(store.reader, participant, step);
  const mayBeSaved = problems.length === 0 || step.page.maxSeconds !== undefined;
  const same = mayBeSaved && isDeepStrictEqual(valuesByField(entries), valuesByField(stored));
  return { outcome: same ? "replayed" : "unchanged" };
}

/** Moves the participant past this page. False if a concurrent request already did. */
async function leave(db: Db, survey: LiveSurvey, visit: Visit, step: PageStep, entries: ItemResponse[]) {
  const { page, presentation } = step;
  const active_at = survey.now().toISOString();
  if (presentation) {
    const next = await nextFrom(db, survey.study, visit, { ...step, presentation }, entries);
    if (!next) return false;
    const changes = changesOnReaching(next, active_at);
    const revisits = next.page && visit.revisits !== null ? withoutRevisit(visit, page.id) : null;
    const place = { number: visit.number, page: page.id, revisits: visit.revisits };
    const left = await leavePage(db, place, { ...changes, active_at, revisits });
    if (left) await countProgress(db, visit, changes);
    return left;
  }
  const participant = await readParticipant(db, visit.number);
  if (participant.next_page !== page.id) return false;
  const demographics = valuesByField(entries);
  const changes =
    page.id === CONSENT_PAGE
      ? await afterConsent(db, survey, participant)
      : await admit(db, survey, participant, demographics);
  await changeParticipant(db, visit.number, { ...changes, demographics: JSON.stringify(demographics), active_at });
  await countProgress(db, participant, changes);
  return true;
}

/** Where `entries` lead. For someone who has gone back, this first drops what they outdate. Null if they have moved. */
async function nextFrom(
  db: Db,
  study: Study,
  visit: Visit,
  step: PageStep & { presentation: Presentation },
  entries: ItemResponse[],
): Promise<Next | null> {
  if (visit.revisits === null) return nextAfter(study, step, entries);
  const { next_page, revisits } = await readParticipant(db, visit.number);
  if (next_page !== step.page.id || revisits !== visit.revisits) return null;
  return nextPage(study, step.presentation, await dropOutdated(db, study, visit, step, entries), step.page.id);
}
