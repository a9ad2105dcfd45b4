import { promisify } from "node:util";
import { csrfSync } from "csrf-sync";
import express, { type Request, type RequestHandler, type Response, type Router } from "express";
import { forgetSignInTries } from "../../../store/dashboard/sign-ins.js";
import type { Db } from "../../../store/tables.js";
import type { WebContext } from "../../context.js";
import { field, formBody, refusal } from "../forms.js";
import { show } from "../pages.js";
import { uploadBody } from "../uploads.js";
import { chosenPassword, isPassword } from "./password.js";
import { beginSession, sessions } from "./sessions.js";
import { bucketOf, secondsToWait } from "./sign-in-limit.js";

const STALE_FORM =
  "This form did not come from the dashboard, or from an earlier sign-in. Reload its page and try again.";

const { csrfSynchronisedProtection, generateToken } = csrfSync({
  size: 24,
  getTokenFromRequest: ({ body }) => field(body, "_csrf"),
  errorConfig: { message: STALE_FORM },
});

/**
 * Routes mounted after this router require a sign-in and, for POST, the session's CSRF token. `ownForms` require the
 * sign-in alone, and get the request's body unread.
 */
export function signInGate(context: WebContext, secret: string, ownForms: Router): Router {
  const home = `${context.base}/admin`;
  /** The page to open after signing in. Only dashboard paths are accepted, which prevents an open redirect. */
  const destination = ({ query }: Request) => {
    const next = field(query, "next");
    return /^(\/[\w-]+)+(\?[\w=&%:.+-]*)?$/.test(next) ? next : "";
  };
  const ask = (request: Request, response: Response, status: number, error?: string) =>
    show(response.status(status), "sign-in", "Sign in", {
      error,
      next: destination(request),
      chosen: chosenPassword(context.environment) !== undefined,
    });

  const signIn: RequestHandler = async (request, response) => {
    const bucket = bucketOf(secret, request);
    const wait = await secondsToWait(context, bucket);
    if (wait > 0) {
      const error = `Too many attempts. Try again in ${Math.ceil(wait / 60)} min.`;
      return ask(request, response.set("Retry-After", String(wait)), 429, error);
    }
    const isRight = (db: Db) => isPassword(db, context.environment, field(request.body, "password"));
    if (!(await isRight(context.store.reader))) return ask(request, response, 401, "That is not the password.");
    await promisify(request.session.regenerate).call(request.session);
    request.session.signedIn = true;
    generateToken(request);
    await context.store.write(async (db) => {
      // The password may have been replaced since it was checked.
      if (!(await isRight(db))) return;
      await forgetSignInTries(db, bucket);
      await beginSession(db, context, request);
    });
    response.redirect(303, home + destination(request));
  };

  const requireSignIn: RequestHandler = (request, response, next) => {
    if (!request.session.signedIn) {
      const back = request.method === "GET" && request.url !== "/" ? `?next=${encodeURIComponent(request.url)}` : "";
      return response.redirect(303, `${home}/sign-in${back}`);
    }
    response.locals.csrfToken = generateToken(request);
    next();
  };

  const gate = express.Router();
  gate.use(refuseOtherSites, sessions(context, secret));
  gate.get("/sign-in", (request, response) =>
    request.session.signedIn ? response.redirect(303, home + destination(request)) : ask(request, response, 200),
  );
  gate.post("/sign-in", express.urlencoded({ limit: "4kb", inflate: false }), signIn);
  gate.use(requireSignIn, ownForms, formBody, uploadBody, csrfSynchronisedProtection);
  gate.post("/sign-out", async (request, response) => {
    await promisify(request.session.destroy).call(request.session);
    response.redirect(303, `${home}/sign-in`);
  });
  return gate;
}

/** Refuses cross-site POSTs, which could otherwise use up the limited sign-in attempts. Sign-in has no CSRF token. */
const refuseOtherSites: RequestHandler = (request, _response, next) => {
  const foreign = ["cross-site", "same-site"].includes(request.get("Sec-Fetch-Site") ?? "");
  next(foreign && request.method === "POST" ? refusal(403, STALE_FORM) : undefined);
};
