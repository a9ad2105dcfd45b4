import { explanationField, type FieldProblem, FOCUS_FIELD, MAX_EXPLANATION_LENGTH } from "../../humans/form.js";
import type { Step } from "../../humans/progress.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import type { Picture } from "../../instrument/picture.js";
import { itemsOf, type Page } from "../../instrument/questionnaire.js";
import type { Study } from "../../study/study.js";
import { studyPath } from "../context.js";
import { renderView } from "../views.js";
import { languageOf } from "./language.js";
import { type Frame, framedPage } from "./pages.js";
import { paragraphsOf } from "./prose.js";

/** A page that was sent and not stored, shown again as it was filled in. */
export interface Attempt {
  form: URLSearchParams;
  problems: FieldProblem[];
  notice?: InterfaceKey;
}

/** Unanswered questions look the same to everyone, and are most of the work of a page. */
const blankQuestions = new WeakMap<Page, string>();

export function questionPage(frame: Frame & { study: Study }, step: Step, path: string, attempt?: Attempt): string {
  const { study } = frame;
  const { page, position, pages, previous } = step;
  const { say } = languageOf(study);
  const before = study.demographics.length > 0 ? 1 : 0;
  const progress = { page: position + before, pages: pages + before };
  const heading = position === 0 ? say("demographicsTitle") : page.title;
  const items = itemsOf(page);
  const countsFocus = study.definition.fielding.quality.focusLoss !== undefined;

  const questions = (!attempt && blankQuestions.get(page)) || questionsOf(study, page, attempt);
  if (!attempt) blankQuestions.set(page, questions);
  const title = [attempt && say("problemsTitle"), heading, say("pageOf", progress)].filter(Boolean).join(" · ");
  return framedPage({ ...frame, progress, countsFocus }, title, "question-page", {
    heading,
    place: say("pageOf", progress),
    paragraphs: paragraphsOf(page.text),
    image: imageOf(frame.base, study, page),
    repeated: page.text === previous?.text && page.image?.file === previous.image?.file,
    action: `${path}?page=${page.id}`,
    questions,
    notice: attempt?.notice,
    problems: attempt?.problems ?? [],
    focus: countsFocus && { field: FOCUS_FIELD, losses: attempt?.form.get(FOCUS_FIELD) ?? "" },
    asks: items.length > 0,
    holdsEnter: items.some(({ required, explain }, index) => explain === "optional" || (index > 0 && !required)),
    last: position === pages,
  });
}

function questionsOf(study: Study, page: Page, attempt?: Attempt): string {
  const { say } = languageOf(study);
  const problems = new Map(attempt?.problems.map(({ field, message, values }) => [field, say(message, values)]));
  return renderView("participant/questions", {
    say,
    groups: page.groups,
    paragraphsOf,
    explanationField,
    maxExplanation: MAX_EXPLANATION_LENGTH,
    sent: (field: string) => attempt?.form.get(field) ?? null,
    problemAt: (field: string) => problems.get(field),
  });
}

function imageOf(base: string, study: Study, { image }: Page) {
  const picture = image && study.pictures.get(image.file);
  if (!picture) return null;
  const path = `${studyPath(base, study.id)}/pictures/${study.revision}/${picture.digest}`;
  return { path, alt: image.alt, size: sizeOf(picture) };
}

/** With its size known, a picture that loads late does not push the scale from under a finger. */
function sizeOf({ mediaType, bytes }: Picture): { width: number; height: number } | null {
  if (mediaType !== "image/png" || bytes.length < 24) return null;
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  return { width: header.getUint32(16), height: header.getUint32(20) };
}
