import type { ModelRespondent, Setup } from "../analysis/dataset.js";
import { versionOf } from "../base/digest.js";
import type { Origin } from "../base/origin.js";
import { decodeDetails } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import { listModelSamples, type ModelRow, streamModelRows } from "../store/participants/imported-samples.js";
import type { Db } from "../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../study/languages/answered.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { missingOfPerson } from "./missing.js";
import { drawnOf, storedAnswers } from "./participants.js";

const NO_DISTRIBUTIONS: ModelRespondent["distributions"] = new Map();

function setupIdOf(version: string, origin: Origin, model: string): string {
  return versionOf(["imported", version, origin, model]);
}

/**
 * Handles a row id imported under two questionnaire versions. With the same answers, the second row is dropped (null);
 * with others, it is kept under another model name, since either may be the intended one.
 */
function distinctRows(study: Study): (row: ModelRow) => ModelRow | null {
  const seen = new Map<string, string>();
  return (row) => {
    if (editionAnswered(study, row.version).versions.length === 1) return row;
    const [key, answers] = [JSON.stringify([row.model, row.id]), versionOf([row.condition, row.answers])];
    const earlier = seen.get(key);
    if (earlier === undefined) seen.set(key, answers);
    if (earlier === answers) return null;
    return earlier === undefined ? row : { ...row, model: `${row.model} (version ${row.version})` };
  };
}

/** Every imported row of model answers to this study version, with its ids in the dataset. */
export async function* importedRows(db: Db, study: Study) {
  const stored = (await listModelSamples(db, study.id)).filter(({ version }) => allVersions(study).includes(version));
  for (const origin of [...new Set(stored.map((sample) => sample.origin))].sort()) {
    const ids = new Map<string, string>();
    const rowsOf = distinctRows(study);
    for await (const stored of streamModelRows(db, { study: study.id, version: allVersions(study), origin })) {
      const row = rowsOf(stored);
      if (!row) continue;
      const setup = ids.get(row.model) ?? setupIdOf(row.version, origin, row.model);
      ids.set(row.model, setup);
      yield { row, origin, setup, respondent: `${setup}-${row.condition}-${row.id}` };
    }
  }
}

export async function readImportedModels(db: Db, study: Study): Promise<Setup[]> {
  const answersOf = storedAnswers(study);
  const setups = new Map<string, Setup>();
  for await (const { row, origin, setup: id, respondent } of importedRows(db, study)) {
    const setup = setups.get(id) ?? emptySetup(id, row.model, origin);
    setups.set(id, setup);
    if (row.twinOf !== null) Object.assign(setup, { kind: "twins", role: "twins" });
    const { condition, pageOrder } = row;
    const listOf = (key: "item" | "value") => row.answers.map((answer) => answer[key]);
    const answers = answersOf(condition, { items: listOf("item"), values: listOf("value") });
    const details = decodeDetails(row.details);
    const pages = pageOrder ?? [...questionnaire(study, condition).pages.keys()];

    const progress = { finished: true, nextPage: null, pagesKnown: pageOrder !== null };
    const edition = editionAnswered(study, row.version);
    const missing = missingOfPerson(edition, { condition, pages, ...details }, answers, progress, row.demographics);
    setup.respondents.push({
      id: respondent,
      condition,
      repeat: 1,
      ...versionAndLanguage(study, row.version),
      answers,
      distributions: NO_DISTRIBUTIONS,
      persona: personaOf(row),
      ...(pageOrder && { pageOrder }),
      ...drawnOf(details),
      ...(missing && { missing }),
    });
  }
  return [...setups.values()].map(withSharedLanguage);
}

/** A model's rows in several languages are one sample, which has no language of its own. */
function withSharedLanguage(setup: Setup): Setup {
  const [language, ...others] = new Set(setup.respondents.map((one) => one.language));
  return language && others.length === 0 ? { ...setup, language } : setup;
}

function personaOf({ id, demographics, twinOf, weight }: ModelRow) {
  return { id, columns: demographics, ...(twinOf !== null && { twinOf }), ...(weight !== null && { weight }) };
}

function emptySetup(id: string, model: string, origin: Origin): Setup {
  return {
    id,
    model,
    role: "imported",
    variant: "unknown",
    temperature: Number.NaN,
    images: false,
    asking: "unknown",
    kind: "imported",
    imported: true,
    origin,
    settings: {},
    traits: {},
    caveats: [],
    reportedModels: [],
    hosts: [],
    calls: { rated: 0, refused: 0, blocked: 0, cut_off: 0, unreadable: 0, failed: 0, pending: 0 },
    ratedByAttempt: [],
    spent: { inputTokens: null, outputTokens: null, usd: null },
    respondents: [],
  };
}
