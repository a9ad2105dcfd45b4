import { decodeDetails } from "../../instrument/presentation.js";
import {
  type ImportedParticipant,
  readKnownModelRows,
  readKnownParticipants,
} from "../../store/participants/imports.js";
import type { Db } from "../../store/tables.js";
import { editionAnswered } from "../../study/languages/answered.js";
import { allVersions } from "../../study/languages/editions.js";
import type { Study } from "../../study/study.js";
import type { ImportErrors } from "./errors.js";
import { aspectsOf } from "./fields.js";
import { excerpt } from "./map/wording.js";
import { findLookalikes, type Lookalikes } from "./overlap.js";
import type { ImportPlan } from "./plan.js";
import type { ReadParticipant } from "./rows/read-rows.js";
import { rowId } from "./rows/row-id.js";

export interface Newcomers {
  fresh: ReadParticipant[];
  /** How many rows repeat the id of an earlier row of the file. */
  repeated: number;
  known: number;
  /** How many of the already stored people answered another version of the questionnaire. */
  inOtherVersion: number;
  /** The new rows whose answers match someone in an earlier import. */
  lookalikes: Lookalikes;
}

/** Separates new participants from those already stored or repeated. The same id with other data is an error. */
export async function findNewcomers(
  db: Db | undefined,
  study: Study,
  participants: ReadParticipant[],
  { plan, fileDigest, model }: { plan: ImportPlan; fileDigest: string; model: string | undefined },
  errors: ImportErrors,
): Promise<Newcomers> {
  const { fields, weight, levels } = plan;
  type Aspect = [string, (participant: ImportedParticipant) => string | number | null | undefined];
  const aspects: Aspect[] = [
    ["condition", ({ condition }) => condition],
    ["status", ({ status }) => status],
    ["language", ({ edition }) => (plan.language.isTold ? edition?.definition.language : null)],
    ["origin", ({ origin }) => origin],
    ["weight", (participant) => (weight ? (participant.weight ?? 1) : null)],
    ...levels
      .filter(({ kind }) => kind === "draw")
      .map(({ id }): Aspect => [id, ({ details }) => decodeDetails(details).draws.get(id)]),
    ...aspectsOf(fields).map(({ id, valueIn }): Aspect => [id, valueIn]),
  ];
  const compare = (here: ReadParticipant, there: ImportedParticipant, where: string) => {
    const [name, valueIn] = aspects.find(([, valueIn]) => valueIn(here) !== valueIn(there)) ?? [];
    if (!valueIn) return;
    const [now, before] = [valueIn(here), valueIn(there)].map((value) => excerpt(String(value ?? "")));
    errors.inRow(
      here.row,
      `id ${excerpt(here.id)} is ${where} with other data: ${name} is ${before} there and ${now} here`,
    );
  };

  const distinct = new Map<string, ReadParticipant>();
  for (const participant of participants) {
    const earlier = distinct.get(participant.id);
    if (earlier) compare(participant, earlier, `also in row ${earlier.row}`);
    else distinct.set(participant.id, participant);
  }
  const found = { repeated: participants.length - distinct.size, known: 0, inOtherVersion: 0 };
  // The same file may have been imported before without its id column, under ids generated from row numbers.
  const byRow = [...distinct.values()].map((participant) => [rowId(fileDigest, participant.row), participant] as const);
  const byAnyId = new Map([...byRow, ...distinct]);
  const versions = allVersions(study);
  const claimed = new Set<string>();
  const ids = [...byAnyId.keys()];
  const known = db && (model ? readKnownModelRows(db, study, model, ids) : readKnownParticipants(db, study, ids));
  for await (const stored of known ?? []) {
    const participant = byAnyId.get(stored.id);
    claimed.add(stored.id);
    if (!participant || !distinct.delete(participant.id)) continue;
    const isCurrent = versions.includes(stored.version);
    const edition = isCurrent ? editionAnswered(study, stored.version) : participant.edition;
    // A withdrawn person's answers were erased, so their row is skipped without comparison.
    if (stored.status !== "withdrawn") compare(participant, { ...stored, edition }, "already stored");
    found.known++;
    if (!isCurrent) found.inOtherVersion++;
  }
  const fresh = [...distinct.values()];
  const none: Lookalikes = { rows: new Set(), untraceable: 0 };
  // Models often repeat their answers exactly, so identical answers suggest a duplicate only for people.
  const lookalikes = db && !model && fresh.length > 0 ? await findLookalikes(db, study, fresh, claimed, fields) : none;
  return { ...found, fresh, lookalikes };
}
