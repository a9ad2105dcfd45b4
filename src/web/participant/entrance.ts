import type { Request, RequestHandler, Response } from "express";
import { messageOf } from "../../base/user-error.js";
import { enrol, visitsFrom } from "../../humans/enrolment.js";
import { type Arrival, arrivalOf, arrivalQuery, exitUrl, languageQuery } from "../../humans/panels.js";
import { isHeldBack } from "../../humans/readiness.js";
import { canContinueById, type Reception, receive } from "../../humans/reception.js";
import type { LiveSurvey } from "../../humans/survey.js";
import { newToken, TOKEN_PATTERN, visitOf } from "../../humans/tokens.js";
import { askToWithdraw, isErased } from "../../humans/withdrawal.js";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { offeredEditions } from "../../study/languages/editions.js";
import type { ExitKind } from "../../study/schema/fielding.js";
import type { Study } from "../../study/study.js";
import { participantPath, studyPath, type WebContext } from "../context.js";
import { languagesPage, linkedEdition, proposedEdition } from "./language-choice.js";
import { keepToken, keptToken } from "./link-cookie.js";
import {
  type ConsentForm,
  consentPage,
  type Frame,
  messagePage,
  type Parting,
  PRIVATE_CACHE,
  seeOther,
  sendPage,
  withdrawalPage,
} from "./pages.js";
import { formOf } from "./requests.js";
import type { FindRevision } from "./revisions.js";
import { searchOf } from "./search.js";

interface Visitor {
  context: WebContext;
  findRevision: FindRevision;
  survey: LiveSurvey;
  /** The editions to choose from, if the link names none. Until then, `survey` has the proposed one. */
  choices: Study[];
  arrival: Arrival;
  reception: Reception;
  /** The token in the browser's cookie for this panel ID, or empty. */
  kept: string;
  request: Request;
  response: Response;
}

/** The handlers for a study's public link. No GET stores anything. */
export function entrance(context: WebContext, findRevision: FindRevision) {
  const handler =
    (respond: (visitor: Visitor) => Promise<void> | void): RequestHandler =>
    async (request, response, next) => {
      const original = context.studies.get(String(request.params.study));
      if (!original) return next();
      const { study, choices } = editionFor(original, request, context.isPublic);
      const arrival = arrivalOf(study, searchOf(request));
      if (!arrival) return sendPage(response, 400, messagePage({ base: context.base, study }, "incompleteLink"));
      const [survey, { reader }] = [{ ...context, study, original }, context.store];
      const kept = keptToken(request, study, arrival) ?? "";
      const reception = await receive(reader, survey, arrival, kept ? await visitOf(reader, kept) : undefined);
      await respond({ context, findRevision, survey, choices, arrival, reception, kept, request, response });
    };
  return {
    welcome: handler(welcome),
    consent: handler(consent),
    decline: handler(decline),
    askWithdrawal: handler((visitor) => askWithdrawal(visitor, 200)),
    withdraw: handler(confirmWithdrawal),
  };
}

function editionFor(original: Study, request: Request, isPublic?: boolean): { study: Study; choices: Study[] } {
  const query = searchOf(request);
  // A consent form from before the study had further languages names none.
  const isOwnForm = query.get("_consent") === original.consentVersion;
  const linked = linkedEdition(original, query) ?? (isOwnForm && original);
  if (linked) return { study: linked, choices: [] };
  const offered = offeredEditions(original);
  const open = offered.filter((edition) => !isHeldBack(edition, isPublic));
  const study = proposedEdition(open.length > 0 ? open : offered, request) ?? original;
  return { study, choices: open.length > 1 ? open : [] };
}

export function partingOf({ environment }: WebContext, arrival: Arrival, kind: ExitKind): Parting {
  return {
    url: exitUrl(arrival, kind, environment),
    code: arrival.panel?.exits[kind]?.code,
    paid: kind === "complete",
  };
}

async function welcome(visitor: Visitor) {
  const { context, reception, survey, choices, request, response } = visitor;
  if (choices.length > 0 && reception.kind !== "sameBrowser") {
    const linkTo = (edition: Study) => linkFor(visitor, "", languageQuery(edition));
    return sendPage(response, 200, languagesPage(context.base, choices, survey.study, linkTo));
  }
  switch (reception.kind) {
    case "new":
      return askConsent(visitor, 200, {});
    case "sameBrowser":
      return seeOther(response, personalPath(visitor, visitor.kept) + erasedId(visitor));
    case "sameSession":
      return askConsent(visitor, 200, { returning: true, canWithdraw: true });
    case "underWay":
      if (!searchOf(request).has("_anew") && (await visitToContinue(visitor)) !== undefined)
        return askConsent(visitor, 200, { returning: true, anewPath: linkFor(visitor, "", { _anew: "1" }) });
      return isHeldBack(survey.study, survey.isPublic) ? turnAway(visitor, "notOpen") : askConsent(visitor, 200, {});
    case "withdrawn":
      return turnAway(visitor, "withdrawn", reception.finished);
    default:
      return turnAway(visitor, reception.kind);
  }
}

/** Puts a withdrawn person's panel ID in the URL: the stored one is erased, but the link to their panel needs it. */
function erasedId({ reception, arrival }: Visitor) {
  return reception.kind === "sameBrowser" && reception.withdrew ? `?${new URLSearchParams(arrivalQuery(arrival))}` : "";
}

async function visitToContinue({ reception, findRevision }: Visitor): Promise<number | undefined> {
  if (reception.kind !== "underWay") return undefined;
  const study = await findRevision(reception.visit.study, reception.visit.revision);
  return study && canContinueById(study, reception.visit) ? reception.visit.number : undefined;
}

