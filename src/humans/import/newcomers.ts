import { type ImportedParticipant, readKnownParticipants } from "../../store/participants/imports.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import type { ImportErrors } from "./errors.js";
import type { Field } from "./fields.js";
import { quoted } from "./map/wording.js";
import { findLookalikes, type Lookalikes } from "./overlap.js";
import type { ReadParticipant } from "./rows/read-rows.js";
import { rowId } from "./rows/row-id.js";

export interface Newcomers {
  fresh: ReadParticipant[];
  /** Rows that repeat an earlier row of the file, id and all. */
  repeated: number;
  known: number;
  /** Of the known, those stored under another instrument version. */
  inOtherVersion: number;
  /** Of the fresh, those whose answers an earlier import has too. */
  lookalikes: Lookalikes;
}

/** Parts the new participants from those met before. One met before with other data is an error. */
export async function findNewcomers(
  db: Db | undefined,
  study: Study,
  participants: ReadParticipant[],
  fields: Field[],
  fileDigest: string,
  errors: ImportErrors,
): Promise<Newcomers> {
  const places = new Map(study.variables.map(({ id }, index) => [id, index]));
  // Only what the file has a column for is compared, so a file with fewer columns conflicts with nothing.
  const aspects: [string, (participant: ImportedParticipant) => string | number | null | undefined][] = [
    ["condition", ({ condition }) => condition],
    ["status", ({ status }) => status],
    ["origin", ({ origin }) => origin],
    ...fields.map(({ id, kind, item }): (typeof aspects)[number] => {
      const place = places.get(item.id) ?? -1;
      if (kind === "demographic") return [id, ({ demographics }) => demographics[id]];
      return [id, kind === "answer" ? ({ answers }) => answers[place] : ({ explanations }) => explanations[place]];
    }),
  ];
  const compare = (here: ReadParticipant, there: ImportedParticipant, where: string) => {
    const [name, valueIn] = aspects.find(([, valueIn]) => valueIn(here) !== valueIn(there)) ?? [];
    if (!valueIn) return;
    const [now, before] = [valueIn(here), valueIn(there)].map((value) => quoted(String(value ?? "")));
    errors.inRow(
      here.row,
      `id ${quoted(here.id)} is ${where} with other data: ${name} is ${before} there and ${now} here`,
    );
  };

  const distinct = new Map<string, ReadParticipant>();
  for (const participant of participants) {
    const earlier = distinct.get(participant.id);
    if (earlier) compare(participant, earlier, `also in row ${earlier.row}`);
    else distinct.set(participant.id, participant);
  }
  const found = { repeated: participants.length - distinct.size, known: 0, inOtherVersion: 0 };
  // The same file may have been imported before, without the ids that it is given now.
  const byRow = [...distinct.values()].map((participant) => [rowId(fileDigest, participant.row), participant] as const);
  const byAnyId = new Map([...byRow, ...distinct]);
  const claimed = new Set<string>();
  for await (const stored of db ? readKnownParticipants(db, study, [...byAnyId.keys()]) : []) {
    const participant = byAnyId.get(stored.id);
    claimed.add(stored.id);
    if (!participant || !distinct.delete(participant.id)) continue;
    // The answers of someone who withdrew were erased, and must not come back.
    if (stored.status !== "withdrawn") compare(participant, stored, "already stored");
    found.known++;
    if (stored.version !== study.version) found.inOtherVersion++;
  }
  const fresh = [...distinct.values()];
  const none: Lookalikes = { rows: new Set(), untraceable: 0 };
  const lookalikes = db && fresh.length > 0 ? await findLookalikes(db, study, fresh, claimed, fields) : none;
  return { ...found, fresh, lookalikes };
}
