import type { Random } from "../base/random.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";

/** One revision of a study, with the store, clock and randomness that taking part in it needs. */
export interface Survey {
  store: Store;
  study: Study;
  /** Whether people at other computers can reach it. */
  isPublic?: boolean;
  now(): Date;
  /** Breaks ties and orders pages. Tokens and codes never come from it. */
  random: Random;
}

/** The pages before the questionnaire. A study's own page ids cannot start with an underscore. */
export const CONSENT_PAGE = "_consent";
export const DEMOGRAPHICS_PAGE = "_demographics";
