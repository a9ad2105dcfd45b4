import type { Request, RequestHandler, Response } from "express";
import { messageOf } from "../../base/user-error.js";
import { filledForm } from "../../humans/pages/form.js";
import { goBack, savePage } from "../../humans/pages/progress.js";
import { progressOf, type Step, stepOf } from "../../humans/pages/step.js";
import { type Arrival, arrivalOf, DIRECT_ARRIVAL, queryOf } from "../../humans/panels.js";
import { CONSENT_PAGE, type Survey } from "../../humans/survey.js";
import { visitOf } from "../../humans/tokens.js";
import { isErased, withdraw, withdrawalReach } from "../../humans/withdrawal.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { findPanelLink } from "../../store/participants/panels.js";
import { readParticipant, type Visit } from "../../store/participants/visits.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { participantPath, type WebContext } from "../context.js";
import { partingOf } from "./entrance.js";
import { languageOf } from "./language.js";
import {
  consentPage,
  type Frame,
  framedPage,
  messagePage,
  type Parting,
  PRIVATE_CACHE,
  seeOther,
  sendPage,
} from "./pages.js";
import { type Attempt, questionPage } from "./question-page.js";
import { formOf, searchOf } from "./requests.js";
import type { FindRevision } from "./revisions.js";

interface Holder {
  context: WebContext;
  /** With the participant's own revision. */
  survey: Survey;
  visit: Visit;
  path: string;
  frame: Frame & { study: Study };
  request: Request;
  response: Response;
}

const EXIT_OF = { complete: "complete", screened_out: "screenedOut", full: "full", withdrawn: "withdrawn" } as const;

/** The handlers behind a participant's token. An unknown token falls through to the next handler. */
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
      const path = participantPath(base, study.id, token);
      const withdrawPath = visit.status === "withdrawn" ? undefined : `${path}/withdraw`;
      const notice = searchOf(request).has("unchanged") ? ("alreadySaved" as const) : undefined;
      const frame = { base, study, preview: visit.origin === "preview", withdrawPath, notice };
      await respond({ context, survey: { store, study, now, random }, visit, path, frame, request, response });
    };
  return {
    show: handler(show),
    save: handler(save),
    askWithdrawal: handler((holder) => askWithdrawal(holder, 200)),
    withdraw: handler(confirmWithdrawal),
  };
}

async function show(holder: Holder): Promise<void> {
  const { survey, visit, context, frame, response } = holder;
  const step = await stepOf(context.store.reader, survey.study, visit);
  if (step) return showStep(holder, 200, step);
  if (visit.status === "started") throw new Error("A participant under way has no page.");

  const kind = EXIT_OF[visit.status];
  const finished = visit.finished_at !== null;
  const { arrival, personalCode } = await panelOf(holder);
  const erasure = await erasureLeft(holder);
  const parting = {
    ...partingOf(context, arrival, finished ? "complete" : kind),
    ...(finished && personalCode && { code: personalCode }),
    participantId: visit.id,
    erasure,
    // Whoever saw a stimulus is owed the debriefing, even if they then withdrew or were screened out.
    debriefing: kind === "withdrawn" ? visit.condition !== null : visit.page_order !== null,
  };
  const framed =
    erasure === "withdrawRest" ? { ...frame, withdrawPath: `${holder.path}/withdraw` } : withWayBack(holder);
  sendPage(response, 200, messagePage(framed, erasure ? "withdrawnKept" : kind, parting));
}

async function erasureLeft({ context: { store }, visit }: Holder): Promise<Parting["erasure"]> {
  if (visit.status !== "withdrawn" || (await isErased(store.reader, visit))) return undefined;
  return (await withdrawalReach(store.reader, visit)) === "nothing" ? "withdrawEarlier" : "withdrawRest";
}

function withWayBack({ frame, path }: Holder): Holder["frame"] {
  return frame.preview ? { ...frame, backPath: `${path}?back` } : frame;
}

