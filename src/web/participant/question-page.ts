import { remembering } from "../../base/remembering.js";
import { type FieldProblem, FOCUS_FIELD } from "../../humans/pages/form.js";
import type { PageTime } from "../../humans/pages/page-time.js";
import { type PageStep, progressOf } from "../../humans/pages/step.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { sizeOf } from "../../instrument/picture.js";
import { itemsOf, type Page, questionnaire } from "../../instrument/questionnaire.js";
import { picturesServedAt } from "../../study/markdown-pictures.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { picturesPath } from "../context.js";
import { renderView } from "../views.js";
import { type Entered, problemInWords } from "./controls.js";
import { inGrids } from "./grid.js";
import { languageOf } from "./language.js";
import { type Frame, framedPage } from "./pages.js";
import { questionCard } from "./widgets.js";

export interface FailedSubmission {
  /** Absent if the form was not this page's. */
  form?: URLSearchParams;
  problems: FieldProblem[];
  notice?: InterfaceKey;
  secondsLeft?: number;
}

/** One person's state on a page. Without it the page is blank, and no clock runs. */
interface PageState {
  sent?: FailedSubmission;
  entered?: URLSearchParams;
  time?: PageTime;
  back?: { previewOnly: boolean } | null;
  /** Sent back with the form, so that a tab which still shows the page's earlier words cannot answer its new ones. */
  wording?: string;
}

const NAMED_LENGTH = 160;

export function questionPage(
  frame: Frame & { study: Study },
  step: PageStep,
  path: string,
  { sent, entered, time, back, wording }: PageState = {},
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
  const last = reached.page === reached.pages;
  const scripts = [
    "controls.js",
    ...(countsFocus ? ["focus-loss.js"] : []),
    ...(page.minSeconds || page.maxSeconds ? ["countdown.js"] : []),
  ];
  const modules = items.some(({ type }) => type === "ranking") ? ["ranking.js"] : [];
  const styles = page.groups.some(({ grid }) => grid) ? ["grid.css"] : [];
  const framed = { ...frame, progress: { ...counts, inWords: place }, scripts, modules, styles };
  const html = framedPage(framed, title, "question-page", {
    heading: prose.inline(heading ?? place),
    headed: heading !== null,
    hasQuestions: items.length > 0,
    text: prose.blocks(page.text),
    table: page.table && renderView("participant/profile-table", { ...page.table, inline: prose.inline }),
    image: imageOf(frame.base, study, page),
    repeated,
    // A page that could not be saved once its time was up must not send itself again and again.
    limit: page.maxSeconds &&
      !(sent && time?.secondsAllowed === 0) && {
        seconds: Math.ceil(time?.secondsAllowed ?? page.maxSeconds),
        left: time?.secondsAllowed,
      },
    wait: page.minSeconds &&
      time?.secondsToWait !== 0 && {
        seconds: Math.ceil(page.minSeconds),
        left: time?.secondsToWait,
        binding: !frame.preview,
      },
    action: `${path}?page=${page.id}${wording ? `&wording=${wording}` : ""}`,
    back,
    questions: entered
      ? questionsOf(study, page, { form: entered, problems: sent?.problems ?? [] })
      : blankPage(page, study),
    notice,
    problems,
    focus: countsFocus && { field: FOCUS_FIELD, losses: entered?.get(FOCUS_FIELD) ?? "" },
    final: items.length > 0 && (last || !canReturnTo(study, step)),
    holdsEnter: items.some(mayBeOverlooked),
    last,
  });
  return picturesServedAt(picturesPath(frame.base, study), html);
}

/** False where it is already certain that the next page has no way back to this one. */
function canReturnTo(study: Study, { page, position, presentation }: PageStep) {
  if (!study.definition.fielding.back || !presentation || page.maxSeconds !== undefined) return false;
  const next = questionnaire(study, presentation.condition).pages.get(presentation.pages[position] ?? "");
  return next?.maxSeconds === undefined || next.showIf !== undefined;
}

/** Whether pressing Enter could submit the page before the participant has reached all of this item's fields. */
function mayBeOverlooked(item: Item, index: number) {
  return item.explain === "optional" || (index > 0 && !item.required) || variablesOf(item).length > 1;
}

function shortened(words: string) {
  return words.length > NAMED_LENGTH ? `${words.slice(0, NAMED_LENGTH).replace(/\s+\S*$/, "")} …` : words;
}

// The HTML of an unanswered page is cached. Those that look the same to everyone are the same object.
const blankPage = remembering((page: Page, study: Study) => questionsOf(study, page));

function questionsOf(study: Study, page: Page, entered?: Entered) {
  const prose = proseOf(study);
  const groups = page.groups.map(({ leadIn, instruction, items, grid }) => ({
    leadIn: prose.blocks(leadIn),
    instruction: prose.blocks(instruction),
    questions: grid ? inGrids(study, items, entered) : items.map((item) => questionCard(study, item, entered)),
  }));
  return renderView("participant/questions", { groups });
}

function imageOf(base: string, study: Study, { image }: Page) {
  const picture = image && study.pictures.get(image.file);
  if (!picture) return null;
  const path = `${picturesPath(base, study)}/${picture.digest}`;
  return { path, alt: proseOf(study).words(image.alt), size: sizeOf(picture) };
}
