import { digest } from "../base/digest.js";
import type { Origin } from "../base/origin.js";
import { UserError } from "../base/user-error.js";
import { defaultPresentation, encodeDetails } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import { allows } from "../instrument/ties.js";
import { copyPages } from "../store/participants/later-visits.js";
import { addPanelLink } from "../store/participants/panels.js";
import {
  addParticipant,
  addToken,
  changeParticipant,
  type ParticipantChanges,
  type ParticipantRow,
  type Visit,
} from "../store/participants/visits.js";
import type { Store } from "../store/store.js";
import { saveStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { allVersions, editionIn } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { admit } from "./assignment.js";
import { countProgress } from "./counting.js";
import { NO_REVISITS } from "./pages/revisits.js";
import { type Arrival, DIRECT_ARRIVAL, lookupOf } from "./panels.js";
import { isHeldBack } from "./readiness.js";
import { type Reception, receive } from "./reception.js";
import { activeSince } from "./recruitment.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE, type LiveSurvey } from "./survey.js";
import { derivedToken, newCode, newToken, visitOf } from "./tokens.js";

/**
 * Returns the `latest` visit started from this consent form, and the access `token` to use now. A double click gets the
 * same token, so it enrols once. The next person to use the form on a shared computer gets a new one.
 */
export async function visitsFrom(db: Db, { study, now }: LiveSurvey, arrival: Arrival, secret: string) {
  let latest: { token: string; visit: Visit } | undefined;
  for (let count = 0; ; count++) {
    const token = derivedToken(secret, count);
    const visit = await visitOf(db, token);
    if (visit) {
      latest = { token, visit };
      continue;
    }
    // Treat a recent visit as this person's, so that someone screened out cannot press Back and retry.
    const samePerson = arrival.panelId !== null || (latest && isRecent(latest.visit, activeSince(study, now())));
    return { latest, token: latest && samePerson ? latest.token : token };
  }
}

function isRecent({ status, active_at }: Visit, since: Date) {
  return (status === "started" || status === "screened_out") && (active_at ?? "") > since.toISOString();
}

interface Applicant {
  /** Created before consent, so that submitting the form twice enrols once. */
  token: string;
  arrival?: Arrival;
  origin?: Exclude<Origin, "preview">;
  id?: string;
  /** False if the person saw only a welcome-back page, without the consent text. */
  consents?: boolean;
  /** The number of an unfinished visit to continue. If absent, a returning person starts over. */
  continueFrom?: number;
}

/** Enrols a new or returning participant. If it returns true, `token` opens their pages. */
export function enrol(survey: LiveSurvey, applicant: Applicant): Promise<boolean> {
  const { token, arrival = DIRECT_ARRIVAL, origin = "real", id, consents = true, continueFrom } = applicant;
  return survey.store.write(async (db) => {
    if (await visitOf(db, token)) return true;
    const reception: Reception = origin === "real" ? await receive(db, survey, arrival) : { kind: "new" };
    if (reception.kind === "sameSession") return resume(db, survey, reception.visit, token).then(() => true);
    if (reception.kind !== "new" && reception.kind !== "underWay") return false;

    const earlier = reception.kind === "new" ? reception.after : reception.visit;
    const continues = reception.kind === "underWay" && reception.visit.number === continueFrom;
    const mayStart = consents && (reception.kind === "new" || !isHeldBack(survey.study, survey.isPublic));
    if (!continues && !mayStart) return false;
    const first_visit = earlier ? (earlier.first_visit ?? earlier.number) : null;
    if (earlier) await changeParticipant(db, earlier.number, { first_visit });
    const participant = await register(db, survey, token, {
      ...(reception.kind === "underWay" && (continues ? continuing : restarting)(survey, reception.visit)),
      ...(id && { id }),
      origin,
      panel: arrival.panel?.id ?? null,
      first_visit,
    });
    await linkPanel(db, survey.study, participant, arrival);
    if (continues) await copyPages(db, continueFrom, participant.number);
    const changes = continues ? {} : await afterConsent(db, survey, participant);
    if (!continues) await changeParticipant(db, participant.number, changes);
    await countProgress(db, participant, changes);
    return true;
  });
}

/** The fields of a new visit that continues an earlier one. That one is left as it is, so its link still works. */
function continuing({ now }: LiveSurvey, { number, id, ...earlier }: ParticipantRow): ParticipantChanges {
  const time = now().toISOString();
  // The ID alone must not show what was entered on pages that the earlier visit went back over.
  return { ...earlier, revisits: earlier.revisits && NO_REVISITS, active_at: time, resumed_at: time };
}

/** Someone who starts over, in any language, keeps their condition and randomised texts, which they may have seen. */
function restarting({ study, original = study, now }: LiveSurvey, earlier: ParticipantRow): ParticipantChanges {
  const { condition, presentation, version, active_at } = earlier;
  const resumed_at = now().toISOString();
  // With no condition yet, keep the old `active_at`, or returning would regain a place in a full study.
  if (condition === null) return { resumed_at, active_at };
  return {
    resumed_at,
    restarted: 1,
    ...(study.conditions.some(({ id }) => id === condition) && { condition }),
    ...(allVersions(original).includes(version) && { presentation }),
  };
}

/** Starts a researcher's preview and returns its token. `draws` fixes values that are otherwise random. */
export async function startPreview(
  store: Store,
  original: Study,
  condition: string,
  draws: ReadonlyMap<string, string> = new Map(),
  language = original.definition.language,
): Promise<string> {
  const study = editionIn(original, language);
  const asked = questionnaire(study, condition);
  for (const [id, value] of draws) {
    if (!asked.draws.some((draw) => draw.id === id && draw.values.some((known) => known.id === value)))
      throw new UserError(`Study ${study.id} has no draw ${id} with the value "${value}".`);
  }
  for (const { tie } of asked.draws)
    if (tie && !allows(tie, draws))
      throw new UserError(`The study's never rules forbid these values of ${tie.draws.join(", ")} together.`);
  const presentation = encodeDetails({ ...defaultPresentation(asked), draws });
  const token = newToken();
  await store.write(async (db) => {
    await saveStudy(db, original);
    await register(db, { study, now: () => new Date() }, token, { origin: "preview", condition, presentation });
  });
  return token;
}

export async function afterConsent(
  db: Db,
  survey: LiveSurvey,
  participant: ParticipantRow,
): Promise<ParticipantChanges> {
  return survey.study.demographics.length > 0 ? { next_page: DEMOGRAPHICS_PAGE } : admit(db, survey, participant, {});
}

async function register(
  db: Db,
  { study, now }: Pick<LiveSurvey, "study" | "now">,
  token: string,
  particulars: ParticipantChanges & { origin: Origin },
) {
  const time = now().toISOString();
  const participant = await addParticipant(db, {
    id: newCode("P"),
    study: study.id,
    revision: study.revision,
    version: study.version,
    source: "survey",
    status: "started",
    demographics: "{}",
    consent_version: study.consentVersion,
    started_at: time,
    active_at: time,
    next_page: CONSENT_PAGE,
    ...particulars,
  });
  await addToken(db, { digest: digest(token), participant: participant.number, resumed: 0 });
  return participant;
}

async function linkPanel(db: Db, study: Study, visit: ParticipantRow, arrival: Arrival) {
  if (!arrival.panel) return;
  await addPanelLink(db, {
    participant: visit.number,
    lookup: visit.first_visit === null ? lookupOf(study, arrival) : null,
    panel_id: arrival.panelId,
    parameters: JSON.stringify(arrival.parameters),
    code: arrival.panel.type === "code" ? newCode("C") : null,
  });
}

/** Gives a returning participant a second link to their visit, since the first is stored only as a hash. */
async function resume(db: Db, survey: LiveSurvey, visit: ParticipantRow, token: string) {
  await addToken(db, { digest: digest(token), participant: visit.number, resumed: 0 });
  if (visit.status !== "started") return;
  const time = survey.now().toISOString();
  // With no condition yet, keep the old `active_at`, or returning would regain a place in a full study.
  const changes = { resumed_at: time, ...(visit.condition !== null && { active_at: time }) };
  await changeParticipant(db, visit.number, changes);
  await countProgress(db, visit, changes);
}
