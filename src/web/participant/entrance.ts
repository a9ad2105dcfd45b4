import type { Request, RequestHandler, Response } from "express";
import { messageOf } from "../../base/user-error.js";
import { enrol, receive, type TurnedAway, visitsFrom } from "../../humans/enrolment.js";
import { type Arrival, arrivalOf, exitUrl, queryOf } from "../../humans/panels.js";
import type { Survey } from "../../humans/survey.js";
import { newToken, TOKEN_PATTERN } from "../../humans/tokens.js";
import { isErased } from "../../humans/withdrawal.js";
import { readParticipant } from "../../store/participants/visits.js";
import type { ExitKind } from "../../study/schema/fielding.js";
import { participantPath, studyPath, type WebContext } from "../context.js";
import {
  type ConsentForm,
  consentPage,
  messagePage,
  type Parting,
  PRIVATE_CACHE,
  seeOther,
  sendPage,
} from "./pages.js";
import { formOf, searchOf } from "./requests.js";

interface Caller {
  context: WebContext;
  survey: Survey;
  arrival: Arrival;
  request: Request;
  response: Response;
}

/** The handlers for people who have no personal link yet. Only `consent` stores anything. */
export function entrance(context: WebContext) {
  const handler =
    (respond: (caller: Caller) => Promise<void> | void): RequestHandler =>
    (request, response, next) => {
      const study = context.studies.get(String(request.params.study));
      if (!study) return next();
      const arrival = arrivalOf(study, searchOf(request));
      if (!arrival) return sendPage(response, 400, messagePage({ base: context.base, study }, "incompleteLink"));
      return respond({ context, survey: { ...context, study }, arrival, request, response });
    };
  return {
    welcome: handler(welcome),
    consent: handler(consent),
    decline: handler(decline),
  };
}

export function partingOf({ environment }: WebContext, arrival: Arrival, kind: ExitKind): Parting {
  return {
    url: exitUrl(arrival, kind, environment),
    code: arrival.panel?.exits[kind]?.code,
    paid: kind === "complete",
  };
}

async function welcome(caller: Caller): Promise<void> {
  const { reader } = caller.context.store;
  const reception = await receive(reader, caller.survey, caller.arrival);
  if (reception.kind === "new") return askConsent(caller, 200, {});
  if (reception.kind === "withdrawn") return turnAway(caller, "withdrawn", reception.finished);
  if (reception.kind !== "returning") return turnAway(caller, reception.kind);
  const { status, finished_at } = await readParticipant(reader, reception.participant);
  if (status === "withdrawn") turnAway(caller, "withdrawnKept", finished_at !== null);
  else askConsent(caller, 200, { returning: true });
}

async function consent(caller: Caller): Promise<void> {
  const { context, survey, arrival, request, response } = caller;
  await formOf(survey.study, request, response);
  const query = searchOf(request);
  const secret = query.get("_start") ?? "";
  if (!TOKEN_PATTERN.test(secret)) return askConsent(caller, 422, { notice: "consentMissing" });
  if (query.get("_consent") !== survey.study.consentVersion)
    return askConsent(caller, 422, { notice: "consentChanged" });

  try {
    const { token } = await visitsFrom(context.store.reader, survey, arrival, secret);
    const outcome = await enrol(survey, { token, arrival });
    const { id } = survey.study;
    const path = participantPath(context.base, id, token) + (query.has("_withdraw") ? "/withdraw" : "");
    // The study's link tells whoever was turned away why.
    seeOther(response, outcome === "enrolled" ? path : linkFor(caller, ""));
  } catch (error) {
    context.log(`A consent could not be saved: ${messageOf(error)}`);
    askConsent(caller, 503, { notice: "notSaved" });
  }
}

/** Whoever has agreed before is led to withdrawal, since it would be untrue that nothing about them is stored. */
async function decline(caller: Caller): Promise<void> {
  const { context, survey, arrival, request, response } = caller;
  const { reader } = context.store;
  const { latest } = await visitsFrom(reader, survey, arrival, searchOf(request).get("_start") ?? "");
  if (latest && !(await isErased(reader, latest.visit)))
    return seeOther(response, `${participantPath(context.base, survey.study.id, latest.token)}/withdraw?declined`);
  const { kind } = await receive(reader, survey, arrival);
  if (kind === "returning" || kind === "withdrawn") return seeOther(response, linkFor(caller, ""));
  turnAway(caller, latest ? "withdrawn" : "declined");
}

function linkFor({ context, survey, arrival }: Caller, suffix: string, extra: Record<string, string> = {}): string {
  const query = new URLSearchParams({ ...queryOf(arrival), ...extra }).toString();
  return `${studyPath(context.base, survey.study.id)}${suffix}${query && `?${query}`}`;
}

function askConsent(caller: Caller, status: number, form: Pick<ConsentForm, "notice" | "returning">): void {
  const { study } = caller.survey;
  const _start = newToken();
  const action = linkFor(caller, "", { _start, _consent: study.consentVersion });
  const declinePath = form.returning ? null : linkFor(caller, "/declined", { _start });
  const html = consentPage({ base: caller.context.base, study }, { action, declinePath, ...form });
  // The Back button then finds this very form, whose secret leads to the same visit. A new one would enrol again.
  sendPage(caller.response, status, html, PRIVATE_CACHE);
}

const EXIT_OF = {
  notOpen: null,
  paused: null,
  closed: "full",
  full: "full",
  declined: "declined",
  withdrawn: "withdrawn",
  withdrawnKept: "withdrawn",
} as const;

function turnAway(caller: Caller, reason: TurnedAway | "declined" | "withdrawnKept", finished = false): void {
  const { context, survey, arrival, response } = caller;
  const exit = finished ? "complete" : EXIT_OF[reason];
  const parting: Parting = {
    ...(exit && partingOf(context, arrival, exit)),
    ...(reason === "withdrawnKept" && { erasure: "withdrawEarlier" }),
  };
  sendPage(response, 200, messagePage({ base: context.base, study: survey.study }, reason, parting));
}
