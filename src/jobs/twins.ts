import { z } from "zod";
import { isIncluded, type Participant } from "../analysis/dataset.js";
import { groupBy } from "../base/group-by.js";
import { remedy } from "../base/remedy.js";
import { UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { readParticipants } from "../dataset/participants.js";
import { presentationOf } from "../humans/presentation.js";
import type { Presentation } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import type { Persona } from "../models/personas.js";
import { twinOf } from "../models/twin-persona.js";
import { listSamples } from "../store/participants/reads.js";
import { listTwinConsents, type TwinConsent } from "../store/participants/twins.js";
import type { ParticipantRow } from "../store/participants/visits.js";
import { demographicsOf } from "../store/participants/visits.js";
import { EVERYONE, participantsIn } from "../store/samples/participants.js";
import { readInstrument } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { conjointColumns } from "../study/attribute-designs.js";
import { editionAnswered } from "../study/languages/answered.js";
import { allVersions, editionsOf, offeredEditions } from "../study/languages/editions.js";
import { longConjoints } from "../study/long-format.js";
import type { Instrument, Study } from "../study/study.js";
import { consentContains, givenToTwins } from "../study/twins.js";

const WHY = {
  withdrew: "withdrew",
  excluded: "did not finish, or are excluded from the analyses",
  undeclared: "agreed to a consent text that declared no twins",
  narrower: "agreed when models.twins named fewer answers",
  unconfirmed: `were imported, so their consent is not on record. If it covers this, confirm that with ${remedy("confirmConsent")}`,
  unready: "answered in a language whose translation is not ready now",
  undrawn: "were imported without all that was drawn for them",
};

const storedItems = z.array(z.string());

/**
 * Builds a twin (a model answering as one person) for each analysed, consenting participant. Needs a snapshot.
 * Store the returned `consents`, which `confirmConsent` creates, before anything is sent.
 */
export async function chooseTwins(db: Db, study: Study, { confirmConsent = false } = {}) {
  const { disclosure } = requireDeclaration(study);
  const versions = allVersions(study);
  const samples = (await listSamples(db, study.id)).filter(({ version }) => versions.includes(version));
  const origin = samples.some((sample) => sample.origin === "real") ? "real" : "simulated";
  const rows = await participantsIn(db, { study: study.id, version: versions, origin }, EVERYONE);
  if (rows.length === 0)
    throw new UserError(`Nobody has answered this version of ${study.id} yet, so there are no twins.`);
  const participants = new Map((await readParticipants(db, study, origin)).map((one) => [one.id, one]));
  const confirmed = groupBy(await listTwinConsents(db, study.id), ({ participant }) => participant);
  const given = givenToTwins(study).map(({ id }) => id);
  const confirmation = { disclosure, items: JSON.stringify(given), confirmed_at: new Date().toISOString() };
  const twins: Persona[] = [];
  const consents: TwinConsent[] = [];
  const leftOut: (keyof typeof WHY)[] = [];

  for (const [revision, group] of groupBy(rows, (row) => row.revision)) {
    const theirs = revision === study.revision ? study : await readInstrument(db, revision);
    // Items added after this revision are left out, since these participants never answered them.
    const sent = [...theirs.demographics, ...theirs.items].flatMap(({ id }) => (given.includes(id) ? id : []));
    const covers = (agreed: string[]) => sent.every((id) => agreed.includes(id));
    const inSurvey = declaredIn(theirs);
    for (const row of group) {
      const participant = participants.get(row.id);
      const edition = editionAnswered(study, row.version);
      const drawn = presentationOf(edition, row);
      const presentation = drawn && withoutMissingTasks(edition, drawn);
      const onRecord = confirmed.get(row.number)?.some(({ items }) => covers(storedItems.parse(JSON.parse(items))));
      if (row.status === "withdrawn") leftOut.push("withdrew");
      else if (!participant || !presentation || !isIncluded(participant)) leftOut.push("excluded");
      else if (row.source === "survey" && (!inSurvey || row.consent_version === null)) leftOut.push("undeclared");
      else if (row.source === "survey" && !covers(inSurvey ?? [])) leftOut.push("narrower");
      else if (row.source === "import" && !onRecord && !confirmConsent) leftOut.push("unconfirmed");
      else if (lacksDraws(edition, presentation)) leftOut.push("undrawn");
      else if (!offeredEditions(study).includes(edition)) leftOut.push("unready");
      else {
        if (row.source === "import" && !onRecord) consents.push({ participant: row.number, ...confirmation });
        const answers = answersOf(row, participant);
        twins.push(twinOf(edition, { id: row.id, origin, presentation, answers, demographics: theirs.demographics }));
      }
    }
  }

  const reasons = [...groupBy(leftOut, (why) => why)].map(
    ([why, { length }]) => `Left out: ${length} who ${WHY[why]}.`,
  );
  if (twins.length === 0) throw new UserError(["No participant can have a twin.", ...reasons].join(" "));
  const people = counted(rows.length, origin === "real" ? "participant" : "simulated participant");
  const notices = [
    `Twins: ${twins.length} of ${people}. The model is given each one's condition, draws and order, and their answers to ${given.join(", ")}, with no id.`,
    ...reasons,
  ];
  if (editionsOf(study).length > 1) {
    const counts = [...groupBy(twins, ({ language }) => language)].map(([tag, { length }]) => `${length} in ${tag}`);
    notices.push(`Each twin is asked in its person's language: ${counts.join(", ")}.`);
  }
  if (consents.length > 0)
    notices.push(
      `The run records that you confirm the consent of ${counted(consents.length, "imported participant")} to this: “${disclosure}”`,
    );
  return { twins, consents, notices };
}

export function requireDeclaration({ id, definition }: Study) {
  if (definition.models.twins) return definition.models.twins;
  throw new UserError(
    `Twins send participants' data to a model's provider, and ${id} does not declare that. Give the study a models.twins whose disclosure stands in its consent text.`,
  );
}

/** The items whose answers this revision's consent text allows a model to be given. Null if it allows none. */
function declaredIn(revision: Instrument): string[] | null {
  const { twins } = revision.definition.models;
  return twins && consentContains(revision, twins.disclosure) ? givenToTwins(revision).map(({ id }) => id) : null;
}

/** A participant's answers. Demographics keep the ids they were stored under, which analyses may have renamed. */
function answersOf(row: ParticipantRow, { answers }: Participant) {
  return new Map([...Object.entries(demographicsOf(row)), ...answers]);
}

/** An imported person may have had fewer of a conjoint's tasks. Their twin gets only those. */
function withoutMissingTasks(study: Study, presentation: Presentation): Presentation {
  const missing = new Set(
    longConjoints(study).flatMap(({ profiles }) =>
      profiles.flatMap(({ page, draws }) =>
        [...draws.values()].every(({ id }) => presentation.draws.has(id)) ? [] : page,
      ),
    ),
  );
  return { ...presentation, pages: presentation.pages.filter((id) => !missing.has(id)) };
}

/** Whether the person's stimuli are not fully known. Of a conjoint, one task is enough. */
function lacksDraws(study: Study, { condition, draws, pages }: Presentation) {
  const lacksTasks = longConjoints(study).some(({ profiles }) => !profiles.some(({ page }) => pages.includes(page)));
  return (
    lacksTasks ||
    questionnaire(study, condition).draws.some(({ id }) => !draws.has(id) && !conjointColumns(study).has(id))
  );
}
