import { groupBy } from "../base/group-by.js";
import type { Origin } from "../base/origin.js";
import { sumOf } from "../base/sum-of.js";
import { UserError } from "../base/user-error.js";
import { listSpending } from "../store/calls/attempts.js";
import { countByStatus, listRuns } from "../store/calls/runs.js";
import { listSetups, type StoredSetup, someErrors } from "../store/calls/setups.js";
import { openBatches } from "../store/spending/batches.js";
import type { Store } from "../store/store.js";
import { listEditions, listStudies, readInstrument } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import type { Instrument } from "../study/study.js";
import { callsVary } from "./asking/most-calls.js";
import { countUnaskedItems, type UnaskedItems, unaskedSentences } from "./asking/unasked-items.js";
import type { AskingWay } from "./asking/ways.js";
import { isRunning } from "./calls/lease.js";
import { type Loss, readLosses } from "./calls/losses.js";
import { CRASHED } from "./calls/stop.js";
import { rereadAnswers } from "./run-study.js";
import { sampleCaveats } from "./setups/setup-caveats.js";
import { readAccount, type SetupAccount } from "./spending/accounts.js";
import { TWINS_ROLE } from "./twin.js";

export interface SetupStatus extends SetupAccount {
  id: string;
  version: string;
  origin: Origin;
  model: string;
  /** Absent if the study has never had a second language. */
  language?: string;
  role: string;
  /** How many personas the entry sums up, if several. Its role is then `personas`. */
  personas?: number;
  variant: string;
  temperature: number;
  images: boolean;
  asking: AskingWay;
  repeats: number;
  planned: number;
  /** Whether `planned` and the pending count are only upper bounds, because branching may skip some calls. */
  atMost: boolean;
  caveats: string[];
  /** Some of the reasons that the server gave for the failed calls. */
  errors: string[];
  losses: Loss[];
  unaskedItems: UnaskedItems;
}

export interface StudyStatus {
  id: string;
  participants: { version: string; origin: Origin; status: string; count: number }[];
  setups: SetupStatus[];
  /** The language of each version. Absent if the study has never had a second one. */
  languages?: Record<string, string>;
  /** Each model's spending, on answering or on grading texts. `usd` leaves out replies whose cost is unknown. */
  spending: { model: string; replies: number; usd: number; unknownCosts: number }[];
  /** Batch requests whose results have not been read, and the most that they can cost (0 without a price). */
  batches: { model: string; folder: string; requests: number; mostUsd: number }[];
  /** The latest run of each model. */
  runs: { model: string; state: "running" | "stopped" | "finished"; startedAt: string; message: string | null }[];
}

/** With `sumUp`, the personas that were asked alike have one entry, and not one each. */
export async function readStatus(store: Store, study?: string, { sumUp = false } = {}): Promise<StudyStatus[]> {
  await rereadAnswers(store);
  return store.snapshot(async (db) => {
    const stored = await listStudies(db);
    if (study !== undefined && !stored.includes(study))
      throw new UserError(`The database holds nothing of study ${study}. It has: ${stored.join(", ") || "none"}.`);
    const statuses: StudyStatus[] = [];
    for (const id of study === undefined ? stored : [study]) statuses.push(await studyStatus(db, id, sumUp));
    return statuses;
  });
}

async function languagesOfVersions(db: Db, study: string) {
  const editions = await listEditions(db, study);
  if (editions.every(({ language }) => language === null)) return undefined;
  const languages: Record<string, string> = {};
  for (const { version, revision, language } of editions)
    languages[version] ??= language ?? (await readInstrument(db, revision)).definition.language;
  return languages;
}

async function studyStatus(db: Db, id: string, sumUp: boolean): Promise<StudyStatus> {
  const latestRuns = [...groupBy(await listRuns(db, id), ({ model }) => model).values()].map(([latest]) => latest);
  const languages = await languagesOfVersions(db, id);
  return {
    id,
    participants: await countByStatus(db, id),
    setups: await setupStatuses(db, await listSetups(db, id), sumUp),
    ...(languages && { languages }),
    spending: (await listSpending(db, id)).map(({ model, replies, usd, unknown_costs }) => ({
      model,
      replies,
      usd,
      unknownCosts: unknown_costs,
    })),
    batches: (await openBatches(db, id)).map(({ model, folder, requests_out, held_usd }) => ({
      model,
      folder,
      requests: requests_out,
      mostUsd: held_usd,
    })),
    runs: latestRuns.map((run) => {
      const running = isRunning(run);
      const message = running || run.finished_at ? run.stop_message : CRASHED;
      const state = running ? "running" : message === null ? "finished" : "stopped";
      return { model: run.model, state, startedAt: run.started_at, message };
    }),
  };
}

/**
 * The status of each model configuration. A group of twins (models that each copy one participant) is totalled as one
 * for each language.
 */
export async function setupStatuses(db: Db, setups: StoredSetup[], sumUp = true): Promise<SetupStatus[]> {
  const statuses: SetupStatus[] = [];
  const instruments = new Map<string, Instrument>();
  const keyOf = ({ id, sample, persona, version, origin, name, variant, temperature, images, asking }: StoredSetup) =>
    sample !== null
      ? `${sample} ${version}`
      : sumUp && persona !== null
        ? JSON.stringify([version, origin, name, variant, temperature, images, asking])
        : id;
  const [first] = setups;
  const hasLanguages = first && (await listEditions(db, first.study)).some(({ language }) => language !== null);
  for (const rows of groupBy(setups, keyOf).values()) {
    const [setup] = rows;
    const { version, origin, variant, temperature } = setup;
    const id = setup.sample ?? setup.id;
    const repeats = rows.reduce((most, row) => Math.max(most, row.repeats), 0);
    const personas = setup.sample === null && rows.length > 1 ? rows.length : undefined;
    const role = setup.sample !== null ? TWINS_ROLE : personas ? "personas" : setup.role;
    const instrument = instruments.get(setup.revision) ?? (await readInstrument(db, setup.revision));
    instruments.set(setup.revision, instrument);
    const account = await readAccount(db, rows);
    const numbers = rows.map(({ number }) => number);
    const { failed, blocked, pending } = account.calls;
    const errors = failed > 0 ? await someErrors(db, numbers) : [];
    const losses = failed + blocked > 0 ? await readLosses(db, { setups: numbers }, { setup }) : [];
    statuses.push({
      ...{ id, version, origin, model: setup.name, role, variant, temperature, images: setup.images === 1, repeats },
      ...(personas && { personas }),
      ...(hasLanguages && { language: instrument.definition.language }),
      asking: setup.asking,
      planned: sumOf(Object.values(account.calls), (count) => count),
      ...account,
      caveats: (await sampleCaveats(db, rows, account.reportedModels)).caveats,
      atMost: pending > 0 && callsVary(instrument, { asking: setup.asking, twins: setup.twin_of !== null }),
      errors,
      losses,
      unaskedItems: await countUnaskedItems(db, instrument, rows),
    });
  }
  return statuses;
}

export function unaskedItemSentences(setups: SetupStatus[]): string[] {
  return [...groupBy(setups, ({ model }) => model)].flatMap(([model, ofModel]) =>
    unaskedSentences(model, {
      undecided: sumOf(ofModel, ({ unaskedItems }) => unaskedItems.undecided),
      screenedOut: sumOf(ofModel, ({ unaskedItems }) => unaskedItems.screenedOut),
      ruledOut: sumOf(ofModel, ({ unaskedItems }) => unaskedItems.ruledOut),
    }),
  );
}
