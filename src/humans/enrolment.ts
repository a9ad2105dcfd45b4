import { digest } from "../base/digest.js";
import type { Origin } from "../base/origin.js";
import { UserError } from "../base/user-error.js";
import { encodeDetails, plainPresentation } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import { addPanelLink, findByLookup } from "../store/participants/panels.js";
import {
  addParticipant,
  addToken,
  changeParticipant,
  type ParticipantChanges,
  type ParticipantRow,
  readParticipant,
  type Visit,
} from "../store/participants/visits.js";
import type { Store } from "../store/store.js";
import { saveStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";
import { admit } from "./assignment.js";
import { type Arrival, DIRECT_ARRIVAL, lookupOf } from "./panels.js";
import { isHeldBack } from "./readiness.js";
import { activeSince, recruitmentStatus } from "./recruitment.js";
import { CONSENT_PAGE, DEMOGRAPHICS_PAGE, type Survey } from "./survey.js";
import { derivedToken, newCode, newToken, visitOf } from "./tokens.js";

export type TurnedAway = "notOpen" | "paused" | "closed" | "full" | "withdrawn";

export type Reception =
  | { kind: "new" }
  | { kind: "returning"; participant: number }
  | { kind: "withdrawn"; finished: boolean }
  | { kind: Exclude<TurnedAway, "withdrawn"> };

/** What a real visitor meets at the study's link. It stores nothing. */
export async function receive(db: Db, { study, now, isPublic }: Survey, arrival: Arrival): Promise<Reception> {
  const lookup = lookupOf(study, arrival);
  const known = lookup === null ? undefined : await findByLookup(db, lookup);
  if (typeof known === "number") return { kind: "returning", participant: known };
  if (known) return { kind: "withdrawn", finished: known.finished === 1 };
  if (isHeldBack(study, isPublic)) return { kind: "notOpen" };
  const recruiting = await recruitmentStatus(db, study, now());
  return { kind: recruiting === "open" ? "new" : recruiting };
}

/**
 * The Back button brings up a consent form again, perhaps for the next person at that computer. Each visit that starts
 * from a form has a token derived from the form's secret, so sending it twice enrols once, and no personal link
 * betrays the next. `latest` is the last visit that started there, and `token` is where agreeing leads now.
 */
export async function visitsFrom(db: Db, { study, now }: Survey, arrival: Arrival, secret: string) {
  let latest: { token: string; visit: Visit } | undefined;
  for (let count = 0; ; count++) {
    const token = derivedToken(secret, count);
    const visit = await visitOf(db, token);
    if (visit) {
      latest = { token, visit };
      continue;
    }
    // A panel ID says that it is the same person. Otherwise, going back must not undo a screen-out.
    const samePerson = arrival.panelId !== null || (latest && isRecent(latest.visit, activeSince(study, now())));
    return { latest, token: latest && samePerson ? latest.token : token };
  }
}

function isRecent({ status, active_at }: Visit, since: Date): boolean {
  return (status === "started" || status === "screened_out") && (active_at ?? "") > since.toISOString();
}

interface Applicant {
  /** Made before consent so that sending the form twice enrols once. */
  token: string;
  arrival?: Arrival;
  origin?: Exclude<Origin, "preview">;
  id?: string;
}

/** Records consent, or lets a known panel ID back in. From then on `token` opens the participant's pages. */
export function enrol(survey: Survey, applicant: Applicant): Promise<"enrolled" | TurnedAway> {
  const { token, arrival = DIRECT_ARRIVAL, origin = "real", id } = applicant;
  return survey.store.write(async (db) => {
    if (await visitOf(db, token)) return "enrolled";
    const reception: Reception = origin === "real" ? await receive(db, survey, arrival) : { kind: "new" };
    if (reception.kind === "returning") await resume(db, survey, reception.participant, token);
    else if (reception.kind !== "new") return reception.kind;
    else {
      const panel = arrival.panel?.id ?? null;
      const participant = await register(db, survey, token, { origin, panel, ...(id && { id }) });
      await linkPanel(db, survey.study, participant.number, arrival);
      await changeParticipant(db, participant.number, await afterConsent(db, survey, participant));
    }
    return "enrolled";
  });
}

/** Starts a run through the study from the consent page on, and returns its token. Other draws are left to chance. */
export async function startPreview(
  store: Store,
  study: Study,
  condition: string,
  draws: ReadonlyMap<string, string> = new Map(),
): Promise<string> {
  const asked = questionnaire(study, condition);
  for (const [id, value] of draws) {
    if (!asked.draws.some((draw) => draw.id === id && draw.values.some((known) => known.id === value)))
      throw new UserError(`Study ${study.id} has no draw ${id} with the value "${value}".`);
  }
  const presentation = encodeDetails({ ...plainPresentation(asked), draws });
  const token = newToken();
  await store.write(async (db) => {
    await saveStudy(db, study);
    await register(db, { study, now: () => new Date() }, token, { origin: "preview", condition, presentation });
  });
  return token;
}

export async function afterConsent(db: Db, survey: Survey, participant: ParticipantRow): Promise<ParticipantChanges> {
  return survey.study.demographics.length > 0 ? { next_page: DEMOGRAPHICS_PAGE } : admit(db, survey, participant, {});
}

async function register(
  db: Db,
  { study, now }: Pick<Survey, "study" | "now">,
  token: string,
  particulars: { origin: Origin } & Partial<Pick<ParticipantRow, "id" | "panel" | "condition" | "presentation">>,
): Promise<ParticipantRow> {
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

async function linkPanel(db: Db, study: Study, participant: number, arrival: Arrival): Promise<void> {
  if (!arrival.panel) return;
  await addPanelLink(db, {
    participant,
    lookup: lookupOf(study, arrival),
    panel_id: arrival.panelId,
    parameters: JSON.stringify(arrival.parameters),
    code: arrival.panel.type === "code" ? newCode("C") : null,
  });
}

/** Panel IDs are no secret, so the returner gets a token of their own, with fewer rights than the first. */
async function resume(db: Db, survey: Survey, participant: number, token: string): Promise<void> {
  await addToken(db, { digest: digest(token), participant, resumed: 1 });
  const { status, condition } = await readParticipant(db, participant);
  if (status !== "started") return;
  const time = survey.now().toISOString();
  // Someone not yet assigned does not get a lapsed place back just by returning.
  await changeParticipant(db, participant, { resumed_at: time, ...(condition !== null && { active_at: time }) });
}
