import type { Random } from "../base/random.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";

export interface LiveSurvey {
  store: Store;
  /** The edition in the participant's language. */
  study: Study;
  /** The study with all its languages, if it has several. */
  original?: Study;
  isPublic?: boolean;
  now(): Date;
  /** For conditions and shuffling only. Tokens and codes use cryptographic randomness. */
  random: Random;
}

/** The pages before the questionnaire. A study's own page ids cannot start with an underscore. */
export const CONSENT_PAGE = "_consent";
export const DEMOGRAPHICS_PAGE = "_demographics";
