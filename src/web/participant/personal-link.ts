import type { Request, RequestHandler, Response } from "express";
import { messageOf } from "../../base/user-error.js";
import { canEverGoBack, goBack, isFrom, wayBack } from "../../humans/pages/going-back.js";
import { timeOn } from "../../humans/pages/page-time.js";
import { savePage } from "../../humans/pages/progress.js";
import { enteredBefore, wordingOf } from "../../humans/pages/revisits.js";
import { type PageStep, stepOf } from "../../humans/pages/step.js";
import { type Arrival, arrivalOf, arrivalQuery, DIRECT_ARRIVAL, languageQuery } from "../../humans/panels.js";
import { CONSENT_PAGE, type LiveSurvey } from "../../humans/survey.js";
import { visitOf } from "../../humans/tokens.js";
import { isErased, otherStoredVisits, withdraw } from "../../humans/withdrawal.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { findPanelLink } from "../../store/participants/panels.js";
import type { Visit } from "../../store/participants/visits.js";
import type { Study } from "../../study/study.js";
import { participantPath, studyPath, type WebContext } from "../context.js";
import { partingOf } from "./entrance.js";
import {
  consentPage,
  type Frame,
  messagePage,
  type Parting,
  PRIVATE_CACHE,
  seeOther,
  sendPage,
  withdrawalPage,
} from "./pages.js";
import { type FailedSubmission, questionPage } from "./question-page.js";
import { formOf } from "./requests.js";
import type { FindRevision } from "./revisions.js";
import { searchOf } from "./search.js";

interface Holder {
  context: WebContext;
  survey: LiveSurvey;
  visit: Visit;
  path: string;
  frame: Frame & { study: Study };
  request: Request;
  response: Response;
}

const EXIT_OF = { complete: "complete", screened_out: "screenedOut", full: "full", withdrawn: "withdrawn" } as const;

/** The handlers for a participant's personal link. An unknown token falls through to the next handler. */
export function personalLink(context: WebContext, findRevision: FindRevision) {
  const { store, base, now, random } = context;
  const handler =
    (respond: (holder: Holder) => Promise<void>): RequestHandler =>
    async (request, response, next) => {
      const token = String(request.params.token);
      const visit = await visitOf(store.reader, token);
      if (!visit || visit.study !== request.params.study) return next();
      const study = await findRevision(visit.study, visit.revision);
      if (!study) return next();
      // For the page that reports a failure.
      response.locals.edition = study;
      const path = participantPath(base, study.id, token);
      const withdrawPath = visit.status === "withdrawn" ? undefined : `${path}/withdraw`;
      const frame = {
        base,
        study,
        preview: visit.origin === "preview",
        withdrawPath,
        notice: noticeOf(study, visit, request),
      };
      const holder = { context, survey: { store, study, now, random }, visit, path, frame, request, response };
      await (visit.resumed ? toStudyLink : respond)(holder);
    };
  return {
    show: handler(show),
    save: handler(save),
    askWithdrawal: handler((holder) => askWithdrawal(holder, 200)),
    withdraw: handler(confirmWithdrawal),
  };
}

function noticeOf(study: Study, visit: Visit, request: Request): InterfaceKey | undefined {
  if (searchOf(request).has("unchanged")) return study.definition.fielding.back ? "alreadySavedBack" : "alreadySaved";
  return visit.withdrawal_asked_at === null ? undefined : "withdrawalAsked";
}

/**
 * Redirects to the study's public link. Old databases gave personal links to anyone who knew a panel ID, so those links
 * must not open the visit.
 */
async function toStudyLink(holder: Holder) {
  const query = new URLSearchParams({
    ...arrivalQuery((await panelOf(holder)).arrival),
    ...languageQuery(holder.survey.study),
  });
  seeOther(holder.response, `${studyPath(holder.context.base, holder.visit.study)}?${query}`);
}

async function show(holder: Holder) {
  const { survey, visit, context, frame, response } = holder;
  const step = await stepOf(context.store.reader, survey.study, visit);
  if (step) return showStep(holder, 200, step);
  if (visit.status === "started") throw new Error("A participant under way has no page.");

  const kind = EXIT_OF[visit.status];
  const finished = visit.finished_at !== null;
  const { arrival, personalCode } = await panelOf(holder);
  const erasure = await erasureLeft(holder);
  const parting = {
    // Report a withdrawal to the recruitment panel only if this person has no other stored visit.
    ...((finished || erasure !== "withdrawEarlier") && partingOf(context, arrival, finished ? "complete" : kind)),
    ...(finished && personalCode && { code: personalCode }),
    participantId: visit.id,
    erasure,
    // Anyone who saw a stimulus gets the debriefing, even if they then withdrew or were screened out.
    debriefing: kind === "withdrawn" ? visit.condition !== null : visit.page_order !== null,
  };
  const framed = {
    ...frame,
    ...(erasure === "withdrawRest" && { withdrawPath: `${holder.path}/withdraw` }),
    ...((await wayBack(context.store.reader, survey.study, visit, null)) && { backPath: `${holder.path}?back` }),
  };
  sendPage(response, 200, messagePage(framed, erasure ? "withdrawnKept" : kind, parting));
}

