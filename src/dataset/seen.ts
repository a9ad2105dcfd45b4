/** The inputs for rebuilding what a respondent saw. No copy of that is stored, so none survives erasing their data. */

import type { Seen } from "../coding/judge/question.js";
import { presentationOf } from "../humans/presentation.js";
import { pagesShown } from "../instrument/flow.js";
import { defaultPresentation, type Presentation } from "../instrument/presentation.js";
import { type PageSection, type Questionnaire, questionnaire } from "../instrument/questionnaire.js";
import { shownPage } from "../instrument/shown-page.js";
import type { Answers } from "../instrument/variable.js";
import { withScreenersPassed } from "../models/asking/screeners.js";
import { storedPath } from "../models/asking/stored-paths.js";
import { viewOf, withPages } from "../models/asking/views.js";
import { WAYS } from "../models/asking/ways.js";
import { decodeTwin } from "../models/twin.js";
import type { ModelAuthor } from "../store/calls/explanations.js";
import { respondentId } from "../store/calls/respondents.js";
import { listSetups, type StoredSetup } from "../store/calls/setups.js";
import { findParticipant } from "../store/participants/reads.js";
import { demographicsOf } from "../store/participants/visits.js";
import { valuesIn } from "../store/samples/participants.js";
import { readStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { severalLanguages } from "../study/languages/variable.js";
import type { Study } from "../study/study.js";
import { storedAnswers } from "./participants.js";

interface Way {
  presentation: Presentation;
  answers: Answers;
  unknown?: ReadonlySet<string>;
}

/** Gives a lookup of each item as one respondent saw it. `view` has their pages, if known. */
function seenOn(study: Study, { presentation, answers, unknown }: Way, view?: Questionnaire): Seen {
  const asked = questionnaire(study, presentation.condition);
  // If we know which randomly sampled pages they got, include those as context too.
  const isSampleKnown = presentation.pages.length < asked.pages.size;
  const layout = isSampleKnown ? { ...asked, sections: asked.sections.map(withoutSamples) } : asked;
  const shown = view ?? withPages(layout, pagesShown(study, presentation, answers, unknown));
  return (id) => {
    const page = asked.items.get(id)?.page;
    // An import may hold an answer to an item that the branching rules would have hidden.
    const facts = { draws: presentation.draws, answers };
    const withItem =
      shown.items.has(id) || !page
        ? shown
        : withPages(layout, [...shown.pages.values(), shownPage(study, presentation, facts, page, page.groups)]);
    // A model in a conversation may have been asked a demographic question too.
    const item = withItem.items.get(id)?.item ?? study.demographics.find((each) => each.id === id);
    if (!item) throw new Error(`An answer is to ${id}, which version ${study.version} does not have.`);
    return { item, view: withItem };
  };
}

function withoutSamples({ sample: _, ...section }: PageSection): PageSection {
  const blocks = section.blocks.map((block) => ({ ...block, sections: block.sections?.map(withoutSamples) }));
  return { ...section, blocks };
}

const knownRevisions = new WeakMap<Study, Map<string, Study>>();

/** The study in the language and the words in which this respondent answered. */
async function studyAsAnswered(db: Db, current: Study, { version, revision }: { version: string; revision: string }) {
  const edition = editionAnswered(current, version);
  if (version === edition.version) return edition;
  const known = knownRevisions.get(current) ?? new Map<string, Study>();
  knownRevisions.set(current, known);
  const study = known.get(revision) ?? (await readStudy(db, revision));
  known.set(revision, study);
  return study;
}

/** Null if there is no such participant, or they have no condition. */
export async function seenByParticipant(db: Db, current: Study, id: string): Promise<Seen | null> {
  const row = await findParticipant(db, current.id, id);
  if (!row) return null;
  const study = await studyAsAnswered(db, current, row);
  const presentation = presentationOf(study, row);
  if (!presentation) return null;
  const cohort = { study: study.id, version: row.version, origin: row.origin };
  const stored = await valuesIn(db, cohort, { first: row.number, last: row.number });
  const given = storedAnswers(study)(row.condition, stored.get(row.number));
  const demographics = Object.entries(demographicsOf(row));
  return seenOn(study, { presentation, answers: new Map([...demographics, ...given]) });
}

export async function seenByModel(db: Db, current: Study, setup: StoredSetup, author: ModelAuthor): Promise<Seen> {
  const study = await studyAsAnswered(db, current, setup);
  const way = await storedPath(db, study, setup, author);
  if (!WAYS[setup.asking].inTurns) return seenOn(study, way, viewOf(study, way.presentation, decodeTwin(setup)));
  return seenOn(withScreenersPassed(study), way);
}

interface TextWriter {
  respondent: string;
  condition: string;
}

async function modelWriter(db: Db, study: Study, { respondent, condition }: TextWriter) {
  for (const setup of await listSetups(db, study.id))
    for (let repeat = 1; repeat <= setup.repeats; repeat++)
      if (respondentId(setup.id, condition, repeat) === respondent) return { setup, repeat };
  return undefined;
}

/** The language in which the author of an explanation was asked. */
export async function languageOfWriter(db: Db, study: Study, writer: TextWriter): Promise<string> {
  if (severalLanguages(study).length === 0) return study.definition.language;
  const row = (await findParticipant(db, study.id, writer.respondent)) ?? (await modelWriter(db, study, writer))?.setup;
  return editionAnswered(study, row?.version ?? study.version).definition.language;
}

/** What the author of an explanation was shown. If the author cannot be found, the condition's default. */
export async function seenByWriter(db: Db, study: Study, { respondent, condition }: TextWriter): Promise<Seen> {
  const ofParticipant = await seenByParticipant(db, study, respondent);
  if (ofParticipant) return ofParticipant;
  const model = await modelWriter(db, study, { respondent, condition });
  if (model) return seenByModel(db, study, model.setup, { condition, repeat: model.repeat });
  return seenOn(study, { presentation: defaultPresentation(questionnaire(study, condition)), answers: new Map() });
}
