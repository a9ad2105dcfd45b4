import { remembering } from "../../base/remembering.js";
import { FOCUS_FIELD } from "../../humans/pages/form.js";
import { type PageStep, progressOf } from "../../humans/pages/step.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { sizeOf } from "../../instrument/picture.js";
import { itemsOf, type Page } from "../../instrument/questionnaire.js";
import { picturesServedAt } from "../../study/markdown-pictures.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { picturesPath } from "../context.js";
import { renderView } from "../views.js";
import { type Entered, problemInWords } from "./controls.js";
import { languageOf } from "./language.js";
import { type Frame, framedPage } from "./pages.js";
import { questionCard } from "./widgets.js";

export interface FailedSubmission extends Entered {
  notice?: InterfaceKey;
  secondsLeft?: number;
}

const NAMED_LENGTH = 160;

export function questionPage(
  frame: Frame & { study: Study },
  step: PageStep,
  path: string,
  sent?: FailedSubmission,
  secondsAllowed: number | null = null,
): string {
  const { study } = frame;
  const { page, position } = step;
  const { say } = languageOf(study);
  const prose = proseOf(study);
  const { certain, repeated, ...reached } = progressOf(study, step);
  const before = study.demographics.length > 0 ? 1 : 0;
  const counts = { page: reached.page + before, pages: reached.pages + before };
  const place = say(certain ? "pageOf" : "pageOfAtMost", counts);
  const heading = position === 0 ? say("demographicsTitle") : page.title;
  const items = itemsOf(page);
  const countsFocus = study.definition.fielding.quality.focusLoss !== undefined;

  const problems = (sent?.problems ?? [])
    .filter(({ item }, index, all) => item !== all[index - 1]?.item)
    .map((problem) => ({
      field: problem.field,
      question: shortened(prose.words(problem.item.text)),
      message: problemInWords(study, problem),
    }));
  const notice = sent?.notice && say(sent.notice, { seconds: sent.secondsLeft ?? 0 });
  const alarm = (notice || problems.length > 0) && say("problemsTitle");
  const title = [alarm, heading && prose.words(heading), place].filter(Boolean).join(" · ");
  const html = framedPage({ ...frame, progress: { ...counts, inWords: place }, countsFocus }, title, "question-page", {
    heading: prose.inline(heading ?? place),
    headed: heading !== null,
    text: prose.blocks(page.text),
    table: page.table && renderView("participant/profile-table", { ...page.table, inline: prose.inline }),
    image: imageOf(frame.base, study, page),
    repeated,
    // A page that could not be saved once its time was up must not send itself again and again.
    secondsAllowed: sent && secondsAllowed === 0 ? null : secondsAllowed,
    action: `${path}?page=${page.id}`,
    questions: sent ? questionsOf(study, page, sent) : blankPage(page, study),
    notice,
    problems,
    focus: countsFocus && { field: FOCUS_FIELD, losses: sent?.form.get(FOCUS_FIELD) ?? "" },
    notes: [
      page.minSeconds && say("readingTime", { seconds: Math.ceil(page.minSeconds) }),
      items.length > 0 && say("pagesFinal"),
    ].filter(Boolean),
    holdsEnter: items.some(mayBeOverlooked),
    last: reached.page === reached.pages,
  });
  return picturesServedAt(picturesPath(frame.base, study), html);
}

/** Whether pressing Enter could submit the page before the participant has reached all of this item's fields. */
function mayBeOverlooked(item: Item, index: number) {
  return item.explain === "optional" || (index > 0 && !item.required) || variablesOf(item).length > 1;
}

function shortened(words: string) {
  return words.length > NAMED_LENGTH ? `${words.slice(0, NAMED_LENGTH).replace(/\s+\S*$/, "")} …` : words;
}

// The HTML of an unanswered page or item is cached. Those that look the same to everyone are the same object.
const blankPage = remembering((page: Page, study: Study) => questionsOf(study, page));
const blankItem = remembering((item: Item, study: Study) => questionCard(study, item));

function questionsOf(study: Study, page: Page, entered?: Entered) {
  const prose = proseOf(study);
  const groups = page.groups.map(({ leadIn, instruction, items }) => ({
    leadIn: prose.blocks(leadIn),
    instruction: prose.blocks(instruction),
    questions: items.map((item) => (entered ? questionCard(study, item, entered) : blankItem(item, study))),
  }));
  return renderView("participant/questions", { groups });
}

function imageOf(base: string, study: Study, { image }: Page) {
  const picture = image && study.pictures.get(image.file);
  if (!picture) return null;
  const path = `${picturesPath(base, study)}/${picture.digest}`;
  return { path, alt: proseOf(study).words(image.alt), size: sizeOf(picture) };
}
