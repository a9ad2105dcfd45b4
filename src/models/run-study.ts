import { groupBy } from "../base/group-by.js";
import { memoized } from "../base/memoized.js";
import { listSetups, type StoredSetup } from "../store/calls/setups.js";
import { contributorIds, withoutErasedTwins } from "../store/participants/twins.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";
import { type CellCall, callsOf } from "./asking/cell-calls.js";
import { cellLinks, noteUnasked } from "./asking/cells.js";
import { callsVary } from "./asking/most-calls.js";
import type { Work } from "./calls/call.js";
import { inBatches } from "./calls/pending.js";
import { type ModelResult, requirePrices, runCalls } from "./calls/run-calls.js";
import type { RunOptions } from "./calls/run-options.js";
import { answerReader } from "./forms/answer-reader.js";
import type { ModelSpec } from "./providers/model-spec.js";
import { correctionNotices, withoutAnsweredTwins } from "./setups/across-corrections.js";
import { byEdition, editionFor } from "./setups/by-edition.js";
import { withStored } from "./setups/match-stored.js";
import { mendedNotices } from "./setups/mended-translations.js";
import { describeSetup, isSendable, type PlannedSetup } from "./setups/planned-setup.js";
import { refreshHints } from "./setups/refresh-hints.js";
import { replacementNotices } from "./setups/replacements.js";
import { rereadReplies } from "./setups/reread.js";
import { saveSetups } from "./setups/save-setups.js";
import { callsLeft } from "./setups/stored-setup.js";
import { simulatedRespondent } from "./simulation/respondent.js";
import { type CostEstimate, estimateCalls } from "./spending/estimate.js";

/** How many calls `wouldSend` checks at a time. Few, because each check plans their whole conversations. */
const CALLS_PER_CHECK = 32;

/** Upgrades old stored runs, and parses replies again if the parser has changed. Call it before `readDataset`. */
export function rereadAnswers(store: Store): Promise<number> {
  return rereadReplies(store, answerReader);
}

function caveatNotices(setups: PlannedSetup[]) {
  const sentences = setups.flatMap(({ caveats }) =>
    caveats.map(({ sentence, blocking }) => (blocking ? `${sentence} Those setups are left out.` : sentence)),
  );
  return [...new Set(sentences)];
}

/** The warnings to show before a plan is sent. Call `rereadAnswers` first. */
export async function planNotices(db: Db | null, study: Study, planned: PlannedSetup[]): Promise<string[]> {
  const notices = caveatNotices(planned);
  if (!db) return notices;
  for (const [edition, setups] of byEdition(study, planned)) {
    const sendable = await setupsToSend(db, edition, setups);
    const again = [
      ...(await replacementNotices(db, edition, sendable)),
      ...(await mendedNotices(db, edition, sendable)),
    ];
    const language = setups[0]?.language;
    for (const notice of [...again, ...(await correctionNotices(db, edition, setups))])
      notices.push(language ? `In ${language}: ${notice}` : notice);
  }
  return notices;
}

/**
 * The planned model configurations that can be sent, with their stored ids. Those that copy a withdrawn participant are
 * left out.
 */
async function setupsToSend(db: Db | null, study: Study, planned: PlannedSetup[]): Promise<PlannedSetup[]> {
  const people = db && planned.some(({ role }) => role.twin) ? await contributorIds(db, study.id) : null;
  const present = planned.filter(({ role }) => !role.twin || !people || people.has(role.twin.of));
  const stored = db ? await listSetups(db, study.id) : [];
  const sendable: PlannedSetup[][] = [];
  for (const [edition, setups] of byEdition(study, present)) {
    const unanswered = db ? await withoutAnsweredTwins(db, edition, setups) : setups;
    sendable.push(withStored(edition, unanswered.filter(isSendable), stored));
  }
  return sendable.flat();
}

