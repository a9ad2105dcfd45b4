import type { Similarities } from "../analysis/dataset.js";
import { versionOf } from "../base/digest.js";
import { manipulationChecksOf, storedChecks } from "../models/asking/checks.js";
import { repliesOf } from "../models/replies.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { lastEmbedder, listSimilarities } from "../store/calls/similarities.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import type { StoredSample } from "./stored-samples.js";

interface Unit {
  condition: string;
  item: string;
  texts: string[];
}

/**
 * Each item and condition explained in two or more repeats. `digest` hashes the texts, to tell whether a stored
 * similarity is still valid.
 */
export async function explainedUnits(db: Db, study: Study, setup: StoredSetup): Promise<(Unit & { digest: string })[]> {
  const units = new Map<string, Unit>();
  const checks = storedChecks(setup).checks ? manipulationChecksOf(study) : [];
  for await (const { condition, item, state, explanation } of repliesOf(db, study, setup)) {
    // A bare number explains nothing, and would pass for perfect consistency.
    if (state !== "rated" || !/\p{L}/u.test(explanation) || checks.includes(item)) continue;
    const unit = units.get(`${condition} ${item}`) ?? { condition, item, texts: [] };
    units.set(`${condition} ${item}`, unit);
    unit.texts.push(explanation.trim());
  }
  return [...units.values()]
    .filter(({ texts }) => texts.length > 1)
    .map((unit) => ({ ...unit, digest: versionOf(unit.texts.toSorted()) }));
}

/** The similarities from the embedding model used last, since cosines from different ones cannot be compared. */
export async function readSimilarities(
  db: Db,
  study: Study,
  samples: StoredSample[],
): Promise<Similarities | undefined> {
  const embedder = await lastEmbedder(db, study.id, allVersions(study));
  if (embedder === undefined) return undefined;
  const units: Similarities["units"] = [];
  const outdated = new Set<string>();

  // Only repeats are compared, so a persona that answered once has nothing stored or to embed.
  const repeated = samples.flatMap(({ id, rows }) => rows.flatMap((setup) => (setup.repeats > 1 ? { id, setup } : [])));
  for (const { id, setup } of repeated) {
    const stored = await listSimilarities(db, setup.number, embedder);
    for (const { texts, ...unit } of stored) units.push({ setup: id, ...unit });
    const embedded = new Map(stored.map(({ condition, item, texts }) => [`${condition} ${item}`, texts]));
    const now = await explainedUnits(db, editionAnswered(study, setup.version), setup);
    const changed = now.some(({ condition, item, digest }) => embedded.get(`${condition} ${item}`) !== digest);
    if (changed || now.length !== stored.length) outdated.add(id);
  }
  return { embedder, units, outdated: [...outdated] };
}
