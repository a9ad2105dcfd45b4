import { isDeepStrictEqual } from "node:util";
import { encodeAnswer } from "../../instrument/answer.js";
import { itemsOf, questionnaire } from "../../instrument/questionnaire.js";
import {
  addSavedPage,
  changeParticipant,
  deleteSavedPage,
  leavePage,
  listSavedPages,
  readParticipant,
  type Visit,
} from "../../store/participants/visits.js";
import type { Db } from "../../store/tables.js";
import { admit } from "../assignment.js";
import { changeStanding, countProgress } from "../counting.js";
import { afterConsent } from "../enrolment.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE, type LiveSurvey } from "../survey.js";
import { type FormReading, focusLosses, type ItemResponse, readForm } from "./form.js";
import { changesOnReaching, nextAfter, type PageStep, savedEntries, stepAt, stepOf, valuesByField } from "./step.js";

/**
 * The result of submitting a page. If it was saved before, the outcome is `replayed` for the same answers (a double
 * click), or `unchanged` for different ones, which are ignored.
 */
type Submission =
  | { outcome: "saved" | "replayed" | "unchanged" }
  | ({ outcome: "refused"; step: PageStep; secondsLeft: number } & Omit<FormReading, "entries">);

/** A page's time runs from the saving of the page before. Within this many seconds it counts as only just opened. */
const OPENING_SECONDS = 2;

function secondsOnPage({ active_at }: Visit, now: Date) {
  return Math.max(0, now.getTime() - Date.parse(active_at ?? now.toISOString())) / 1000;
}

/** How long a timed page may still be shown. Reloading it wins no time, except in a preview. Null for other pages. */
export function timeAllowed(visit: Visit, { page: { maxSeconds } }: PageStep, now: Date): number | null {
  if (maxSeconds === undefined) return null;
  const spent = visit.origin === "preview" ? 0 : Math.max(0, secondsOnPage(visit, now) - OPENING_SECONDS);
  return Math.max(0, maxSeconds - spent);
}

/** Checks and stores the answers to `pageId`. They are on disk when this resolves, and never stored twice. */
export async function savePage(
  survey: LiveSurvey,
  visit: Visit,
  pageId: string,
  form: URLSearchParams,
): Promise<Submission> {
  const { study, store } = survey;
  const step = await stepOf(store.reader, study, visit);
  if (!step) return sentAgain(survey, visit, pageId, form);
  if (pageId !== step.page.id) {
    const journey = [CONSENT_PAGE, DEMOGRAPHICS_PAGE, ...(step.presentation?.pages ?? [])];
    const passed = journey.slice(0, journey.indexOf(step.page.id)).includes(pageId);
    return passed
      ? sentAgain(survey, visit, pageId, form)
      : { outcome: "refused", step, secondsLeft: 0, problems: [], stray: true };
  }
  const now = survey.now();
  const seconds = secondsOnPage(visit, now);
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
    const changes = changesOnReaching(nextAfter(survey.study, { ...step, presentation }, entries), active_at);
    const left = await leavePage(db, visit.number, page.id, { ...changes, active_at });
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

/** Deletes a preview's last saved page and returns its answers. Real participants cannot go back. */
export function goBack({ store, study }: LiveSurvey, visit: Visit): Promise<ItemResponse[]> {
  return store.write(async (db) => {
    const participant = await readParticipant(db, visit.number);
    const last = (await listSavedPages(db, visit.number)).at(-1);
    if (!last || participant.origin !== "preview" || participant.status === "withdrawn") return [];
    const entries = await savedEntries(db, participant, await stepAt(db, study, participant, last.page));
    const items = entries.map(({ item }) => item.id);
    await deleteSavedPage(db, visit.number, last.page, items);
    await changeStanding(db, participant, { status: "started", finished_at: null, next_page: last.page });
    return entries;
  });
}
