import { readCodebook } from "../store/coding/coders.js";
import { listRounds } from "../store/coding/subsamples.js";
import type { Round } from "../store/coding/tables.js";
import { listRevisions, readStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { type Codebook, codesForItem } from "../study/codebook.js";
import type { CodeDefinition } from "../study/schema/codebook.js";
import type { Study } from "../study/study.js";

export interface Scheme {
  study: Study;
  codebook: Codebook;
}

export function roundOf({ study, codebook }: Scheme): Round {
  return { study: study.id, version: study.version, codebook: codebook.version };
}

/** The versions of study and codebook to store codes under. Coding begun before a wording fix keeps its version. */
export async function currentRound(db: Db, scheme: Scheme): Promise<Round> {
  const latest = roundOf(scheme);
  const begun = (await listRounds(db, latest.study)).filter(({ codebook }) => codebook === latest.codebook);
  return scheme.study.versions.flatMap((version) => begun.filter((round) => round.version === version))[0] ?? latest;
}

/** The codes that an explanation of this item can get, in the codebook's order. */
export function openCodes({ study, codebook }: Scheme, itemId: string): CodeDefinition[] {
  const item = study.questionnaires[0]?.items.get(itemId)?.item;
  return item ? codesForItem(codebook, item) : [];
}

/**
 * Reads a study and codebook from the database, so that a coder's link survives edits to the study's folder. Studies
 * are cached, as they are slow to load.
 */
export function schemeReader(db: Db): (round: Round) => Promise<Scheme> {
  const studies = new Map<string, Study>();
  return async (round) => {
    const latest = (await listRevisions(db, round.study)).find(({ version }) => version === round.version);
    if (!latest) throw new Error(`Version ${round.version} of ${round.study} has codes but no stored definition.`);
    const study = studies.get(latest.revision) ?? (await readStudy(db, latest.revision));
    studies.set(latest.revision, study);
    return { study, codebook: await readCodebook(db, round.codebook) };
  };
}

/** Coders get texts in the order of the first code open to them, so that they meet one group of codes at a time. */
export function codingPlace(scheme: Scheme, itemId: string): number {
  const first = openCodes(scheme, itemId)[0]?.id;
  return scheme.codebook.codes.findIndex(({ id }) => id === first);
}
