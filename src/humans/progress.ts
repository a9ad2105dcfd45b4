import { isDeepStrictEqual } from "node:util";
import { drawPageOrder } from "../instrument/presentation.js";
import { itemsOf, type Page, questionnaire } from "../instrument/questionnaire.js";
import type { Value } from "../instrument/variable.js";
import { changeFinishers } from "../store/participants/places.js";
import {
  addSavedPage,
  changeParticipant,
  leavePage,
  listOwnAnswers,
  listSavedPages,
  type ParticipantRow,
  readParticipant,
  type Visit,
} from "../store/participants/visits.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";
import { admit } from "./assignment.js";
import { afterConsent } from "./enrolment.js";
import { type Answer, type FormReading, focusLosses, readForm } from "./form.js";
import { pageOrderOf } from "./presentation.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE, type Survey } from "./survey.js";

/** The page that a participant has to answer. */
export interface Step {
  page: Page;
  /** From 1 in the participant's own order. The pages before the questionnaire are 0. */
  position: number;
  /** The questionnaire's length. */
  pages: number;
  previous: Page | null;
  following: string | null;
}

/** `replayed` repeats what is stored, as a double click does. `unchanged` brought other answers, which were not taken. */
export type Submission = { outcome: "saved" | "replayed" | "unchanged" } | ({ outcome: "refused" } & FormReading);

export { pageOrderOf };

/** Null once the participant has left or finished. `study` must be the participant's own revision. */
export function stepOf(study: Study, participant: ParticipantRow): Step | null {
  const { next_page: id, condition } = participant;
  if (id === null) return null;
  const order = pageOrderOf(participant);
  if (order === null || condition === null) return stepBeforeQuestionnaire(study, id);
  const { pages } = questionnaire(study, condition);
  const page = pages.get(id);
  if (!page) throw new Error(`Revision ${study.revision} has no page ${id}.`);
  const position = order.indexOf(id) + 1;
  const previous = pages.get(order[position - 2] ?? "") ?? null;
  return { page, position, pages: order.length, previous, following: order[position] ?? null };
}

const openings = new WeakMap<Study, Omit<Step, "following">>();

function stepBeforeQuestionnaire(study: Study, id: string): Step {
  const opening = openings.get(study) ?? {
    page: {
      ...{ id: DEMOGRAPHICS_PAGE, title: null, text: null, image: null, source: "original" },
      groups: [{ leadIn: null, instruction: null, items: study.demographics }],
    },
    position: 0,
    previous: null,
    pages: Math.max(...study.questionnaires.map((each) => drawPageOrder(each, () => 0).length)),
  };
  openings.set(study, opening);
  return { ...opening, following: null, ...(id === CONSENT_PAGE && { page: { ...opening.page, id, groups: [] } }) };
}

/** Checks and stores the answers to `pageId`. They are on disk when this resolves, and never stored twice. */
export async function savePage(
  survey: Survey,
  visit: Visit,
  pageId: string,
  form: URLSearchParams,
): Promise<Submission> {
  const { study, store } = survey;
  const step = stepOf(study, visit);
  if (!step) return sentAgain(survey, visit, pageId, form);
  if (pageId !== step.page.id) {
    const journey = [CONSENT_PAGE, DEMOGRAPHICS_PAGE, ...(pageOrderOf(visit) ?? [])];
    const passed = journey.slice(0, journey.indexOf(step.page.id)).includes(pageId);
    return passed
      ? sentAgain(survey, visit, pageId, form)
      : { outcome: "refused", answers: [], problems: [], stray: true };
  }
  const reading = readForm(itemsOf(step.page), form, study.definition.language);
  if (reading.stray || reading.problems.length > 0) return { outcome: "refused", ...reading };

  const now = survey.now();
  const saved = await store.write(async (db) => {
    const advance = step.position === 0 ? leaveOpeningPage : leaveQuestionnairePage;
    if (!(await advance(db, survey, visit, step, reading.answers))) return false;
    if (pageId === CONSENT_PAGE) return true;
    const page = {
      participant: visit.number,
      position: step.position,
      page: pageId,
      token: visit.token,
      saved_at: now.toISOString(),
      seconds: Math.max(0, now.getTime() - Date.parse(visit.active_at ?? now.toISOString())) / 1000,
      focus_losses: study.definition.fielding.quality.focusLoss ? focusLosses(form) : null,
    };
    const answers = step.position === 0 ? [] : reading.answers;
    const rows = answers.map((answer) => ({ ...answer, participant: visit.number, value: String(answer.value) }));
    await addSavedPage(db, page, rows);
    return true;
  });
  return saved ? { outcome: "saved" } : sentAgain(survey, visit, pageId, form);
}

async function sentAgain(survey: Survey, visit: Visit, pageId: string, form: URLSearchParams): Promise<Submission> {
  const { study, store } = survey;
  const { status, condition, demographics } = await readParticipant(store.reader, visit.number);
  if (pageId === CONSENT_PAGE || status === "withdrawn") return { outcome: "replayed" };
  const page = condition === null ? undefined : questionnaire(study, condition).pages.get(pageId);
  const items = page ? itemsOf(page) : study.demographics;
  if (items.length === 0) return { outcome: "replayed" };
  // Only the link that saved a page learns whether it matches, or a panel ID would let anyone guess at the answers.
  const saved = await listSavedPages(store.reader, visit.number);
  if (!saved.some(({ page, token }) => page === pageId && token === visit.token)) return { outcome: "unchanged" };

  const { answers, problems } = readForm(items, form, study.definition.language);
  const ids = items.map(({ id }) => id);
  const stored = page ? fieldsOf(await listOwnAnswers(store.reader, visit.number, ids)) : JSON.parse(demographics);
  const sent = fieldsOf(page ? answers.map((answer) => ({ ...answer, value: String(answer.value) })) : answers);
  return { outcome: problems.length === 0 && isDeepStrictEqual(sent, stored) ? "replayed" : "unchanged" };
}

function fieldsOf(answers: Answer[]): Record<string, Value> {
  return Object.fromEntries(
    answers.flatMap(({ item, value, explanation }) => [
      [item, value],
      ...(explanation === null ? [] : [[`${item}_explanation`, explanation]]),
    ]),
  );
}

async function leaveOpeningPage(db: Db, survey: Survey, visit: Visit, step: Step, answers: Answer[]) {
  const participant = await readParticipant(db, visit.number);
  if (participant.next_page !== step.page.id) return false;
  const demographics = fieldsOf(answers);
  const changes =
    step.page.id === CONSENT_PAGE
      ? await afterConsent(db, survey, participant)
      : await admit(db, survey, participant, demographics);
  const active_at = survey.now().toISOString();
  await changeParticipant(db, visit.number, { ...changes, demographics: JSON.stringify(demographics), active_at });
  return true;
}

async function leaveQuestionnairePage(db: Db, survey: Survey, visit: Visit, { page, following }: Step) {
  const time = survey.now().toISOString();
  const ending = following === null && { status: "complete" as const, finished_at: time };
  const left = await leavePage(db, visit.number, page.id, { next_page: following, active_at: time, ...ending });
  if (left && ending) await changeFinishers(db, visit, 1);
  return left;
}