async function consent(visitor: Visitor): Promise<void> {
  const { context, survey, arrival, reception, request, response } = visitor;
  await formOf(survey.study, request, response);
  const query = searchOf(request);
  const secret = query.get("_start") ?? "";
  const returning = query.has("_returning");
  // Someone who returns goes on in the language in which they began, so only a newcomer has to choose.
  if (reception.kind === "sameBrowser" || (visitor.choices.length > 0 && !returning)) return welcome(visitor);
  if (!TOKEN_PATTERN.test(secret)) return askConsent(visitor, 422, { notice: "consentMissing" });
  if (!returning && query.get("_consent") !== survey.study.consentVersion)
    return askConsent(visitor, 422, { notice: "consentChanged" });

  try {
    const { token } = await visitsFrom(context.store.reader, survey, arrival, secret);
    const continueFrom = returning ? await visitToContinue(visitor) : undefined;
    // If enrolment is refused, redirect to the study's link, whose page gives the reason.
    if (!(await enrol(survey, { token, arrival, consents: !returning, continueFrom })))
      return seeOther(response, linkFor(visitor, ""));
    keepToken(context, response, survey.study, arrival, token);
    seeOther(response, personalPath(visitor, token) + (query.has("_withdraw") ? "/withdraw" : ""));
  } catch (error) {
    context.log(`A consent could not be saved: ${messageOf(error)}`);
    askConsent(visitor, 503, { notice: "notSaved", returning });
  }
}

/** Handles "I do not agree". Someone who consented earlier has stored data, so they are offered withdrawal instead. */
async function decline(visitor: Visitor) {
  const { context, survey, arrival, reception, request, response } = visitor;
  const { reader } = context.store;
  const { latest } = await visitsFrom(reader, survey, arrival, searchOf(request).get("_start") ?? "");
  if (latest && !(await isErased(reader, latest.visit)))
    return seeOther(response, `${personalPath(visitor, latest.token)}/withdraw?declined`);
  if (reception.kind === "sameBrowser")
    return seeOther(response, `${personalPath(visitor, visitor.kept)}/withdraw?declined`);
  if (latest) return turnAway(visitor, "withdrawn");
  if (hasIdAlone(reception)) return seeOther(response, linkFor(visitor, "/withdraw"));
  if (reception.kind === "sameSession" || reception.kind === "withdrawn")
    return seeOther(response, linkFor(visitor, ""));
  turnAway(visitor, "declined");
}

function hasIdAlone(reception: Reception): reception is Reception & { kind: "underWay" | "used" } {
  return reception.kind === "underWay" || reception.kind === "used";
}

function askWithdrawal(visitor: Visitor, status: number, notice?: InterfaceKey) {
  const backPath = linkFor(visitor, "");
  if (hasIdAlone(visitor.reception)) {
    const form = { action: linkFor(visitor, "/withdraw"), backPath, reach: "nothing" as const, notice };
    sendPage(visitor.response, status, withdrawalPage(frameOf(visitor), form));
  } else seeOther(visitor.response, backPath);
}

async function confirmWithdrawal(visitor: Visitor) {
  const { context, survey, reception, request, response } = visitor;
  await formOf(survey.study, request, response);
  if (!hasIdAlone(reception)) return seeOther(response, linkFor(visitor, ""));
  try {
    if (reception.visit) await askToWithdraw(survey, reception.visit);
  } catch (error) {
    context.log(`A withdrawal could not be saved: ${messageOf(error)}`);
    return askWithdrawal(visitor, 503, "notSaved");
  }
  const frame = { base: context.base, study: survey.study };
  sendPage(response, 200, messagePage(frame, "withdrawnKept", { erasure: "withdrawEarlier" }));
}

function personalPath({ context, survey }: Visitor, token: string) {
  return participantPath(context.base, survey.study.id, token);
}

function linkFor({ context, survey, choices, arrival }: Visitor, suffix: string, extra: Record<string, string> = {}) {
  const language = choices.length > 0 ? {} : languageQuery(survey.study);
  const query = new URLSearchParams({ ...arrivalQuery(arrival), ...language, ...extra }).toString();
  return `${studyPath(context.base, survey.study.id)}${suffix}${query && `?${query}`}`;
}

function frameOf(visitor: Visitor) {
  const withdrawPath = hasIdAlone(visitor.reception) ? linkFor(visitor, "/withdraw") : undefined;
  return { base: visitor.context.base, study: visitor.survey.study, withdrawPath } satisfies Frame;
}

function askConsent(visitor: Visitor, status: number, form: Omit<ConsentForm, "action" | "declinePath">) {
  const _start = newToken();
  const agreed: Record<string, string> = form.returning
    ? { _returning: "1" }
    : { _consent: visitor.survey.study.consentVersion };
  const action = linkFor(visitor, "", { _start, ...agreed });
  const declinePath = form.returning ? null : linkFor(visitor, "/declined", { _start });
  const notice = visitor.reception.kind === "underWay" && !form.returning ? "startingAnew" : undefined;
  const html = consentPage({ ...frameOf(visitor), notice }, { action, declinePath, ...form });
  // Cached, so that Back shows this same form. A fresh form has a new token and would enrol the person twice.
  sendPage(visitor.response, status, html, PRIVATE_CACHE);
}

const EXIT_OF = {
  notOpen: null,
  paused: null,
  used: null,
  closed: "full",
  full: "full",
  declined: "declined",
  withdrawn: "withdrawn",
} as const;

function turnAway(visitor: Visitor, reason: keyof typeof EXIT_OF, finished = false) {
  const exit = finished ? "complete" : EXIT_OF[reason];
  const parting = exit ? partingOf(visitor.context, visitor.arrival, exit) : {};
  sendPage(visitor.response, 200, messagePage(frameOf(visitor), reason, parting));
}
