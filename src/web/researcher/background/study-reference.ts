import { readStudy } from "../../../store/studies.js";
import type { Db } from "../../../store/tables.js";
import type { Correction } from "../../../study/corrections.js";
import { withLanguages } from "../../../study/languages/editions.js";
import { type Study, withCorrections } from "../../../study/study.js";

/** Tells another process which state of a study to work on. */
export interface StudyReference {
  revision: string;
  /** An old state needs today's corrections, which say which questionnaire versions are analysed together. */
  corrections?: Correction[];
  /** Those of an old state's further languages whose answers belong to it, and not to a later state. */
  languages?: string[];
  /** The study itself, where the database may lack it, as it does a draft. */
  whole?: Study;
}

export const sentWhole = (study: Study): StudyReference => ({ revision: study.revision, whole: study });

/** `known` keeps the studies that were read, by their revision. */
export async function referredStudy(
  db: Db,
  { revision, corrections, languages, whole }: StudyReference,
  known = new Map<string, Study>(),
): Promise<Study> {
  if (whole) return whole;
  const study = known.get(revision) ?? (await readStudy(db, revision));
  known.set(revision, study);
  const corrected = corrections ? withCorrections(study, corrections) : study;
  return languages ? withLanguages(corrected, languages) : corrected;
}