function showStep(holder: Holder, status: number, step: Step, attempt?: Attempt): void {
  const { frame, path, response, survey } = holder;
  const isFirst =
    frame.preview && progressOf(survey.study, step).page === (survey.study.demographics.length > 0 ? 0 : 1);
  const html =
    step.page.id === CONSENT_PAGE
      ? consentPage(frame, { action: `${path}?page=${CONSENT_PAGE}`, declinePath: null, notice: attempt?.notice })
      : questionPage(isFirst ? frame : withWayBack(holder), step, path, attempt);
  // A refused page is the reply to a form. Unless the browser may keep it, going back to it gives an error page.
  sendPage(response, status, html, attempt && PRIVATE_CACHE);
}

/** Exits come from the study as it is served now, so that a mended completion link reaches people under way. */
async function panelOf({ context, survey, visit, request }: Holder) {
  if (visit.panel === null) return { arrival: DIRECT_ARRIVAL, personalCode: null };
  const panel = [context.studies.get(visit.study), survey.study]
    .flatMap((study) => study?.definition.fielding.panels ?? [])
    .find(({ id }) => id === visit.panel);
  const link = await findPanelLink(context.store.reader, visit.number);
  // After erasure, the panel ID is known only from the address that the withdrawal led to.
  const panelId = link?.panel_id ?? arrivalOf(survey.study, searchOf(request))?.panelId ?? null;
  const arrival: Arrival = { panel: panel ?? null, panelId, parameters: {} };
  return { arrival, personalCode: link?.code ?? null };
}

async function save(holder: Holder): Promise<void> {
  const { context, survey, visit, path, request, response } = holder;
  const form = await formOf(survey.study, request, response);
  if (visit.origin === "preview" && searchOf(request).has("back")) return showPrevious(holder);
  try {
    const submission = await savePage(survey, visit, searchOf(request).get("page") ?? "", form);
    if (submission.outcome === "unchanged") return seeOther(response, `${path}?unchanged`);
    if (submission.outcome !== "refused") return seeOther(response, path);
    const { step, problems, secondsLeft, stray } = submission;
    const notice = stray ? "wrongPage" : secondsLeft > 0 ? "tooSoon" : undefined;
    showStep(holder, 422, step, { form, problems, notice, secondsLeft });
  } catch (error) {
    context.log(`A page could not be saved: ${messageOf(error)}`);
    const step = await stepOf(context.store.reader, survey.study, visit);
    if (step) showStep(holder, 503, step, { form, problems: [], notice: "notSaved" });
    else seeOther(response, path);
  }
}

async function showPrevious(holder: Holder): Promise<void> {
  const { survey, visit, path, response } = holder;
  const { study, store } = survey;
  const form = filledForm(await goBack(survey, visit), study.definition.language);
  const step = await stepOf(store.reader, study, await readParticipant(store.reader, visit.number));
  if (step) showStep(holder, 200, step, { form, problems: [] });
  else seeOther(response, path);
}

async function askWithdrawal(holder: Holder, status: number, notice?: InterfaceKey): Promise<void> {
  const { context, visit, frame, path, request, response } = holder;
  const reach = await withdrawalReach(context.store.reader, visit);
  if (visit.status === "withdrawn" && (await erasureLeft(holder)) !== "withdrawRest") return seeOther(response, path);
  const title = languageOf(frame.study).say("withdrawTitle");
  // The consent text says whom to write to, and what was promised about withdrawing.
  const consent = proseOf(frame.study).linkedBlocks(frame.study.definition.consent);
  const data = { reach, path, notice, declined: searchOf(request).has("declined"), consent, participantId: visit.id };
  sendPage(response, status, framedPage({ ...frame, withdrawPath: undefined }, title, "withdraw", data));
}

async function confirmWithdrawal(holder: Holder): Promise<void> {
  const { context, survey, visit, path, request, response } = holder;
  await formOf(survey.study, request, response);
  const { arrival } = await panelOf(holder);
  try {
    await withdraw(survey, visit);
  } catch (error) {
    context.log(`A withdrawal could not be saved: ${messageOf(error)}`);
    return askWithdrawal(holder, 503, "notSaved");
  }
  const exit = arrival.panel?.exits[visit.finished_at ? "complete" : "withdrawn"];
  const query = new URLSearchParams(exit ? queryOf(arrival) : {}).toString();
  seeOther(response, `${path}${query && `?${query}`}`);
}