async function erasureLeft({ context: { store }, visit }: Holder): Promise<Parting["erasure"]> {
  if (visit.status !== "withdrawn") return undefined;
  if (!(await isErased(store.reader, visit))) return "withdrawRest";
  return (await otherStoredVisits(store.reader, visit)).length > 0 ? "withdrawEarlier" : undefined;
}

async function showStep(holder: Holder, status: number, step: PageStep, sent?: FailedSubmission) {
  const { frame, path, response, survey, visit } = holder;
  const { study, store } = survey;
  const html =
    step.page.id === CONSENT_PAGE
      ? consentPage(frame, { action: `${path}?page=${CONSENT_PAGE}`, declinePath: null, notice: sent?.notice })
      : questionPage(frame, step, path, {
          sent,
          entered: sent?.form ?? enteredBefore(visit, step.page),
          time: timeOn(visit, step.page, survey.now()),
          back: await wayBack(store.reader, study, visit, step),
          wording: canEverGoBack(study, visit) ? wordingOf(step.page) : undefined,
        });
  // A page with errors is the response to a POST, so unless it is cached, Back shows a browser error.
  sendPage(response, status, html, sent && PRIVATE_CACHE);
}

/** The visit's recruitment panel, in its latest settings, so that a fixed completion URL applies to everyone. */
async function panelOf({ context, survey, visit, request }: Holder) {
  if (visit.panel === null) return { arrival: DIRECT_ARRIVAL, personalCode: null };
  const panel = [context.studies.get(visit.study), survey.study]
    .flatMap((study) => study?.definition.fielding.panels ?? [])
    .find(({ id }) => id === visit.panel);
  const link = await findPanelLink(context.store.reader, visit.number);
  // Withdrawing erases the stored panel ID, so fall back on the one in the URL.
  const panelId = link?.panel_id ?? arrivalOf(survey.study, searchOf(request))?.panelId ?? null;
  const arrival: Arrival = { panel: panel ?? null, panelId, parameters: {} };
  return { arrival, personalCode: link?.code ?? null };
}

async function save(holder: Holder) {
  const { context, survey, visit, path, request, response } = holder;
  const form = await formOf(survey.study, request, response);
  const search = searchOf(request);
  const source = { page: search.get("page") ?? "", wording: search.get("wording") };
  // A form from another page, or from this one as it read before, must not fill this one in.
  const formFor = (step: PageStep) => (isFrom(source, step) ? form : undefined);
  try {
    if (search.has("back")) {
      await goBack(survey, visit, search.has("page") ? source : null, form);
      return seeOther(response, path);
    }
    const submission = await savePage(survey, visit, source, form);
    if (submission.outcome === "unchanged") return seeOther(response, `${path}?unchanged`);
    if (submission.outcome !== "refused") return seeOther(response, path);
    const { step, problems, secondsLeft, stray } = submission;
    const notice = stray ? "wrongPage" : secondsLeft > 0 ? "tooSoon" : undefined;
    await showStep(holder, 422, step, { form: formFor(step), problems, notice, secondsLeft });
  } catch (error) {
    context.log(`A page could not be saved: ${messageOf(error)}`);
    const step = await stepOf(context.store.reader, survey.study, visit);
    if (step) await showStep(holder, 503, step, { form: formFor(step), problems: [], notice: "notSaved" });
    else seeOther(response, path);
  }
}

async function askWithdrawal(holder: Holder, status: number, notice?: InterfaceKey) {
  const { context, visit, frame, path, request, response } = holder;
  if (await isErased(context.store.reader, visit)) return seeOther(response, path);
  const others = await otherStoredVisits(context.store.reader, visit);
  const html = withdrawalPage(frame, {
    action: `${path}/withdraw`,
    backPath: path,
    reach: others.length > 0 ? "this_visit" : "all",
    participantId: visit.id,
    declined: searchOf(request).has("declined"),
    notice,
  });
  sendPage(response, status, html);
}

async function confirmWithdrawal(holder: Holder) {
  const { context, survey, visit, path, request, response } = holder;
  await formOf(survey.study, request, response);
  const { arrival } = await panelOf(holder);
  try {
    // Withdrawing twice would again hide this person's other visits, which the researcher may have restored.
    if (!(await isErased(context.store.reader, visit))) await withdraw(survey, visit);
  } catch (error) {
    context.log(`A withdrawal could not be saved: ${messageOf(error)}`);
    return askWithdrawal(holder, 503, "notSaved");
  }
  const exit = arrival.panel?.exits[visit.finished_at ? "complete" : "withdrawn"];
  const query = new URLSearchParams(exit ? arrivalQuery(arrival) : {}).toString();
  seeOther(response, `${path}${query && `?${query}`}`);
}
