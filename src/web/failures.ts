import type { ErrorRequestHandler, Request, RequestHandler } from "express";
import { messageOf } from "../base/user-error.js";
import { offeredEditions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import type { WebContext } from "./context.js";
import { linkedEdition, proposedEdition } from "./participant/language-choice.js";
import { type Frame, messagePage, sendPage } from "./participant/pages.js";
import { searchOf } from "./participant/search.js";

/** Layout data for an error page, in the language of the person's visit, or else of the link, or else of the browser. */
export function frameAt({ studies, base }: WebContext, request: Request): Frame {
  const id = /^\/s\/([\w-]+)/.exec(request.originalUrl.slice(base.length))?.[1];
  const study = studies.get(id ?? "");
  if (!study) return { base, study: null };
  const begun: Study | undefined = request.res?.locals.edition;
  const edition = begun ?? linkedEdition(study, searchOf(request)) ?? proposedEdition(offeredEditions(study), request);
  return { base, study: edition ?? study };
}

export function notFoundPage(context: WebContext): RequestHandler {
  return (request, response) => sendPage(response, 404, messagePage(frameAt(context, request), "notFound"));
}

export function failurePage(context: WebContext): ErrorRequestHandler {
  return (error, request, response, _next) => {
    const status = error?.status >= 400 && error.status < 500 ? Number(error.status) : 500;
    // Client errors are not logged, since their message may quote the URL, which holds a token.
    if (status === 500) context.log(`A request failed: ${messageOf(error)}`);
    if (response.headersSent) return void response.destroy();
    sendPage(response, status, messagePage(frameAt(context, request), status === 413 ? "tooLarge" : "failed"));
  };
}