/** Stores the planned model configurations, and returns their remaining calls as lazy iterables. */
export async function prepareStudy(store: Store, study: Study, planned: PlannedSetup[], { retryFailed = false } = {}) {
  await rereadAnswers(store);
  const sendable = await setupsToSend(store.reader, study, planned);
  const rows = await saveSetups(store, study, sendable);
  const notices = await planNotices(store.reader, study, planned);
  const setups: StoredSetup[] = [];
  // An upper bound: fewer calls are sent if an identical call has been made before.
  let pending = 0;
  const unfinished: PlannedSetup[] = [];
  for (const setup of sendable) {
    const row = rows.get(setup.id);
    if (!row) continue;
    setups.push(row);
    const edition = editionFor(study, setup);
    await noteUnasked(store, edition, setup, row.number);
    await refreshHints(store, edition, setup, row.number);
    const left = await callsLeft(store.reader, edition, setup, row.number, retryFailed);
    if (left <= 0) continue;
    pending += left;
    unfinished.push(setup);
    if (row.name !== row.profile_name) {
      const edited = `The prompts or settings of ${describeSetup(setup, row.persona !== null)} differ from those of an earlier run`;
      notices.push(`${edited}, so its answers are kept apart as "${row.name}".`);
    }
  }
  const works = [...groupBy(unfinished, (setup) => setup.model)].map(
    ([model, ofModel]): Work<CellCall> => ({
      study: study.id,
      model,
      reader: answerReader,
      calls: callsOfAll(study, ofModel),
      countPending: () => countPending(store.reader, study, ofModel, rows),
      ...cellLinks(({ id }) => rows.get(id)?.number ?? 0),
      simulate: simulatedIn(study, model),
    }),
  );
  return { works, setups, pending, notices: [...new Set(notices)] };
}

function simulatedIn(study: Study, { name }: ModelSpec): Work<CellCall>["simulate"] {
  const respondentIn = memoized((edition: Study) => simulatedRespondent(edition, name));
  return (call, seed) => respondentIn(editionFor(study, call.setup))(call, seed);
}

/** Skips calls that were erased after planning, as when the participant whom they quote withdrew. */
async function countPending(db: Db, study: Study, setups: PlannedSetup[], rows: Map<string, StoredSetup>) {
  let pending = 0;
  for (const setup of await withoutErasedTwins(db, setups, ({ id, role }) => role.twin && id))
    pending += await callsLeft(db, editionFor(study, setup), setup, rows.get(setup.id)?.number ?? 0);
  return pending;
}

function callsOfAll(study: Study, setups: PlannedSetup[]): Iterable<CellCall> {
  return {
    *[Symbol.iterator]() {
      for (const setup of setups) yield* callsOf(editionFor(study, setup), setup);
    },
  };
}

/** What `runStudy` would send, for each model. Without a database every call is new. */
export async function estimateStudy(
  db: Db | null,
  study: Study,
  planned: PlannedSetup[],
  { limit = Number.POSITIVE_INFINITY, retryFailed = false }: Pick<RunOptions, "limit" | "retryFailed"> = {},
): Promise<(CostEstimate & { model: ModelSpec })[]> {
  const estimates = [];
  let left = limit;
  for (const [model, setups] of groupBy(await setupsToSend(db, study, planned), (setup) => setup.model)) {
    const estimate = await estimateCalls(db, model, callsOfAll(study, setups), { limit: left, retryFailed });
    left -= estimate.calls;
    estimates.push({ model, ...estimate });
  }
  return estimates;
}

/** Whether `runStudy` would send anything. It looks no further than the first such call. */
export async function wouldSend(db: Db, study: Study, planned: PlannedSetup[], retryFailed = false): Promise<boolean> {
  for (const [model, setups] of groupBy(await setupsToSend(db, study, planned), (setup) => setup.model))
    for await (const some of inBatches(callsOfAll(study, setups), CALLS_PER_CHECK))
      if ((await estimateCalls(db, model, some, { retryFailed })).calls > 0) return true;
  return false;
}

export interface StudyResult {
  setups: StoredSetup[];
  models: ModelResult[];
}

/** Sends every planned call that has no stored outcome. So one operation resumes a run, adds a model or adds repeats. */
export async function runStudy(
  store: Store,
  study: Study,
  planned: PlannedSetup[],
  options: RunOptions = {},
): Promise<StudyResult> {
  if (options.budgetUsd !== undefined) requirePrices(planned.map(({ model }) => model));
  const { works, setups, pending, notices } = await prepareStudy(store, study, planned, options);
  for (const notice of notices) options.onNotice?.(notice);
  const atMost = planned.some(({ asking, role }) => callsVary(study, { asking, twins: role.twin !== undefined }));
  options.onStart?.(Math.min(pending, options.limit ?? pending), atMost);
  const models = await runCalls(store, works, options);
  return {
    setups: await withoutErasedTwins(store.reader, setups, ({ id, twin_of }) => (twin_of ? id : undefined)),
    models,
  };
}
