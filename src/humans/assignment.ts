import { pick, type Random } from "../base/random.js";
import { nextPage } from "../instrument/flow.js";
import { decodeDetails, drawPresentation, encodeDetails, type Presentation } from "../instrument/presentation.js";
import { type Questionnaire, questionnaire } from "../instrument/questionnaire.js";
import { logAssignment } from "../store/participants/places.js";
import type { ParticipantChanges, ParticipantRow } from "../store/participants/visits.js";
import type { Db } from "../store/tables.js";
import { changesOnReaching } from "./pages/step.js";
import { isOverQuota } from "./quotas.js";
import { activeSince, placesTaken, recruitmentStatus, totalOf } from "./recruitment.js";
import { type Demographics, isEligible, stratumOf } from "./strata.js";
import type { LiveSurvey } from "./survey.js";

/** How many people have finished or are active in one condition. */
export interface ConditionCount {
  condition: string;
  inStratum: number;
  overall: number;
}

/** Picks the condition with the fewest people in the stratum. Ties go to the fewest overall, then to chance. */
export function chooseCondition(counts: ConditionCount[], random: Random): string {
  const fewest = (among: ConditionCount[], by: "inStratum" | "overall") => {
    const least = Math.min(...among.map((count) => count[by]));
    return among.filter((count) => count[by] === least);
  };
  return pick(fewest(fewest(counts, "inStratum"), "overall"), random).condition;
}

/**
 * Checks eligibility, assigns a condition and randomises the questionnaire. A preview or restarted visit keeps the
 * condition and random texts it has. Store the result in this transaction, so that the next assignment counts it.
 */
export async function admit(
  db: Db,
  survey: LiveSurvey,
  participant: ParticipantRow,
  demographics: Demographics,
): Promise<ParticipantChanges> {
  const { study, random } = survey;
  const now = survey.now();
  if (!isEligible(study, demographics)) return { status: "screened_out", next_page: null };
  // Consenting holds a place in the study only while the person is active. It may have filled up since.
  const lapsed = (participant.active_at ?? "") <= activeSince(study, now).toISOString();
  const needsPlace = lapsed && participant.origin === "real" && participant.condition === null;
  if (needsPlace && ["full", "closed"].includes(await recruitmentStatus(db, study, now)))
    return { status: "full", next_page: null };
  const isNew = participant.origin === "real" && participant.condition === null;
  if (isNew && (await isOverQuota(db, survey, demographics))) return { status: "full", next_page: null };

  const stratum = stratumOf(study, demographics);
  const condition = participant.condition ?? (await assign(db, survey, participant, stratum));
  const [asked, chosen] = [questionnaire(study, condition), decodeDetails(participant.presentation).draws];
  const presentation = drawPresentation(chosen.size > 0 ? withChosenDraws(asked, chosen) : asked, random);
  const first = nextPage(study, presentation, new Map(Object.entries(demographics)), null);
  return {
    condition,
    stratum,
    page_order: JSON.stringify(presentation.pages),
    presentation: encodeDetails(presentation),
    ...changesOnReaching(first, now.toISOString()),
  };
}

/**
 * Forces each random placeholder in `chosen` to its given value. A placeholder that must differ from a chosen one loses
 * that value from its pool.
 */
function withChosenDraws(asked: Questionnaire, chosen: Presentation["draws"]): Questionnaire {
  const draws = asked.draws.map((draw) => {
    if (chosen.has(draw.id))
      return { ...draw, unlike: [], values: draw.values.filter(({ id }) => id === chosen.get(draw.id)) };
    const taken = asked.draws.filter(({ unlike }) => unlike.includes(draw.id)).map(({ id }) => chosen.get(id));
    return { ...draw, values: draw.values.filter(({ id }) => !taken.includes(id)) };
  });
  return { ...asked, draws };
}

async function assign(db: Db, survey: LiveSurvey, participant: ParticipantRow, stratum: string | null) {
  const { study } = survey;
  const now = survey.now();
  const { finished, active } = await placesTaken(db, study, participant.origin, now);
  // Count only people who got this version of the questionnaire, ignoring minor corrections.
  const places = [...finished, ...active].filter(({ version }) => study.versions.includes(version));
  const counts = study.conditions.map(({ id }) => {
    const taken = places.filter(({ condition }) => condition === id);
    const inStratum = taken.filter((place) => (place.stratum ?? "") === (stratum ?? ""));
    return { condition: id, inStratum: totalOf(inStratum), overall: totalOf(taken) };
  });
  const log = { participant: participant.number, assigned_at: now.toISOString(), counts: JSON.stringify(counts) };
  await logAssignment(db, log);
  return chooseCondition(counts, survey.random);
}
