import { z } from "zod";
import { UserError } from "../base/user-error.js";
import { type Picture, pictureOf } from "../instrument/picture.js";
import { withoutFilledMargin } from "../study/analysis-plan.js";
import { joinedVersions } from "../study/corrections.js";
import { differenceBetween } from "../study/differences.js";
import { editionsOf, offeredEditions } from "../study/languages/editions.js";
import { areOneLanguage } from "../study/languages/matching.js";
import { definitionSchema } from "../study/schema/definition.js";
import {
  type Instrument,
  isTranslated,
  resolveInstrument,
  type Study,
  withCorrections,
  withPictures,
} from "../study/study.js";
import { insertMissing } from "./rows.js";
import type { Db } from "./tables.js";

const storedPictures = z.array(z.tuple([z.string(), z.string()]));

/**
 * Stores the study's current definition with its editions in other languages, and marks it as the one used last. An
 * edition is stored only with its study, so save that first.
 */
export async function saveStudy(db: Db, study: Study, now = new Date()) {
  if (isTranslated(study.definition)) return;
  const latest = await db
    .selectFrom("revisions")
    .select(["revision", "recency"])
    .where("study", "=", study.id)
    .where("translation_of", "is", null)
    .orderBy("recency", "desc")
    .limit(1)
    .executeTakeFirst();
  if (latest?.revision === study.revision && (await hasEditions(db, study))) return;
  await requireJoinable(db, study);

  for (const { digest, bytes } of study.pictures.values()) await insertMissing(db, "contents", [{ digest, bytes }]);
  const recency = (latest?.recency ?? 0) + 1;
  for (const edition of offeredEditions(study)) {
    await db
      .insertInto("revisions")
      .values({
        revision: edition.revision,
        study: study.id,
        version: edition.version,
        definition: JSON.stringify(edition.definition),
        pictures: JSON.stringify([...study.pictures].map(([file, { digest }]) => [file, digest])),
        created_at: now.toISOString(),
        recency,
        ...(edition !== study && { translation_of: study.revision, language: edition.definition.language }),
      })
      .onConflict((conflict) => conflict.column("revision").doUpdateSet({ recency }))
      .execute();
  }
}

/** A later release may ship the words that a language lacked, and so offer one more edition of the same revision. */
async function hasEditions(db: Db, study: Study) {
  const further = offeredEditions(study).slice(1);
  if (further.length === 0) return true;
  const stored = await revisionsOf(db, study.id).where("translation_of", "=", study.revision).execute();
  return further.every(({ revision }) => stored.some((row) => row.revision === revision));
}

const revisionsOf = (db: Db, study: string) =>
  db
    .selectFrom("revisions")
    .select(["revision", "version", "created_at", "translation_of", "language"])
    .where("study", "=", study)
    .orderBy("recency", "desc")
    .orderBy("revision");

/** The revisions of the study file, the one used last first. */
export function listRevisions(db: Db, study: string) {
  return revisionsOf(db, study).where("translation_of", "is", null).execute();
}

/** The same with their editions in other languages. `language` is null for the file's own. */
export function listEditions(db: Db, study: string) {
  return revisionsOf(db, study).execute();
}

export async function listStudies(db: Db) {
  const rows = await db.selectFrom("revisions").select("study").distinct().execute();
  return rows.map(({ study }) => study).sort();
}

function instrumentOf({ definition }: { definition: string }): Instrument {
  const parsed = definitionSchema.parse(withoutFilledMargin(JSON.parse(definition)));
  return resolveInstrument(parsed, { problems: [], pictures: new Map() });
}

export async function readInstrument(db: Db, revision: string): Promise<Instrument> {
  const stored = db.selectFrom("revisions").select("definition").where("revision", "=", revision);
  return instrumentOf(await stored.executeTakeFirstOrThrow());
}

export async function readPicture(db: Db, digest: string, name = digest) {
  const row = await db.selectFrom("contents").select("bytes").where("digest", "=", digest).executeTakeFirstOrThrow();
  return pictureOf(row.bytes, name);
}

export async function readStudy(db: Db, revision: string): Promise<Study> {
  const row = await db.selectFrom("revisions").selectAll().where("revision", "=", revision).executeTakeFirstOrThrow();
  const pictures = new Map<string, Picture>();
  for (const [file, digest] of storedPictures.parse(JSON.parse(row.pictures)))
    pictures.set(file, await readPicture(db, digest, file));
  // Keep the stored hashes: a later release may add defaults to the definition, which would change computed ones.
  const study = { ...withPictures(instrumentOf(row), pictures), revision, version: row.version };
  return withCorrections(study, study.definition.corrections);
}

/** The study as worded in each of these versions, in order of first use. Unknown versions are skipped. */
export async function storedWordings(db: Db, study: Study, versions: ReadonlySet<string>): Promise<Study[]> {
  const revisions = (await listEditions(db, study.id))
    .reverse()
    .sort((left, right) => Date.parse(left.created_at) - Date.parse(right.created_at));
  const wordings = new Map<string, Study>();
  const current = editionsOf(study);
  for (const { version, revision } of [...revisions, ...current]) {
    if (versions.has(version) && !wordings.has(version))
      wordings.set(version, current.find((one) => one.version === version) ?? (await readStudy(db, revision)));
  }
  return [...wordings.values()];
}

function obstacleToJoining(study: Study, earlier: Study, later: Study): string | null {
  if (!areOneLanguage(study, earlier, later))
    return `they are in different languages, ${earlier.definition.language} and ${later.definition.language}`;
  const found = differenceBetween(earlier, later);
  return found.kind === "structure" ? `more than words differ: ${found.difference}` : null;
}

/** Throws if versions that the study file declares to be wording corrections differ in more than wording. */
export async function requireJoinable(db: Db, study: Study) {
  const { corrections = [] } = study.definition;
  const checked = new Set<string>();
  for (const { from } of corrections) {
    if (checked.has(from)) continue;
    const sample = new Set(joinedVersions(from, corrections));
    for (const version of sample) checked.add(version);
    const wordings = await storedWordings(db, study, sample);
    for (const [index, later] of wordings.entries()) {
      for (const earlier of wordings.slice(0, index)) {
        const obstacle = obstacleToJoining(study, earlier, later);
        if (obstacle)
          throw new UserError(
            `Versions ${earlier.version} and ${later.version} of ${study.id} cannot be one sample, since ${obstacle}. Take that entry out of corrections in the study file.`,
          );
      }
    }
  }
}
