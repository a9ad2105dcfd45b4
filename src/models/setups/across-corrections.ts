// Correcting a typo makes a new version of the questionnaire, and a model may have answered both versions. The two runs
// share every call whose prompt did not change, so only one of them may be analysed.
import { z } from "zod";
import { versionOf } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { listSetups, type StoredSetup } from "../../store/calls/setups.js";
import { listEditions, readInstrument } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import { promptVariants, type Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { hasChecksInTurns } from "../asking/checks.js";
import { modelKey } from "../calls/call.js";
import { readAccount } from "../spending/accounts.js";
import { decodeTwin, type Twin } from "../twin.js";
import type { PlannedSetup } from "./planned-setup.js";

export interface SetupsOfSample {
  /** One row for each model configuration, in the order planned. */
  analysed: StoredSetup[];
  /** Rows left out because the same model configuration's answers to another version of the study are analysed. */
  replaced: StoredSetup[];
}

async function progressOf(db: Db, row: StoredSetup) {
  const { pending, failed, ...replied } = (await readAccount(db, row)).calls;
  const answered = sumOf(Object.values(replied), (count) => count);
  return { answered, isFinished: answered > 0 && pending + failed <= 0 };
}

const storedSettings = z.record(z.string(), z.unknown());

type Asked = Pick<StoredSetup, "model" | "temperature" | "asking" | "assigned" | "images">;

/** A hash of the model, its settings and how it is asked. It ignores the questionnaire's wording and the persona. */
function wayOfAsking(setup: Asked, settings: { checks?: unknown }, variant: Variant | string, twin?: Twin) {
  const { model, temperature, asking, assigned, images } = setup;
  const checks = hasChecksInTurns({ asking, checks: settings.checks === true }) || undefined;
  const sent = { ...settings, temperature, checks, checkCalls: undefined, deployment: undefined, attempts: undefined };
  return versionOf([model, sent, asking, assigned !== null, images, variant, [...(twin?.givenItems ?? [])]]);
}

function plannedWay(setup: PlannedSetup) {
  const { model, settings, variant, images, role } = setup;
  const asked = { ...setup, model: modelKey(model), temperature: settings.temperature, images: Number(images) };
  return wayOfAsking(asked, { ...settings, checks: setup.checks }, variant, role.twin);
}

async function storedWays(db: Db, rows: StoredSetup[]): Promise<(row: StoredSetup) => string> {
  const variants = new Map<string, Variant[]>();
  for (const revision of new Set(rows.map((row) => row.revision)))
    variants.set(revision, promptVariants((await readInstrument(db, revision)).definition.models));
  return (row) => {
    const variant = variants.get(row.revision)?.find(({ id }) => id === row.variant) ?? row.variant;
    return wayOfAsking(row, storedSettings.parse(JSON.parse(row.settings)), variant, decodeTwin(row));
  };
}

/**
 * Chooses which version's run of a model to analyse: the current version's if finished, else the one with most answers.
 */
async function chooseAmong(db: Db, study: Study, rivals: StoredSetup[]): Promise<SetupsOfSample> {
  const candidates = [];
  for (const row of rivals) candidates.push({ row, ...(await progressOf(db, row)) });
  const best =
    candidates.find(({ row, isFinished }) => isFinished && row.version === study.version) ??
    candidates.reduce((most, next) => (next.answered >= most.answered ? next : most));
  return {
    analysed: rivals.filter(({ version }) => version === best.row.version),
    replaced: candidates.flatMap(({ row, answered }) => (row.version !== best.row.version && answered > 0 ? row : [])),
  };
}

/** The stored model configurations for this version of the study, and for versions that differ only by minor fixes. */
export async function setupsOfSample(db: Db, study: Study): Promise<SetupsOfSample> {
  const rows = (await listSetups(db, study.id)).filter(({ version }) => study.versions.includes(version));
  if (new Set(rows.map(({ version }) => version)).size < 2) return { analysed: rows, replaced: [] };

  const wayOf = await storedWays(db, rows);
  const chosen = new Set<StoredSetup>();
  const replaced: StoredSetup[] = [];
  // A twin's prompt quotes questions, which a typo fix may change, so identify it by the participant it copies.
  const respondentOf = (row: StoredSetup) => JSON.stringify([wayOf(row), row.role, row.twin_of ?? row.role_text]);
  for (const rivals of groupBy(rows, respondentOf).values()) {
    const choice = rivals.length > 1 ? await chooseAmong(db, study, rivals) : { analysed: rivals, replaced: [] };
    for (const row of choice.analysed) chosen.add(row);
    replaced.push(...choice.replaced);
  }

  // Names and group ids were assigned separately in each version of the study. Make them consistent across versions.
  const firsts = new Map<string, StoredSetup>();
  const firstWith = (key: unknown[], row: StoredSetup) => {
    const text = JSON.stringify(key);
    return firsts.get(text) ?? firsts.set(text, row).get(text) ?? row;
  };
  const analysed = rows
    .filter((row) => chosen.has(row))
    .map((row) => {
      const { sample, name } = row.sample === null ? row : firstWith([wayOf(row), row.origin], row);
      const role = sample === null ? row.role : null;
      const namesake = firstWith([name, role, row.variant, row.temperature, row.images], row);
      const isAnother = namesake.version !== row.version && (sample === null || wayOf(namesake) !== wayOf(row));
      return { ...row, sample, name: isAnother ? `${name} (version ${row.version})` : name };
    });
  return { analysed, replaced };
}

/**
 * Gives twins that were asked alike one sample over all languages. Their stored ids differ where some were asked before
 * a change to the study's own language, and some after it.
 */
export async function withTwinsJoined(db: Db, study: Study, rows: StoredSetup[]): Promise<StoredSetup[]> {
  const twins = rows.filter(({ sample }) => sample !== null);
  if (twins.every(({ version }) => study.versions.includes(version))) return rows;
  const sources = new Map((await listEditions(db, study.id)).map((one) => [one.revision, one.translation_of]));
  // A variant's words differ between languages, so compare those that were translated.
  const untranslated = (row: StoredSetup) => ({ ...row, revision: sources.get(row.revision) ?? row.revision });
  const wayOf = await storedWays(db, twins.map(untranslated));
  const keyOf = (row: StoredSetup) => `${wayOf(untranslated(row))} ${row.origin}`;
  const alike = groupBy(twins, keyOf);
  return rows.map((row) => {
    if (row.sample === null) return row;
    const [{ sample, name }] = alike.get(keyOf(row)) ?? [row];
    return { ...row, sample, name };
  });
}

/** Finds the planned runs that finished under an earlier version of the study, and whose answers are still used. */
async function answeredBefore(db: Db, study: Study, planned: PlannedSetup[]): Promise<Map<PlannedSetup, StoredSetup>> {
  const found = new Map<PlannedSetup, StoredSetup>();
  if (study.versions.length === 1) return found;
  const rows = (await setupsOfSample(db, study)).analysed.filter(({ version }) => version !== study.version);
  const wayOf = await storedWays(db, rows);
  const earlier = new Map(rows.map((row) => [`${wayOf(row)} ${row.role}`, row]));
  for (const setup of planned) {
    const row = earlier.get(`${plannedWay(setup)} ${setup.role.id}`);
    if (row && (await progressOf(db, row)).isFinished) found.set(setup, row);
  }
  return found;
}

/**
 * Skips twins (models that answer as one participant) that finished before a minor fix to the study, since asking them
 * again would cost the full price.
 */
export async function withoutAnsweredTwins(db: Db, study: Study, planned: PlannedSetup[]): Promise<PlannedSetup[]> {
  const answered = await answeredBefore(
    db,
    study,
    planned.filter(({ role }) => role.twin),
  );
  return planned.filter((setup) => !answered.has(setup));
}

export async function correctionNotices(db: Db, study: Study, planned: PlannedSetup[]): Promise<string[]> {
  const answered = [...(await answeredBefore(db, study, planned))];
  const twins = answered.filter(([{ role }]) => role.twin).length;
  const notices = answered.flatMap(([{ role, repeats }, row]) => {
    if (role.twin) return [];
    const fewer = repeats < row.repeats ? ` Those have ${row.repeats} repeats, and this run has only ${repeats}.` : "";
    return `${row.name} answered version ${row.version} before a correction. Once this run is complete, its answers take the place of those in the analyses, and their texts need coding anew.${fewer}`;
  });
  if (twins > 0) notices.push(`Not asked again: ${counted(twins, "twin")} that answered before a correction.`);
  return [...new Set(notices)];
}
