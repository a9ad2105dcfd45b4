import type { Response } from "express";
import type { InterfaceKey } from "../../instrument/interface-text.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { renderView } from "../views.js";
import { languageOf } from "./language.js";

export interface Frame {
  base: string;
  study: Study | null;
  preview?: boolean;
  progress?: { page: number; pages: number; inWords: string };
  /** Where a preview that has ended goes back to its last page. */
  backPath?: string;
  withdrawPath?: string;
  notice?: InterfaceKey;
  /** Files in `public/`. Modules can import libraries; scripts also run in browsers that are too old for that. */
  scripts?: string[];
  modules?: string[];
  styles?: string[];
}

/** The keys of the texts that have a matching `…Title` key, and so can be shown as a page. */
type MessageKey = { [Key in InterfaceKey]: `${Key}Title` extends InterfaceKey ? Key : never }[InterfaceKey];

export interface Parting {
  url?: string | null;
  code?: string | null;
  participantId?: string;
  debriefing?: boolean;
  /** The person finished, so the URL or code gets them paid. */
  paid?: boolean;
  /** The text that explains how to erase what is still stored after a withdrawal. */
  erasure?: "withdrawRest" | "withdrawEarlier";
}

/** A Cache-Control value that lets the Back button show the page from the browser's cache. */
export const PRIVATE_CACHE = "private, max-age=0";

/** By default a page is never cached, since it holds tokens and answers. */
export function sendPage(response: Response, status: number, html: string, caching = "no-store"): void {
  response.writeHead(status, {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Length": Buffer.byteLength(html),
    "Cache-Control": caching,
  });
  response.end(html);
}

export function seeOther(response: Response, path: string): void {
  response.writeHead(303, { Location: path, "Content-Length": 0, "Cache-Control": "no-store" }).end();
}

export function framedPage(frame: Frame, title: string, view: string, data: object): string {
  const language = languageOf(frame.study);
  const content = renderView(`participant/${view}`, { say: language.say, title, ...data });
  return renderView("participant/layout", { frame, language, title, content });
}

export function messagePage(frame: Frame, message: MessageKey, parting: Parting = {}): string {
  const debriefing = proseOf(frame.study).linkedBlocks(
    parting.debriefing ? (frame.study?.definition.debriefing ?? null) : null,
  );
  const title = languageOf(frame.study).say(`${message}Title`);
  return framedPage(frame, title, "message", { message, parting, debriefing, withdrawPath: frame.withdrawPath });
}

export interface ConsentForm {
  action: string;
  declinePath: string | null;
  /** The person has agreed before, so the page only welcomes them back. */
  returning?: boolean;
  canWithdraw?: boolean;
  anewPath?: string;
  notice?: InterfaceKey;
}

export function consentPage(frame: Frame & { study: Study }, form: ConsentForm): string {
  const { say } = languageOf(frame.study);
  const text = proseOf(frame.study).linkedBlocks(form.returning ? say("returning") : frame.study.definition.consent);
  return framedPage(frame, say(form.returning ? "returningTitle" : "consentTitle"), "consent", { form, text });
}

interface WithdrawalForm {
  action: string;
  backPath: string;
  /** What this form erases: all of the person's data, only this visit of several, or nothing (it only hides them). */
  reach: "all" | "this_visit" | "nothing";
  participantId?: string;
  /** The person got here by declining a consent form that they had accepted earlier. */
  declined?: boolean;
  notice?: InterfaceKey;
}

export function withdrawalPage(frame: Frame & { study: Study }, form: WithdrawalForm): string {
  const title = languageOf(frame.study).say("withdrawTitle");
  // The consent text says whom to write to, and what was promised about withdrawing.
  const consent = proseOf(frame.study).linkedBlocks(frame.study.definition.consent);
  const data = { participantId: null, declined: false, notice: null, ...form, consent };
  return framedPage({ ...frame, withdrawPath: undefined, notice: undefined }, title, "withdraw", data);
}
