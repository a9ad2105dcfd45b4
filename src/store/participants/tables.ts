import type { Generated } from "kysely";
import type { Origin } from "../../base/origin.js";
import type { Ended, Uncounted } from "../../study/standing.js";

export type ParticipantStatus = "started" | "complete" | "screened_out" | "full" | "withdrawn";

/** A study made in the dashboard is `notOpen` from its first publication until the researcher opens it. */
export type RecruitmentState = "notOpen" | "open" | "paused" | "closed";

/** A decision to include or exclude a participant. `rules` cancels an earlier one, so the quality rules apply again. */
export type Inclusion = "include" | "exclude" | "rules";

export interface ParticipantTables {
  /** One row for each visit. A person has several only if they came back without their personal link. */
  participants: {
    number: Generated<number>;
    /** The id shown in exports. It is never a recruitment site's ID. */
    id: string;
    study: string;
    revision: string;
    version: string;
    origin: Origin;
    source: "survey" | "import";
    status: ParticipantStatus;
    condition: string | null;
    stratum: string | null;
    demographics: string;
    /** JSON: page ids in the order drawn for this participant. */
    page_order: string | null;
    /** JSON: the participant's random placeholder values and orders of items and options. Null if there are none. */
    presentation: string | null;
    consent_version: string | null;
    /** The time of consent. */
    started_at: string | null;
    active_at: string | null;
    /** Kept after a withdrawal, as the record that the person must be paid. */
    finished_at: string | null;
    /** The page to answer next. Null once the participant has left or finished. */
    next_page: string | null;
    /**
     * JSON: what was entered on the pages that the person went back to or from, to fill them in again. It is never
     * analysed or exported. Null until they go back, and once the visit has ended.
     */
    revisits: string | null;
    panel: string | null;
    /** When the participant last resumed the survey with only their recruitment-site ID. */
    resumed_at: string | null;
    /** If a person has several visits, each holds the number of the first. */
    first_visit: number | null;
    /** Why this visit is not counted. Null for the one visit that is counted for the person. */
    uncounted: Uncounted | null;
    /** 1 if the person began again from the first page, after an earlier visit had been assigned a condition. */
    restarted: Generated<0 | 1>;
    /** The status before a withdrawal. Null if the visit was unfinished then, or was not withdrawn. */
    ended: Ended | null;
    /** When withdrawal was requested with only a recruitment-site ID. Null once the researcher has ruled on it. */
    withdrawal_asked_at: string | null;
  };
  /** One row for each answer given, never reverse-scored. A skipped item has no row. */
  answers: { participant: number; item: string; value: string; explanation: string | null };
  /** Personal links. Only a token's SHA-256 is kept, so a copy of the database opens nobody's pages. */
  tokens: {
    number: Generated<number>;
    digest: string;
    participant: number;
    /**
     * 1 for a link that database format 018 or earlier gave to anyone who knew a recruitment-site ID. It proves no
     * identity, so it redirects to the study's public link.
     */
    resumed: 0 | 1;
  };
  saved_pages: {
    participant: number;
    /** From 1 in the participant's page order; the demographics page is 0. */
    position: number;
    page: string;
    token: number;
    saved_at: string;
    /** The time on the page. If the person came back to it, the sum of all their times there. */
    seconds: number;
    /** How often the page lost focus. Null unless the study records it and the browser ran the script. */
    focus_losses: number | null;
  };
  /** All that links a participant to a recruitment site. No analysis reads it. */
  panel_links: {
    participant: number;
    /** A hash of the study, the recruitment site and the person's ID there. Only one of their visits holds it. */
    lookup: string | null;
    panel_id: string | null;
    parameters: string;
    code: string | null;
  };
  /** Hashed recruitment-site IDs of people who withdrew, kept so that nobody starts twice or goes unpaid. */
  withdrawn_lookups: { lookup: string; finished: 0 | 1; saved_a_page: 0 | 1 };
  /** The assignment log. `counts` is JSON: the people in each condition just before this assignment. */
  assignments: { participant: number; assigned_at: string; counts: string };
  /** Running totals of people who finished, so that assigning a condition need not count them each time. */
  finishers: { study: string; origin: Origin; version: string; stratum: string; condition: string; total: number };
  /**
   * Whether recruiting is open. A `deleted` row is all that remains of a deleted study, and tells other servers so.
   * `target` is set only in databases of earlier releases: see `readStoredTarget`.
   */
  recruitment: { study: string; state: RecruitmentState | "deleted"; target: number | null };
  /** Records that an imported participant agreed to a model being given their answers to `items` (JSON). */
  twin_consents: { participant: number; items: string; disclosure: string; confirmed_at: string };
  /** The researcher's decisions to include or exclude someone despite the quality rules. The latest applies. */
  overrides: { number: Generated<number>; participant: number; verdict: Inclusion; reason: string; decided_at: string };
}
