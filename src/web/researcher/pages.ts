import { promisify } from "node:util";
import type { ErrorRequestHandler, RequestHandler, Response } from "express";
import { count, percent } from "../../analysis/prose/numbers.js";
import { messageOf, UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { dollars } from "../../models/spending/cost.js";
import { storageFaultOf } from "../../store/engines/storage-fault.js";
import type { Study } from "../../study/study.js";
import type { WebContext } from "../context.js";
import { failedSavesOf } from "../failed-saves.js";
import { renderView } from "../views.js";
import { field } from "./forms.js";
import { languageLabel } from "./language-label.js";
import { navigationOf, studyHome } from "./navigation.js";
import { withRemedies } from "./remedies.js";
import { storageNotice } from "./storage-notice.js";
import { duration, moment, wordFor } from "./wording.js";

interface Frame {
  title: string;
  content: string;
  /** A warning that the page shows simulated data. */
  banner?: string | null;
}

export const studyOf = (response: Response): Study => response.locals.study;

export const adminOf = (response: Response) => `${response.app.locals.base}/admin`;

/** Set while a study's pages show its draft, under the editor's address. */
export interface Trial {
  editor: string;
  /** The tab that is open. */
  current: string;
  title: string;
}

const trialOf = (response: Response): Trial | undefined => response.locals.trial;

export const homeOf = (response: Response) =>
  trialOf(response)?.editor ?? studyHome(adminOf(response), studyOf(response).id);

export function queryString(values: Record<string, unknown>): string {
  const given = Object.entries(values).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

function sharedValues(response: Response) {
  const { req: request } = response;
  const study: Study | undefined = response.locals.study;
  const sample = field(request.query, "sample");
  return {
    base: response.app.locals.base,
    admin: adminOf(response),
    csrfToken: response.locals.csrfToken,
    study,
    trial: trialOf(response),
    hasDraft: response.locals.hasDraft === true,
    home: study && homeOf(response),
    query: (values = {}) => queryString({ sample, ...values }),
    /** The current query string with some values replaced. */
    changed: (values = {}) => queryString({ ...request.query, ...values }) || "?",
    languageLabel,
    conditionLabel: (id: string | null) => study?.conditions.find((condition) => condition.id === id)?.label ?? id,
    ...{ count, counted, dollars, duration, moment, percent, wordFor },
  };
}

export function framed(response: Response, frame: Frame): string {
  const { req: request } = response;
  const shared = sharedValues(response);
  const path = (request.baseUrl + request.path).replace(/\/$/, "");
  const outcome = request.session?.outcome;
  if (outcome) delete request.session.outcome;
  const navigation = shared.study && !shared.trial && navigationOf(shared.admin, shared.study.id, path, shared.query());
  const storage = storageNotice(failedSavesOf(request), response.locals.storageFault ?? null);
  return renderView("researcher/layout", { banner: null, ...shared, ...frame, outcome, navigation, storage });
}

export function show(
  response: Response,
  view: string,
  title: string,
  data: Pick<Frame, "banner"> & Record<string, unknown> = {},
): void {
  const content = renderView(`researcher/${view}`, { ...sharedValues(response), title, ...data });
  response.type("html").send(framed(response, { title, content, banner: data.banner }));
}

/** Runs a form's action, then redirects to one of the study's pages, which shows the result or the error. */
export async function act(response: Response, page: string, action: () => Promise<string>): Promise<void> {
  const address = homeOf(response) + page;
  try {
    await redirectSaying(response, address, await action());
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await redirectSaying(response, address, withRemedies(error.message), "danger");
  }
}

export async function redirectSaying(
  response: Response,
  address: string,
  text: string,
  tone: "success" | "danger" = "success",
) {
  const { session } = response.req;
  session.outcome = { tone, text };
  // Save the session now: its automatic save could finish after the browser's next request.
  await promisify(session.save).call(session);
  response.redirect(303, address);
}

export const notFound: RequestHandler = (_request, response) =>
  show(response.status(404), "error", "There is no such page", { message: "Check the address, or use the menu." });

export function errorPage({ log }: WebContext): ErrorRequestHandler {
  return (error, _request, response, _next) => {
    const refused = error?.status >= 400 && error.status < 500;
    const status = refused ? Number(error.status) : error instanceof UserError ? 422 : 500;
    if (status === 500) log(`A dashboard request failed: ${messageOf(error)}`);
    // A failure to save the session arrives after the page was sent.
    if (response.writableEnded) return;
    if (response.headersSent) return void response.destroy();
    response.locals.storageFault = storageFaultOf(error);
    const message =
      status === 500 ? "Try again. If it fails again, the server's output says why." : withRemedies(messageOf(error));
    response.removeHeader("Content-Disposition");
    show(response.status(status), "error", "That did not work", { message });
  };
}
