import type { Corrections, Dataset } from "../analysis/dataset.js";
import { groupBy } from "../base/group-by.js";
import { setupsOfSample } from "../models/setups/across-corrections.js";
import { TWINS_ROLE } from "../models/twin.js";
import { storedWordings } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { differenceBetween } from "../study/differences.js";
import { editionsOf } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";

type Answered = Pick<Dataset, "participants" | "setups" | "realOnly">;

/** The changes of wording among versions analysed together. Undefined if everyone answered the current wording. */
export async function readCorrections(db: Db, study: Study, answered: Answered): Promise<Corrections | undefined> {
  const found: Corrections[] = [];
  for (const edition of editionsOf(study)) found.push(...[(await correctionsIn(db, edition, answered)) ?? []].flat());
  if (found.length === 0) return undefined;
  return { steps: found.flatMap(({ steps }) => steps), replaced: found.flatMap(({ replaced }) => replaced) };
}

async function correctionsIn(db: Db, study: Study, { participants, setups, realOnly }: Answered) {
  if (study.versions.length === 1) return undefined;
  const unused = (await setupsOfSample(db, study)).replaced.filter(({ origin }) => !realOnly || origin === "real");
  const respondents = [...participants, ...setups.flatMap((setup) => setup.respondents), ...unused];
  const answered = new Set(respondents.map(({ version }) => version));
  const met = new Set(study.versions.filter((version) => version === study.version || answered.has(version)));
  const wordings = await storedWordings(db, study, met);
  const steps = wordings.slice(1).map((later, index) => {
    const earlier = wordings[index] ?? later;
    const difference = differenceBetween(earlier, later);
    return { from: earlier.version, to: later.version, changes: difference.kind === "words" ? difference.changes : [] };
  });
  const replaced = [...groupBy(unused, ({ name, version }) => `${version} ${name}`).values()].map((rows) => ({
    model: rows[0].name,
    version: rows[0].version,
    setups: new Set(rows.map((row) => (row.sample === null ? row.id : `${TWINS_ROLE} ${row.sample}`))).size,
    repeats: rows.reduce((most, { repeats }) => Math.max(most, repeats), 0),
  }));
  return steps.length > 0 ? { steps, replaced } : undefined;
}
