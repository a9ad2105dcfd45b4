import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import { splitNotice } from "../humans/splits.js";
import { listEditions, listRevisions, readStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { answeredVersions } from "../store/versions.js";
import { joinedVersions } from "../study/corrections.js";
import { allVersions, editionsOf, withLanguages } from "../study/languages/editions.js";
import { type Study, withCorrections } from "../study/study.js";

/** A sample's part of the database: one version of the study file with its editions, or an edition that is left over. */
export interface StoredVersion {
  version: string;
  /** This version, those that differ from it only by corrected wording, and the same for each of its `languages`. */
  versions: string[];
  /** The revision last used with this version. Its analysis rules apply. */
  revision: string;
  firstUsed: string;
  /** The further languages whose answers belong here. A translation that outlasted an edit belongs to the later version. */
  languages: string[];
  /** Set if these are only the answers to an earlier translation, or in a language that was removed. */
  language?: string;
}

/**
 * The versions that have answers, the latest first. Those analysed together form one entry, and every answer is in
 * exactly one. `current` is the study as it is today.
 */
export async function versionsWithData(db: Db, current: Study): Promise<StoredVersion[]> {
  const { id, definition } = current;
  const answered = await answeredVersions(db, id);
  const rows = await listEditions(db, id);
  const joined = (version: string) => joinedVersions(version, definition.corrections);
  const groups = [...groupBy(rows, ({ version }) => joined(version).sort()[0]).values()];
  const taken = new Set(allVersions(current));
  const isWaiting = (versions: readonly string[]) => versions.some((one) => answered.has(one) && !taken.has(one));
  const entryOf = ({ version, revision }: Pick<Study, "version" | "revision">, further: Study[]): StoredVersion => {
    const versions = [...joined(version), ...further.flatMap((edition) => edition.versions)];
    for (const one of versions) taken.add(one);
    const dates = rows.filter((row) => versions.includes(row.version)).map(({ created_at }) => created_at);
    const languages = further.map((edition) => edition.definition.language);
    return { version, versions, revision, firstUsed: dates.sort()[0] ?? "", languages };
  };

  const hasEditions = rows.some(({ language }) => language !== null);
  const latest = rows.find(({ version }) => current.versions.includes(version));
  const entries = [entryOf(latest ?? current, editionsOf(current).slice(1))];
  for (const [row] of groups) {
    if (row.language !== null || taken.has(row.version)) continue;
    const earlier = hasEditions && withCorrections(await readStudy(db, row.revision), definition.corrections);
    const further = (earlier ? editionsOf(earlier).slice(1) : []).filter(({ versions }) => isWaiting(versions));
    if (isWaiting(joined(row.version)) || further.length > 1) entries.push(entryOf(row, further));
  }
  // A version that is not stored yet has no row, and so comes first.
  const recency = (entry: StoredVersion) => rows.findIndex(({ version }) => version === entry.version);
  entries.sort((left, right) => recency(left) - recency(right));
  for (const [row] of groups)
    if (row.language !== null && isWaiting(joined(row.version)))
      entries.push({ ...entryOf(row, []), language: row.language });
  return entries.filter(({ versions }) => versions.some((version) => answered.has(version)));
}

/**
 * The versions to analyse: the one `wanted`, all of them, or the only one with data. The current version uses the
 * scores and rules of the study file on disk; others use their stored definition.
 */
export async function chooseVersions(db: Db, study: Study | string, wanted?: string): Promise<Study[]> {
  const current = typeof study === "string" ? null : study;
  const id = typeof study === "string" ? study : study.id;
  const [latest] = current ? [] : await listRevisions(db, id);
  const today = current ?? (latest && (await readStudy(db, latest.revision)));
  const stored = today ? await versionsWithData(db, today) : [];
  const list = stored
    .map(
      ({ version, language, firstUsed }) =>
        `${version} (${language ? `in ${language}, ` : ""}since ${firstUsed.slice(0, 10)})`,
    )
    .join(", ");

  if (current && (allVersions(current).includes(wanted ?? "") || (stored.length === 0 && !wanted))) return [current];
  if (stored.length === 0) throw new UserError(`The database holds no answers to study ${id}.`);
  if (!wanted && stored.length > 1) {
    const split = current ? `\n${await splitNotice(db, current)}` : "";
    throw new UserError(
      `Several versions of ${id} hold data: ${list}. Choose with --study-version ID, or --study-version all.${split}`,
    );
  }
  const chosen = stored.filter(({ versions }) => !wanted || wanted === "all" || versions.includes(wanted));
  if (chosen.length === 0) throw new UserError(`Version ${wanted} of ${id} holds no data. These do: ${list}.`);

  const studies: Study[] = [];
  for (const { version, revision, languages } of chosen)
    studies.push(
      today?.versions.includes(version)
        ? today
        : withLanguages(withCorrections(await readStudy(db, revision), today?.definition.corrections), languages),
    );
  return studies;
}
