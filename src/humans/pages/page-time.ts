import type { Page } from "../../instrument/questionnaire.js";
import type { ParticipantRow } from "../../store/participants/visits.js";
import { earlierSeconds } from "./revisits.js";

/** A page's time runs from the leaving of the page before. Within this many seconds it counts as only just opened. */
const OPENING_SECONDS = 2;

/** The time on the current page, added up over all the times that the person was on it. */
export function secondsOnPage(visit: ParticipantRow, page: Page, now: Date): number {
  const since = Date.parse(visit.active_at ?? now.toISOString());
  return earlierSeconds(visit, page) + Math.max(0, now.getTime() - since) / 1000;
}

export interface PageTime {
  /** How long until the page can be sent. */
  secondsToWait: number;
  /** How long a page with a limit may still be shown. Null for other pages. */
  secondsAllowed: number | null;
}

/** Reloading a page wins no time, except in a preview. */
export function timeOn(visit: ParticipantRow, page: Page, now: Date): PageTime {
  const { minSeconds = 0, maxSeconds } = page;
  const spent = visit.origin === "preview" ? 0 : secondsOnPage(visit, page, now);
  return {
    secondsToWait: Math.max(0, minSeconds - spent),
    secondsAllowed: maxSeconds === undefined ? null : Math.max(0, maxSeconds - Math.max(0, spent - OPENING_SECONDS)),
  };
}
