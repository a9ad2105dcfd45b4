/** Why a person's row of an imported file was not stored, with the report's words for one such person and for several. */
export const UNSTORED = {
  declined: ["did not consent", "did not consent"],
  screened: ["was screened out", "were screened out"],
  unfinished: ["did not finish", "did not finish"],
  empty: ["answered nothing", "answered nothing"],
  unassigned: ["had no known condition", "had no known condition"],
  spam: ["was marked as spam", "were marked as spam"],
} as const;

export type Unstored = keyof typeof UNSTORED;
export const UNSTORED_KINDS = Object.keys(UNSTORED) as Unstored[];
