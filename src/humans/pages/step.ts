import { memoized } from "../../base/memoized.js";
import { answerTo, decodeAnswer } from "../../instrument/answer.js";
import { type Next, nextPage, pagesAround, rulesOn } from "../../instrument/flow.js";
import { drawPageOrder, type Presentation } from "../../instrument/presentation.js";
import { itemsOf, type Page, type Questionnaire, questionnaire } from "../../instrument/questionnaire.js";
import type { Answers, Value } from "../../instrument/variable.js";
import {
  demographicsOf,
  listAnswers,
  type ParticipantChanges,
  type ParticipantRow,
} from "../../store/participants/visits.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { presentationOf } from "../presentation.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE } from "../survey.js";
import { explanationField, type ItemResponse } from "./form.js";

/** The page that a participant has reached, with what is needed to find their next one. */
export interface PageStep {
  page: Page;
  /** From 1 in the participant's page order, hidden pages included. Consent and demographics are 0. */
  position: number;
  /** What was randomised for this person. Null on the consent and demographics pages. */
  presentation: Presentation | null;
  /** The stored answers. Loaded only if the questionnaire branches on answers or quotes them. */
  answers: Answers;
}

/** The next page, or null if the visit has ended. Pass `study` as it was when the visit began. */
export async function stepOf(db: Db, study: Study, participant: ParticipantRow): Promise<PageStep | null> {
  return participant.next_page === null ? null : stepAt(db, study, participant, participant.next_page);
}

/** Loads page `id`, which must be the participant's current page or one that they saved. */
export async function stepAt(db: Db, study: Study, participant: ParticipantRow, id: string): Promise<PageStep> {
  const presentation = id === CONSENT_PAGE || id === DEMOGRAPHICS_PAGE ? null : presentationOf(study, participant);
  if (!presentation) return openingStep(study, id);
  const asked = questionnaire(study, presentation.condition);
  const answers = hasBranches(asked) ? await answersOf(db, asked, participant) : new Map();
  const index = presentation.pages.indexOf(id);
  const { page } = nextPage(study, presentation, answers, presentation.pages[index - 1] ?? null);
  if (page?.id !== id) throw new Error(`Revision ${study.revision} does not lead this participant to page ${id}.`);
  return { page, position: index + 1, presentation, answers };
}

/** Builds the consent or demographics page, which come before a condition is assigned. */
export function openingStep(study: Study, id: string): PageStep {
  const groups = id === CONSENT_PAGE ? [] : [{ leadIn: null, instruction: null, items: study.demographics }];
  const page: Page = { id, title: null, text: null, image: null, source: "original", groups };
  return { page, position: 0, presentation: null, answers: new Map() };
}

const hasBranches = memoized(
  ({ quotes, pages }: Questionnaire) => quotes.length > 0 || [...pages.values()].flatMap(rulesOn).length > 0,
);

export async function answersOf(db: Db, asked: Questionnaire, participant: ParticipantRow) {
  const answers = new Map(Object.entries(demographicsOf(participant)));
  for (const stored of await listAnswers(db, participant.number)) {
    const item = asked.items.get(stored.item)?.item;
    if (item) for (const [id, value] of Object.entries(decodeAnswer(item, stored.value))) answers.set(id, value);
  }
  return answers;
}

export async function savedEntries(
  db: Db,
  participant: ParticipantRow,
  { page, position }: PageStep,
): Promise<ItemResponse[]> {
  if (position === 0) {
    const stored = new Map(Object.entries(demographicsOf(participant)));
    return itemsOf(page).flatMap((item) => {
      const [answer, explanation] = [answerTo(item, stored), stored.get(explanationField(item))];
      return answer ? { item, answer, explanation: explanation === undefined ? null : String(explanation) } : [];
    });
  }
  const rows = new Map((await listAnswers(db, participant.number)).map((row) => [row.item, row]));
  return itemsOf(page).flatMap((item) => {
    const row = rows.get(item.id);
    return row ? { item, answer: decodeAnswer(item, row.value), explanation: row.explanation } : [];
  });
}

/** Answers and explanations by form field, which is how demographics are stored. */
export function valuesByField(entries: ItemResponse[]): Record<string, Value> {
  return Object.fromEntries(
    entries.flatMap(({ item, answer, explanation }) => [
      ...Object.entries(answer),
      ...(explanation === null ? [] : [[explanationField(item), explanation]]),
    ]),
  );
}

export function nextAfter(
  study: Study,
  step: PageStep & { presentation: Presentation },
  entries: ItemResponse[],
): Next {
  const answers = new Map([...step.answers, ...entries.flatMap(({ answer }) => Object.entries(answer))]);
  return nextPage(study, step.presentation, answers, step.page.id);
}

export function changesOnReaching({ page, ending }: Next, time: string): ParticipantChanges {
  if (page) return { next_page: page.id };
  if (ending === "undecided") throw new Error("A participant's way hangs on a draw that was not stored.");
  return { next_page: null, status: ending, ...(ending === "complete" && { finished_at: time }) };
}

interface PageProgress {
  /** The current page's number among the questionnaire pages that this participant sees, or 0 before the first. */
  page: number;
  /** The total of pages. Unless `certain`, it is an upper bound that later answers may lower. */
  pages: number;
  certain: boolean;
  /** Whether the page before had the same text and picture. */
  repeated: boolean;
}

const openingProgress = memoized(({ questionnaires }: Study) => ({
  page: 0,
  pages: Math.max(...questionnaires.map((asked) => drawPageOrder(asked, () => 0).length)),
  certain: !questionnaires.some(hasBranches),
  repeated: false,
}));

export function progressOf(study: Study, { page, position, presentation, answers }: PageStep): PageProgress {
  if (!presentation) return openingProgress(study);
  const asked = questionnaire(study, presentation.condition);
  const order = presentation.pages;
  const { behind, ahead, certain } = hasBranches(asked)
    ? pagesAround(asked, presentation, answers, page.id)
    : { behind: order.slice(0, position - 1), ahead: order.length - position, certain: true };
  const [previous, current] = [asked.pages.get(behind.at(-1) ?? ""), asked.pages.get(page.id)];
  const repeated = !page.table && current?.text === previous?.text && current?.image?.file === previous?.image?.file;
  return { page: behind.length + 1, pages: behind.length + 1 + ahead, certain, repeated };
}
