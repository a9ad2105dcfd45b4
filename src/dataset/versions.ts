import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import { versionsWithOutcomes } from "../store/calls/setups.js";
import { listModelSamples } from "../store/participants/imported-samples.js";
import { listSamples } from "../store/participants/reads.js";
import { listRevisions, readStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";

export interface StoredVersion {
  version: string;
  /** The revision used last with this version. Its analysis rules apply. */
  revision: string;
  firstUsed: string;
}

/** The instrument versions that hold models' outcomes or people's answers other than previews, the one used last coming first. */
export async function versionsWithData(db: Db, study: string): Promise<StoredVersion[]> {
  const samples = [...(await listSamples(db, study)), ...(await listModelSamples(db, study))];
  const withData = new Set(samples.filter(({ origin }) => origin !== "preview").map(({ version }) => version));
  for (const version of await versionsWithOutcomes(db, study)) withData.add(version);
  const revisions = (await listRevisions(db, study)).filter(({ version }) => withData.has(version));
  return [...groupBy(revisions, ({ version }) => version)].map(([version, group]) => ({
    version,
    revision: group[0].revision,
    firstUsed: group.map(({ created_at }) => created_at).sort()[0] ?? "",
  }));
}

/**
 * The versions to analyse: the one `wanted`, all of them, or the only one that holds data. Where the study as
 * it is on disk has that version, its scores and rules apply; otherwise the stored definition does.
 */
export async function chooseVersions(db: Db, study: Study | string, wanted?: string): Promise<Study[]> {
  const current = typeof study === "string" ? null : study;
  const id = typeof study === "string" ? study : study.id;
  const stored = await versionsWithData(db, id);
  const list = stored.map(({ version, firstUsed }) => `${version} (since ${firstUsed.slice(0, 10)})`).join(", ");

  if (current && (wanted === current.version || (stored.length === 0 && !wanted))) return [current];
  if (stored.length === 0) throw new UserError(`The database holds no answers to study ${id}.`);
  if (!wanted && stored.length > 1) {
    throw new UserError(
      `Several versions of ${id} hold data: ${list}. Choose with --study-version ID, or --study-version all.`,
    );
  }
  const chosen = stored.filter(({ version }) => !wanted || wanted === "all" || wanted === version);
  if (chosen.length === 0) throw new UserError(`Version ${wanted} of ${id} holds no data. These do: ${list}.`);

  const studies: Study[] = [];
  for (const { version, revision } of chosen)
    studies.push(current?.version === version ? current : await readStudy(db, revision));
  return studies;
}
