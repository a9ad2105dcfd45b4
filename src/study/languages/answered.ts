// A stored row names the version that was answered, and that tells its language.

import { memoized } from "../../base/memoized.js";
import type { Study } from "../study.js";
import { editionsOf } from "./editions.js";
import { severalLanguages } from "./variable.js";

const byVersion = memoized(
  (study: Study) => new Map(editionsOf(study).flatMap((edition) => edition.versions.map((one) => [one, edition]))),
);

/** The edition among whose versions this one is, or else the study itself. */
export const editionAnswered = (study: Study, version: string): Study => byVersion(study).get(version) ?? study;

/** A respondent's `version` and `language`, each only where the study does not tell it. */
export function versionAndLanguage(study: Study, version: string): { version?: string; language?: string } {
  return {
    ...(version !== study.version && { version }),
    ...(severalLanguages(study).length > 0 && { language: editionAnswered(study, version).definition.language }),
  };
}
