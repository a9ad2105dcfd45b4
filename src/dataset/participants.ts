import type { Participant } from "../analysis/dataset.js";
import type { Origin } from "../base/origin.js";
import { remembering } from "../base/remembering.js";
import { sharing } from "../base/sharing.js";
import { presentationOf } from "../humans/presentation.js";
import { exclusionsOf, flagsOf } from "../humans/quality.js";
import { decodeAnswer } from "../instrument/answer.js";
import type { Item } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import type { Answers } from "../instrument/variable.js";
import { repeatedVisits } from "../store/participants/later-visits.js";
import type { ParticipantRow } from "../store/participants/visits.js";
import { demographicsOf } from "../store/participants/visits.js";
import {
  overridesIn,
  pageConductIn,
  participantsIn,
  partsOf,
  type Span,
  type StoredValues,
  valuesIn,
  weightsIn,
} from "../store/samples/participants.js";
import type { Db } from "../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../study/languages/answered.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { answerColumns } from "./columns.js";
import { type Completion, missingOfPerson } from "./missing.js";
import { readWordings, withWordingsOf } from "./wordings.js";

export async function readParticipants(db: Db, study: Study, origin: Origin, span?: Span): Promise<Participant[]> {
  return (await readPeople(db, study, origin, span)).participants;
}

/** The participants, the study with every wording that they answered, and the items that they explained. */
export async function readPeople(db: Db, current: Study, origin: Origin, span?: Span) {
  const { study, filed } = await readWordings(db, current, origin, span);
  const cohort = { study: study.id, version: allVersions(study), origin };
  const { fastPages, focusLoss } = study.definition.fielding.quality;
  const answersOf = storedAnswers(study);
  // Participants share one copy of texts such as page ids, and of lists of flags.
  const shared = sharing((text: string | null) => text) as <Text extends string | null>(text: Text) => Text;
  const listOf = sharing<string, string[]>(JSON.parse);
  const sharedList = (texts: string[]) => listOf(JSON.stringify(texts));
  const editionOf = sharing((edition: Study) => (edition === current ? study : withWordingsOf(study, edition)));
  const repeated = await repeatedVisits(db, study.id);
  const participants: Participant[] = [];
  const explained = new Set<string>();

  for await (const part of partsOf(db, cohort, span)) {
    const stored = await valuesIn(db, cohort, part);
    for (const one of stored.values()) for (const item of one.explained) explained.add(item);
    const overrides = new Map((await overridesIn(db, cohort, part)).map((override) => [override.id, override]));
    const pages =
      fastPages || focusLoss ? await pageConductIn(db, cohort, part, fastPages?.underSeconds ?? 0) : undefined;
    const weights = await weightsIn(db, cohort, part);

    for (const row of await participantsIn(db, cohort, part)) {
      const { id, ended, uncounted } = row;
      const [status, source] = [shared(row.status), shared(row.source)];
      const [stratum, condition] = [shared(row.stratum), shared(row.condition)];
      const edition = editionOf(editionAnswered(current, row.version));
      const presentation = presentationOf(edition, row);
      const answers = answersOf(condition, stored.get(row.number));
      const given = demographicsOf(row);
      const { demographics, notAsked } = filed(row.revision, given);
      const pageOrder = row.page_order === null ? null : (presentation?.pages.map(shared) ?? null);
      const seconds = secondsOf(row);
      const onPages = pages?.get(row.number) ?? { fastPages: 0, focusLosses: 0 };
      const conduct = { condition, pageOrder, presentation, answers, demographics, seconds, ...onPages };
      const cameBack = {
        resumed: row.resumed_at !== null,
        restarted: row.restarted === 1,
        repeated: row.status !== "withdrawn" && repeated.has(row.number),
      };
      const flags = flagsOf(edition, Object.assign(conduct, cameBack));
      const { verdict = "rules", reason = "" } = overrides.get(id) ?? {};
      const missing =
        presentation &&
        status !== "withdrawn" &&
        missingOfPerson(edition, presentation, answers, completionOf(row), given);
      const weight = weights.get(row.number);
      participants.push({
        id,
        status,
        source,
        stratum,
        condition,
        demographics,
        answers,
        pageOrder,
        seconds,
        flags: sharedList(flags),
        exclusions: sharedList(
          status !== "complete" ? [] : uncounted ? [uncounted] : exclusionsOf(study, flags, verdict),
        ),
        ...(ended && { ended }),
        ...(uncounted && { uncounted }),
        ...versionAndLanguage(current, shared(row.version)),
        ...(notAsked && { notAsked }),
        ...(verdict !== "rules" && { override: { verdict, reason } }),
        ...(presentation && drawnOf(presentation)),
        ...(missing && { missing }),
        ...(weight !== undefined && { weight }),
      });
    }
  }
  return { study, origin, explained: [...explained], participants };
}

function secondsOf({ started_at, finished_at }: ParticipantRow): number | null {
  return started_at && finished_at ? (Date.parse(finished_at) - Date.parse(started_at)) / 1000 : null;
}

function completionOf({ status, next_page, page_order }: ParticipantRow): Completion {
  return { finished: status === "complete", nextPage: next_page, pagesKnown: page_order !== null };
}

/** A respondent's random placeholder values and shuffled orders, omitting those that are empty. */
export function drawnOf({ draws, items, options }: Pick<Presentation, "draws" | "items" | "options">) {
  return {
    ...(draws.size > 0 && { draws }),
    ...(items.size > 0 && { itemOrder: items }),
    ...(options.size > 0 && { optionOrder: options }),
  };
}

/** Gives a function that adds a respondent's stored answers to one table, and returns their row. */
export function storedAnswers(study: Study) {
  const columns = answerColumns(study);
  const byId = new Map(study.items.map((item) => [item.id, item]));
  const codedOf = remembering((item: Item, text: string) => columns.coded(Object.entries(decodeAnswer(item, text))));
  return (condition: string | null, { items, values }: StoredValues = { items: [], values: [] }): Answers => {
    const row = columns.addRow(condition);
    for (let place = 0; place < items.length; place++) {
      const item = byId.get(items[place] as string);
      if (!item)
        throw new Error(`A stored answer is to ${items[place]}, which version ${study.version} does not have.`);
      row.fill(codedOf(item, values[place] as string));
    }
    return row;
  };
}
