import type { Basis } from "../analysis/protocol/decision.js";
import { LEAST_PEOPLE } from "../analysis/sae/reference.js";
import type { Study } from "../study/study.js";

/** In a study without published means, even one participant is the reference, so this is said before paying. */
export function smallReferenceNotices({ source, participants }: Basis, study: Study): string[] {
  if (source !== null || participants >= LEAST_PEOPLE * study.conditions.length) return [];
  return [
    `That is fewer than ${LEAST_PEOPLE} a condition, too few to choose models by. If they are your own trials of the survey, erase them in the dashboard.`,
  ];
}
