import { type Dataset, hasSimulatedData, type Participant, type Setup } from "../analysis/dataset.js";
import { weightedToPopulation } from "../analysis/population/raking.js";
import { withFinalists } from "../analysis/protocol/decisions.js";
import type { Origin } from "../base/origin.js";
import { listSpending } from "../store/calls/attempts.js";
import { listSamples } from "../store/participants/reads.js";
import { surveyDates } from "../store/samples/dates.js";
import { requireJoinable } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { WordCounts } from "./columns.js";
import { readCorrections } from "./corrections.js";
import { readDecisions } from "./decisions.js";
import { readExplanations } from "./explanations.js";
import { readImportedModels } from "./imported-models.js";
import { readPeople } from "./participants.js";
import { readSetAside } from "./set-aside.js";
import { readSetups } from "./setups.js";
import { readSimilarities } from "./similarities.js";
import { storedSamples } from "./stored-samples.js";

/**
 * Reads all answers to one questionnaire version and those analysed with it; call it inside `store.snapshot`. By
 * default the participants are the real ones, or else the simulated ones, never previews. `realOnly` leaves out
 * simulated models and coders.
 */
export async function readDataset(db: Db, study: Study, origin?: Origin, realOnly = false): Promise<Dataset> {
  return (await readOnce(db, study, origin, realOnly)).dataset;
}

/** One questionnaire version's data and, if it mixes real and simulated, the real data alone. */
export type Datasets = [all: Dataset, real?: Dataset];

/** Call it inside `store.snapshot`. The two datasets share their respondents. */
export async function readDatasets(db: Db, study: Study, origin?: Origin, realOnly = false): Promise<Datasets> {
  const { dataset, realPart } = await readOnce(db, study, realOnly ? "real" : origin, realOnly);
  // Analyse the real data separately. Filtering result rows is not enough, since ranks would change.
  return realOnly || !isMixed(dataset, origin) ? [dataset] : [dataset, await realPart()];
}

/** Whether real and simulated data are mixed. Simulated participants do not count if `asked` for explicitly. */
function isMixed(dataset: Dataset, asked: Origin | undefined): boolean {
  const { origin, participants, setups } = dataset;
  const hasReal = (origin === "real" && participants.length > 0) || setups.some((setup) => setup.origin === "real");
  return hasReal && hasSimulatedData(asked ? { ...dataset, participants: [] } : dataset);
}

async function readOnce(db: Db, study: Study, asked: Origin | undefined, realOnly: boolean) {
  await requireJoinable(db, study);
  const cohorts = (await listSamples(db, study.id)).filter(({ version }) => allVersions(study).includes(version));
  const has = (wanted: Origin) => cohorts.some(({ origin }) => origin === wanted);
  const chosen = asked ?? (has("simulated") && !has("real") ? "simulated" : "real");
  const people = await readPeople(db, study, chosen);
  const samples = await storedSamples(db, study);
  const words = new WordCounts(study);
  const models = [...(await readSetups(db, study, samples, words)), ...(await readImportedModels(db, study))];
  const similarities = await readSimilarities(db, study, samples);

  async function answersOf(origin: Origin, realOnly: boolean): Promise<Dataset> {
    const { participants, ...about } = weightedToPopulation(
      origin === chosen ? people : await readPeople(db, study, origin),
    );
    const decisions = await readDecisions(db, study, realOnly ? "real" : undefined);
    const setups = withTwinsOf(participants, models).filter((setup) => !realOnly || setup.origin === "real");
    const dataset = {
      ...about,
      decisions,
      similarities,
      participants,
      setups: withFinalists(setups, decisions),
      ...(realOnly && { realOnly }),
    };
    const corrections = await readCorrections(db, study, dataset);
    const dates =
      origin !== "simulated" && (await surveyDates(db, { study: study.id, version: allVersions(study), origin }));
    const surveyed = dates && ([dates[0].slice(0, 10), dates[1].slice(0, 10)] satisfies Dataset["surveyed"]);
    const setAside = await readSetAside(db, dataset);
    return {
      ...dataset,
      ...(corrections && { corrections }),
      ...(surveyed && { surveyed }),
      ...(setAside && { setAside }),
    };
  }

  const all = await answersOf(chosen, realOnly);
  const stored = samples.flatMap(({ rows }) => rows);
  const explanationsOf = await readExplanations(db, all, stored, words);
  const spent = await listSpending(db, study.id);
  const explained = async (part: Dataset): Promise<Dataset> => {
    const whole = { ...part, ...(await explanationsOf(part)) };
    const used = new Set([
      ...whole.setups.map(({ requested }) => requested),
      ...(whole.codedTexts ?? []).map(({ coder }) => coder.judge?.model),
    ]);
    const spending = spent.flatMap(({ model, replies, usd, unknown_costs: unknownCosts }) =>
      used.has(model) ? { model, replies, usd, unknownCosts } : [],
    );
    return { ...whole, ...(spending.length > 0 && { spending }) };
  };
  return { dataset: await explained(all), realPart: async () => explained(await answersOf(asked ?? "real", true)) };
}

/** Drops model respondents that imitate a participant who withdrew or is not in `participants`. */
function withTwinsOf(participants: Participant[], setups: Setup[]): Setup[] {
  const present = new Set(participants.flatMap(({ id, status }) => (status === "withdrawn" ? [] : id)));
  return setups.flatMap((setup) => {
    const respondents = setup.respondents.filter(({ persona }) => !persona?.twinOf || present.has(persona.twinOf));
    return respondents.length > 0 ? { ...setup, respondents } : [];
  });
}
