import { randomUUID } from "node:crypto";
import type { OpenedSurvey } from "../../../qualtrics/create.js";

export const WAITING_MINUTES = 30;
export const MOST_WAITING = 3;

export interface WaitingSurvey {
  title: string;
  opened: OpenedSurvey;
  /** The ids of the decisions that have been asked. A form names each by its place here. */
  asked: string[];
}

/** Uploaded surveys that wait for the researcher's decisions. They hold cells of an export, so they reach no disk. */
export class WaitingSurveys {
  private readonly byToken = new Map<string, { survey: WaitingSurvey; until: number }>();

  constructor(private readonly now: () => Date) {}

  /** Gives the token by which a form takes the survey back. */
  keep(survey: WaitingSurvey, token: string = randomUUID()): string {
    const wait = WAITING_MINUTES * 60_000;
    this.byToken.set(token, { survey, until: this.now().getTime() + wait });
    for (const oldest of [...this.byToken.keys()].slice(0, -MOST_WAITING)) this.byToken.delete(oldest);
    setTimeout(() => this.dropExpired(), wait + 1000).unref();
    return token;
  }

  /** Removes the survey, so that a form that is sent twice creates one study. */
  take(token: string): WaitingSurvey | undefined {
    this.dropExpired();
    const waiting = this.byToken.get(token);
    this.byToken.delete(token);
    return waiting?.survey;
  }

  private dropExpired() {
    for (const [token, { until }] of this.byToken) if (until <= this.now().getTime()) this.byToken.delete(token);
  }
}
