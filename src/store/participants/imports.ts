import type { CompiledQuery } from "kysely";
import { z } from "zod";
import type { Origin } from "../../base/origin.js";
import type { Value } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { BATCH_SIZE } from "../calls/calls.js";
import type { Db } from "../tables.js";
import { addImport, addToImport } from "./import-history.js";
import type { ParticipantStatus } from "./tables.js";
import { addOverride } from "./visits.js";

export interface ImportedParticipant {
  id: string;
  origin: Origin;
  status: ParticipantStatus;
  condition: string | null;
  stratum: string | null;
  /** Set where the file includes or excludes someone against the study's rules. */
  verdict: "include" | "exclude" | null;
  demographics: Record<string, Value>;
  /** Both follow the order of the study's items, with gaps. A large import holds millions of answers. */
  answers: (string | undefined)[];
  explanations: (string | undefined)[];
}

const demographics = z.record(z.string(), z.union([z.string(), z.number()]));

function* batches<T>(values: T[]): Generator<T[]> {
  for (let start = 0; start < values.length; start += BATCH_SIZE) yield values.slice(start, start + BATCH_SIZE);
}

/** Those of the ids that the study already has, in any version, with their answers to its present items. */
export async function* readKnownParticipants(
  db: Db,
  study: Study,
  ids: string[],
): AsyncGenerator<ImportedParticipant & { version: string }> {
  const places = new Map(study.items.map(({ id }, index) => [id, index]));
  for (const batch of batches(ids)) {
    const rows = await db
      .selectFrom("participants")
      .select(["number", "id", "version", "origin", "status", "condition", "stratum", "demographics"])
      .where("study", "=", study.id)
      .where("id", "in", batch)
      .execute();
    if (rows.length === 0) continue;
    const known = new Map<number, ImportedParticipant & { version: string }>();
    for (const { number, ...row } of rows) {
      const given = demographics.parse(JSON.parse(row.demographics));
      known.set(number, {
        ...row,
        verdict: null,
        demographics: given,
        answers: new Array(places.size),
        explanations: [],
      });
    }
    const answers = await db
      .selectFrom("answers")
      .select(["participant", "item", "value", "explanation"])
      .where("participant", "in", [...known.keys()])
      .execute();
    for (const { participant, item, value, explanation } of answers) {
      const owner = known.get(participant);
      const place = places.get(item);
      if (!owner || place === undefined) continue;
      owner.answers[place] = value;
      if (explanation) owner.explanations[place] = explanation;
    }
    yield* known.values();
  }
}

/** Stores the participants as one import, and gives its number. */
export async function insertImported(
  db: Db,
  study: Study,
  file: string,
  participants: ImportedParticipant[],
): Promise<number> {
  const importNumber = await addImport(db, study.id, file, participants.length);
  const shared = { study: study.id, revision: study.revision, version: study.version, source: "import" as const };
  const decision = { reason: "As in the imported file.", decided_at: new Date().toISOString() };
  // Building a query costs more than running it, so each size of statement is built once and given new parameters.
  const statements = new Map<number, CompiledQuery>();
  let parameters: unknown[] = [];
  const flush = async () => {
    const size = parameters.length / 4;
    const blank = { participant: 0, item: "", value: "", explanation: "" };
    const statement = statements.get(size) ?? db.insertInto("answers").values(new Array(size).fill(blank)).compile();
    statements.set(size, statement);
    await db.executeQuery({ ...statement, parameters });
    parameters = [];
  };
  // In the order of the key, each answer is appended to the index.
  const items = study.items.map(({ id }, place) => ({ id, place })).sort((a, b) => (a.id < b.id ? -1 : 1));

  for (const batch of batches(participants)) {
    const rows = batch.map(({ id, origin, status, condition, stratum, demographics }) => ({
      ...shared,
      ...{ id, origin, status, condition, stratum },
      demographics: JSON.stringify(demographics),
    }));
    const inserted = await db.insertInto("participants").values(rows).returning(["id", "number"]).execute();
    const numbers = new Map(inserted.map(({ id, number }) => [id, number]));
    await addToImport(db, importNumber, [...numbers.values()]);
    for (const { id, answers, explanations, verdict } of batch) {
      const number = numbers.get(id);
      if (number === undefined) throw new Error(`The database gave participant ${id} no number.`);
      if (verdict) await addOverride(db, { participant: number, verdict, ...decision });
      for (const { id: item, place } of items) {
        if (answers[place] === undefined) continue;
        parameters.push(number, item, answers[place], explanations[place] ?? null);
        if (parameters.length === BATCH_SIZE * 4) await flush();
      }
    }
  }
  if (parameters.length > 0) await flush();
  return importNumber;
}
