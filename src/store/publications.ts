import { digest } from "../base/digest.js";
import type { Study } from "../study/study.js";
import { forgetDeletion } from "./dashboard/deletion.js";
import { saveStudy } from "./studies.js";
import type { Db, Tables } from "./tables.js";

/** A study file's hash, ignoring the line endings that Git and editors change. */
export function fileDigest(text: string) {
  return digest(text.replace(/\r\n?/g, "\n"));
}

interface Publication {
  source: Tables["publications"]["source"];
  text: string | null;
  replaces?: string | null;
  now: Date;
}

export async function addPublication(db: Db, study: Study, { source, text, replaces, now }: Publication) {
  await saveStudy(db, study, now);
  if (source === "file") await forgetDeletion(db, study.id);
  await db
    .insertInto("publications")
    .values({
      study: study.id,
      revision: study.revision,
      source,
      digest: text === null ? study.revision : fileDigest(text),
      replaced: replaces ? fileDigest(replaces) : null,
      published_at: now.toISOString(),
      text,
    })
    .execute();
}

export function listPublications(db: Db, study: string) {
  return db
    .selectFrom("publications")
    .select(["revision", "source", "digest", "replaced", "published_at"])
    .where("study", "=", study)
    .orderBy("number")
    .execute();
}

export function lastPublication(db: Db, study: string) {
  return db
    .selectFrom("publications")
    .select(["revision", "text"])
    .where("study", "=", study)
    .orderBy("number", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** Each study's currently served revision, and whether the dashboard created its file. Cheap enough to poll. */
export function listLiveRevisions(db: Db) {
  const last = db
    .selectFrom("publications")
    .select(({ fn }) => fn.max("number").as("number"))
    .groupBy("study");
  return db
    .selectFrom("publications")
    .leftJoin("study_files", "study_files.study", "publications.study")
    .select(["publications.study", "revision", "published as madeInDashboard"])
    .where("number", "in", last)
    .execute();
}
