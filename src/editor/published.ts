// Decides which saved revision of each study is served. The database records it, so all servers agree.
import { UserError } from "../base/user-error.js";
import { listStudyFiles } from "../store/dashboard/drafts.js";
import {
  addPublication,
  fileDigest,
  lastPublication,
  listLiveRevisions,
  listPublications,
} from "../store/publications.js";
import type { Store } from "../store/store.js";
import { readStudy, saveStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { BUNDLED, fileOf, loadStudy, textOf, withFileOf } from "../study/load.js";
import type { Study } from "../study/study.js";

type Report = (line: string) => void;
type History = Awaited<ReturnType<typeof listPublications>>;

/**
 * The `named` studies plus those published from the dashboard. An edited copy replaces its built-in original. If a
 * study's file fails to load, its last published state is used.
 */
export async function withPublished(db: Db, named: Study[], report: Report): Promise<Study[]> {
  let studies = named;
  for (const { study: id, file } of (await listStudyFiles(db)).filter(({ published }) => published)) {
    const rival = studies.find((study) => study.id === id);
    if (rival && !fileOf(rival)?.startsWith(BUNDLED)) continue;
    studies = studies.filter((study) => study !== rival);
    try {
      studies.push(await loadStudy(file));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const last = await lastPublication(db, id);
      if (last) studies.push(await readStudy(db, last.revision));
      report(`${id} is ${last ? "served as it was last published" : "not served"}. ${error.message}`);
    }
  }
  return studies;
}

const digestOf = (study: Study) => {
  const text = textOf(study);
  return text === undefined ? study.revision : fileDigest(text);
};

/** The time of the dashboard's last publication, if the file with this hash predates it. Otherwise null. */
function outdatedSince(history: History, digest: string): string | null {
  const place = history.findLastIndex(({ source }) => source === "dashboard");
  if (history.slice(place).some((row) => row.digest === digest)) return null;
  const isEarlier = history.slice(0, place + 1).some((row) => row.digest === digest || row.replaced === digest);
  return (isEarlier && history[place]?.published_at) || null;
}

/** The same for a study file that is as the dashboard published it, but whose sheets are as they were before. */
function sheetsOutdatedSince(history: History, named: Study): string | null {
  const place = history.findLastIndex(({ source }) => source === "dashboard");
  const last = history.findLastIndex((row) => row.revision === named.revision && row.digest === digestOf(named));
  return (named.definition.languages && last >= 0 && last < place && history[place]?.published_at) || null;
}

/** Returns `named`, unless the dashboard has published a newer edit of it: then returns that. */
export async function inForce(db: Db, named: Study, report: Report): Promise<Study> {
  const history = await listPublications(db, named.id);
  const [last, since] = [
    history.at(-1),
    outdatedSince(history, digestOf(named)) ?? sheetsOutdatedSince(history, named),
  ];
  if (!last || !since || last.revision === named.revision) return named;
  report(
    `${fileOf(named) ?? named.id} is older than what was published in the dashboard on ${since.slice(0, 10)}, so the published study is used. ` +
      (fileOf(named)?.startsWith(BUNDLED)
        ? "To work with your edited copy, name its folder."
        : "Edit > Publish brings the file up to date. To go back to this file instead, change anything in it, such as a comment."),
  );
  return withFileOf(named, await readStudy(db, last.revision));
}

/** Publishes the study that a server is started with, unless it is out of date, and returns the one to serve. */
export async function publishAtStart(store: Store, named: Study, now: Date, report: Report): Promise<Study> {
  const { study, lines } = await store.write(async (db) => {
    const lines: string[] = [];
    const study = await inForce(db, named, (line) => lines.push(line));
    const history = await listPublications(db, named.id);
    const [last, digest] = [history.at(-1), digestOf(named)];
    const isEdited = textOf(named) !== undefined && last?.digest !== digest && !outdatedSince(history, digest);
    if (last?.revision === study.revision && !isEdited) await saveStudy(db, study, now);
    else await addPublication(db, study, { source: "file", text: textOf(named) ?? null, now });
    if (last?.source === "dashboard" && last.revision !== study.revision && last.digest !== digest)
      lines.push(
        `${fileOf(named) ?? named.id} differs from what was published in the dashboard on ${last.published_at.slice(0, 10)}, and takes its place on every server.`,
      );
    return { study, lines };
  });
  for (const line of lines) report(line);
  return study;
}

/** Updates `served` with what other servers have published, and returns those studies. Usually one small query. */
export async function followPublications(db: Db, served: Map<string, Study>): Promise<Study[]> {
  const before = new Map(served);
  const followed: Study[] = [];
  for (const { study: id, revision, madeInDashboard } of await listLiveRevisions(db)) {
    const live = before.get(id);
    if (live ? live.revision === revision : !madeInDashboard) continue;
    const study = await readStudy(db, revision);
    // This server may have published a newer revision during the read.
    if (served.get(id) !== live) continue;
    served.set(id, live ? withFileOf(live, study) : study);
    followed.push(study);
  }
  return followed;
}
