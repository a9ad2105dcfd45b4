import type { Setup } from "../analysis/dataset.js";
import { versionOf } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { languageColumn } from "../models/persona-languages.js";
import { setupsOfEditions } from "../models/replies.js";
import { TWINS_ROLE } from "../models/twin.js";
import type { StoredSetup } from "../store/calls/setups.js";
import type { Db } from "../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../study/languages/answered.js";
import { LANGUAGE, severalLanguages } from "../study/languages/variable.js";
import type { Study } from "../study/study.js";

/** Stored model configurations that are analysed as one: a single one, or all personas asked with the same settings. */
export interface StoredSample extends Pick<Setup, "id" | "role" | "kind" | "language"> {
  rows: [StoredSetup, ...StoredSetup[]];
}

const isPersona = (row: StoredSetup) => row.persona !== null;

const hasOwnLanguage = (study: Study, { persona }: StoredSetup) =>
  languageColumn(study, Object.keys(JSON.parse(persona ?? "{}"))) !== undefined;

/**
 * The samples of all languages. Twins, and personas that each have a language of their own, are one sample across
 * languages, as people are. Any other sample is of one language.
 */
export async function storedSamples(db: Db, study: Study): Promise<StoredSample[]> {
  const rows = await setupsOfEditions(db, study);
  const byEdition = groupBy(rows, ({ version }) => editionAnswered(study, version));
  const role = rows.some((row) => row.role === "personas" && !isPersona(row)) ? "personas (from a file)" : "personas";
  const hasSeveral = severalLanguages(study).length > 0;
  const isMixed = (row: StoredSetup) => hasSeveral && (row.sample !== null || hasOwnLanguage(study, row));

  function sampleOf(row: StoredSetup) {
    if (row.sample !== null) return `${row.sample} ${row.origin}`;
    if (!isPersona(row)) return row.id;
    const version = isMixed(row) ? LANGUAGE : byEdition.get(editionAnswered(study, row.version))?.[0]?.version;
    return JSON.stringify([version, row.origin, row.name, row.variant, row.temperature, row.images, row.asking]);
  }

  return [...groupBy(rows, sampleOf)].map(([key, own]): StoredSample => {
    const [first] = own;
    const language = isMixed(first) ? undefined : versionAndLanguage(study, first.version).language;
    if (first.sample !== null) return { id: versionOf(key), role: TWINS_ROLE, kind: "twins", rows: own };
    return isPersona(first)
      ? { id: versionOf(key), role, kind: "personas", language, rows: own }
      : { id: first.id, role: first.role, kind: "repeats", language, rows: own };
  });
}
