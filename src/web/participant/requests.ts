import { promisify } from "node:util";
import express, { type Request, type RequestHandler, type Response } from "express";
import { type Options, rateLimit } from "express-rate-limit";
import { memoized } from "../../base/memoized.js";
import { sumOf } from "../../base/sum-of.js";
import { MAX_EXPLANATION_LENGTH } from "../../humans/pages/form.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { itemsOf } from "../../instrument/questionnaire.js";
import type { Study } from "../../study/study.js";
import { addressKey } from "../address.js";
import type { WebContext } from "../context.js";
import { frameAt } from "../failures.js";
import { messagePage, sendPage } from "./pages.js";

/** The worst case in a form body: three UTF-8 bytes, each sent as %XX. */
const BYTES_PER_CHARACTER = 9;
const SPARE_BYTES = 32 * 1024;

const FORM = "application/x-www-form-urlencoded";

/** Reads a posted form, and refuses one that is larger than the study's longest page can be. */
export function formOf(study: Study, request: Request, response: Response): Promise<URLSearchParams> {
  return formReader(study)(request, response);
}

const formReader = memoized((study: Study) => {
  const limit = bodyLimit(study);
  const parse = promisify(express.text({ type: FORM, limit, inflate: false }));
  const refusal = (status: number) => Object.assign(new Error("The body was refused."), { status });
  return async (request: Request, response: Response) => {
    const length = Number(request.headers["content-length"]);
    // Checked here, since the body parser would read the whole upload before refusing it.
    if (length > limit) throw refusal(413);
    // Another content type would be parsed as an empty form, and saved as a page of skipped items.
    if (length !== 0 && request.is(FORM) === false) throw refusal(415);
    await parse(request, response);
    return new URLSearchParams(request.body ?? "");
  };
});

function bodyLimit({ questionnaires, demographics }: Study) {
  const characters = (item: Item) =>
    sumOf(variablesOf(item), (variable) => 30 + (variable.measure === "text" ? variable.maxLength : 0)) +
    (item.explain === "no" ? 0 : MAX_EXPLANATION_LENGTH);
  const pages = [demographics, ...[...(questionnaires[0]?.pages.values() ?? [])].map(itemsOf)];
  const sizes = pages.map((items) => sumOf(items, characters));
  return SPARE_BYTES + BYTES_PER_CHARACTER * sizes.reduce((longest, size) => Math.max(longest, size));
}

/** A rate limiter, by IP address unless `options` give another key. Counts stay in memory for two minutes at most. */
export function perMinute(context: WebContext, limit: number, options: Partial<Options> = {}): RequestHandler {
  return rateLimit({
    windowMs: 60_000,
    limit,
    keyGenerator: addressKey,
    legacyHeaders: false,
    // The library's validation would log visitors' IP addresses.
    validate: false,
    handler: (request, response) =>
      sendPage(response.set("Retry-After", "60"), 429, messagePage(frameAt(context, request), "tooMany")),
    ...options,
  });
}
