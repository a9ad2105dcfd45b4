import type { ModelRespondent, Setup } from "../analysis/dataset.js";
import { versionOf } from "../base/digest.js";
import type { Origin } from "../base/origin.js";
import { sharing } from "../base/sharing.js";
import { decodeDetails } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import { listModelSamples, type ModelRow, streamModelRows } from "../store/participants/imported-samples.js";
import type { Cohort } from "../store/participants/reads.js";
import type { Db } from "../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../study/languages/answered.js";
import { allVersions } from "../study/languages/editions.js";
import { severalLanguages } from "../study/languages/variable.js";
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
    const { version, versions } = editionAnswered(study, row.version);
    if (versions.length === 1) return row;
    const [key, answers] = [JSON.stringify([row.model, row.id, version]), versionOf([row.condition, row.answers])];
    const earlier = seen.get(key);
    if (earlier === undefined) seen.set(key, answers);
    if (earlier === answers) return null;
    return earlier === undefined ? row : { ...row, model: `${row.model} (version ${row.version})` };
  };
}

/**
 * Gives the language of the sample to which a row belongs. A model's rows in several languages are one sample, which
 * has none, unless an id occurs in two languages: then the same respondents were asked in each.
 */
async function sampleLanguages(db: Db, study: Study, cohort: Cohort): Promise<(row: ModelRow) => string | undefined> {
  if (severalLanguages(study).length === 0) return () => undefined;
  const languageOf = ({ version }: ModelRow) => editionAnswered(study, version).definition.language;
  const models = new Map<string, Map<string, string>>();
  const askedInEach = new Set<string>();
  for await (const row of streamModelRows(db, cohort)) {
    const byId = models.get(row.model) ?? new Map<string, string>();
    if ((byId.get(row.id) ?? languageOf(row)) !== languageOf(row)) askedInEach.add(row.model);
    models.set(row.model, byId.set(row.id, languageOf(row)));
  }
  const isMixed = sharing((model: string) => !askedInEach.has(model) && new Set(models.get(model)?.values()).size > 1);
  return (row) => (isMixed(row.model) ? undefined : languageOf(row));
}

/** Every imported row of model answers to this study version, with its ids in the dataset. */
export async function* importedRows(db: Db, study: Study) {
  const stored = (await listModelSamples(db, study.id)).filter(({ version }) => allVersions(study).includes(version));
  for (const origin of [...new Set(stored.map((sample) => sample.origin))].sort()) {
    const ids = new Map<string, string>();
    const rowsOf = distinctRows(study);
    const cohort = { study: study.id, version: allVersions(study), origin };
    const languageOf = await sampleLanguages(db, study, cohort);
    for await (const stored of streamModelRows(db, cohort)) {
      const row = rowsOf(stored);
      if (!row) continue;
      const language = languageOf(stored);
      const key = JSON.stringify([row.model, language]);
      const setup = ids.get(key) ?? setupIdOf(row.version, origin, row.model);
      ids.set(key, setup);
      yield { row, origin, setup, language, respondent: `${setup}-${row.condition}-${row.id}` };
    }
  }
}

export async function readImportedModels(db: Db, study: Study): Promise<Setup[]> {
  const answersOf = storedAnswers(study);
  const setups = new Map<string, Setup>();
  for await (const { row, origin, setup: id, language, respondent } of importedRows(db, study)) {
    const setup = setups.get(id) ?? { ...emptySetup(id, row.model, origin), ...(language && { language }) };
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
  return [...setups.values()];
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
