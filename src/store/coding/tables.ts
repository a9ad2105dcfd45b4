import type { Generated } from "kysely";
import type { Origin } from "../../base/origin.js";

/** One codebook version applied to one questionnaire version. Codes are compared only within such a round. */
export interface Round {
  study: string;
  version: string;
  codebook: string;
}

/** Identifies an explanation by its writer (a participant or a model respondent) and its item. */
export interface TextKey {
  respondent: string;
  item: string;
}

export interface CodingTables {
  codebooks: { version: string; definition: string };
  coders: Round & {
    number: Generated<number>;
    /** `settled` is a pseudo-coder for the researcher's decisions on texts that people coded differently. */
    kind: "judge" | "person" | "settled";
    name: string;
    origin: Origin;
    /** JSON: the model, deployment, settings and prompt, if the coder is a model. */
    settings: string | null;
    /** The SHA-256 of the secret in a person's link. Null once revoked. */
    link: string | null;
  };
  codings: TextKey & {
    coder: number;
    /** Code ids separated by spaces, in the codebook's order. Empty if no code applies. */
    codes: string;
    /** The codes as they were before the coder could see any disagreement. Null unless changed since. */
    first_codes: string | null;
    coded_at: string;
    note: string | null;
  };
  /** Links each text to the model call that codes it. Identical texts share a call. */
  judged_texts: TextKey & {
    coder: number;
    /** A hash of the text, to detect a change after the model reply that it came from is parsed again. */
    digest: string;
    call: number;
    /** Earlier calls for this text, separated by spaces. They contain the text too, so erasure must find them. */
    earlier_calls: Generated<string>;
  };
  /** The texts that people code, in the order of `number`. Each is copied, so all coders read the same words. */
  subsample_texts: Round &
    TextKey & {
      number: Generated<number>;
      /** Identifies the text in URLs. It is random, so it reveals nothing about the writer. */
      handle: string;
      condition: string;
      origin: Origin;
      text: string;
    };
  /** The texts among which each draw of a subsample chose, drawn or not. Their chances follow from this. */
  subsample_strata: Round & {
    /** 1 for a subsample's first draw, and higher for those that added to it. */
    draw: number;
    respondent: string;
    /** JSON: pairs of an item and a number. Within a draw, texts with the same number had the same chance. */
    strata: string;
  };
}
