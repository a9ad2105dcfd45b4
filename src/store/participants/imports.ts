import { type CompiledQuery, sql } from "kysely";
import type { Origin } from "../../base/origin.js";
import type { Value } from "../../instrument/variable.js";
import { allVersions } from "../../study/languages/editions.js";
import type { Study } from "../../study/study.js";
import { BATCH_SIZE, chunks } from "../rows.js";
import type { Db } from "../tables.js";
import { withImports } from "./import-tables.js";
import { modelRowsOf, storedModelAnswers } from "./imported-samples.js";
import type { ParticipantStatus } from "./tables.js";
import { addOverride, demographicsOf } from "./visits.js";

/** One row of an imported file: the answers of a person or a model. */
export interface ImportedParticipant {
  id: string;
  /** The study in the row's language. Absent for the study file's own. */
  edition?: Study;
  origin: Origin;
  status: ParticipantStatus;
  condition: string | null;
  stratum: string | null;
  weight: number | null;
  pageOrder: string[] | null;
  details: string | null;
  /** Set where the file includes or excludes someone against the study's rules. */
  verdict: "include" | "exclude" | null;
  demographics: Record<string, Value>;
  /** `answers` and `explanations` are sparse arrays in the order of the study's items, to save memory. */
  answers: (string | undefined)[];
  explanations: (string | undefined)[];
}

type KnownParticipant = ImportedParticipant & { version: string };

/** Turns a stored row into a record to compare with an imported one. The caller fills in the answers. */
function answerless<Row extends { demographics: string }>(row: Row) {
  return { ...row, demographics: demographicsOf(row), pageOrder: null, verdict: null, answers: [], explanations: [] };
}

function answerSetter({ items }: Study) {
  const places = new Map(items.map(({ id }, index) => [id, index]));
  return (owner: ImportedParticipant | undefined, item: string, value: string, explanation?: string | null) => {
    const place = places.get(item);
    if (!owner || place === undefined) return;
    owner.answers[place] = value;
    if (explanation) owner.explanations[place] = explanation;
  };
}

/** The stored participants with these ids, in any version, with their answers to the study's current items. */
export async function* readKnownParticipants(db: Db, study: Study, ids: string[]): AsyncGenerator<KnownParticipant> {
  const setAnswer = answerSetter(study);
  for (const batch of chunks(ids)) {
    const rows = await withImports(db)
      .selectFrom("participants")
      .leftJoin("imported", "imported.participant", "participants.number")
      .select(["number", "id", "version", "origin", "status", "condition", "stratum", "demographics"])
      .select(["weight", "presentation as details"])
      .where("study", "=", study.id)
      .where("id", "in", batch)
      .execute();
    if (rows.length === 0) continue;
    const known = new Map<number, KnownParticipant>(rows.map((row) => [row.number, answerless(row)]));
    const answers = await db
      .selectFrom("answers")
      .select(["participant", "item", "value", "explanation"])
      .where("participant", "in", [...known.keys()])
      .execute();
    for (const { participant, item, value, explanation } of answers)
      setAnswer(known.get(participant), item, value, explanation);
    yield* known.values();
  }
}

/** The stored rows of an imported model with these ids, in the versions analysed with the current one. */
export async function* readKnownModelRows(db: Db, study: Study, model: string, ids: string[]) {
  const setAnswer = answerSetter(study);
  for (const batch of chunks(ids)) {
    const rows = await modelRowsOf(db, study.id)
      .select(["id", "version", "origin", "condition", "weight", "details", "demographics", "answers"])
      .where("model", "=", model)
      .where("version", "in", allVersions(study))
      .where("id", "in", batch)
      .execute();
    for (const row of rows) {
      const known: KnownParticipant = { ...answerless(row), status: "complete", stratum: null };
      for (const answer of storedModelAnswers.parse(JSON.parse(row.answers))) setAnswer(known, ...answer);
      yield known;
    }
  }
}

export async function findParticipants(db: Db, study: string, ids: string[]) {
  const everyone = db.selectFrom("participants").select(["number", "id", "condition", "status"]);
  const found = [];
  for (const batch of chunks(ids))
    found.push(...(await everyone.where("study", "=", study).where("id", "in", batch).execute()));
  return found;
}

/** An import that is being written. `study` is the staging name that hides it until it is complete. */
export interface HiddenImport {
  number: number;
  study: string;
}

function sharedColumns(study: Study, { edition = study, id, origin, pageOrder, demographics }: ImportedParticipant) {
  const { revision, version } = edition;
  const page_order = pageOrder && JSON.stringify(pageOrder);
  return { revision, version, id, origin, page_order, demographics: JSON.stringify(demographics) };
}

export function participantWriter(study: Study) {
  const decision = { reason: "As in the imported file.", decided_at: new Date().toISOString() };
  // Building a query costs more than running it, so one INSERT is compiled for each number of rows.
  const statements = new Map<number, CompiledQuery>();
  // Inserting answers in primary-key order appends to the index, which is faster.
  const items = study.items.map(({ id }, place) => ({ id, place })).sort((a, b) => (a.id < b.id ? -1 : 1));

  return async (db: Db, hidden: HiddenImport, batch: ImportedParticipant[]): Promise<void> => {
    const rows = batch.map((participant) => {
      const { status, condition, stratum, details: presentation } = participant;
      const columns = { study: hidden.study, source: "import" as const, status, condition, stratum, presentation };
      return { ...sharedColumns(study, participant), ...columns };
    });
    const inserted = await db.insertInto("participants").values(rows).returning(["id", "number"]).execute();
    const numbers = new Map(inserted.map(({ id, number }) => [id, number]));
    const members = [];
    const parameters: unknown[] = [];
    for (const { id, answers, explanations, verdict, weight } of batch) {
      const number = numbers.get(id);
      if (number === undefined) throw new Error(`The database gave participant ${id} no number.`);
      members.push({ participant: number, import: hidden.number, weight });
      if (verdict) await addOverride(db, { participant: number, verdict, ...decision });
      for (const { id: item, place } of items)
        if (answers[place] !== undefined) parameters.push(number, item, answers[place], explanations[place] ?? null);
    }
    await withImports(db).insertInto("imported").values(members).execute();
    for (const part of chunks(parameters, BATCH_SIZE * 4)) {
      const size = part.length / 4;
      const blank = { participant: 0, item: "", value: "", explanation: "" };
      const statement = statements.get(size) ?? db.insertInto("answers").values(new Array(size).fill(blank)).compile();
      statements.set(size, statement);
      await db.executeQuery({ ...statement, parameters: part });
    }
  };
}

/** Returns a function that stores imported model rows. `twins` maps a row's id to the participant it imitates. */
export function modelRowWriter(study: Study, twins: ReadonlyMap<string, number>) {
  return async (db: Db, hidden: HiddenImport, batch: ImportedParticipant[]): Promise<void> => {
    const rows = batch.map((row) => {
      const answers = study.items.flatMap(({ id }, place) =>
        row.answers[place] === undefined ? [] : [[id, row.answers[place], row.explanations[place] ?? []].flat()],
      );
      return {
        ...sharedColumns(study, row),
        ...{ import: hidden.number, condition: row.condition ?? "", weight: row.weight, details: row.details },
        ...{ twin_of: twins.get(row.id) ?? null, answers: JSON.stringify(answers) },
      };
    });
    await withImports(db).insertInto("model_rows").values(rows).execute();
    // Delete the rows that imitate anyone who withdrew since the file was checked.
    const people = rows.flatMap(({ twin_of }) => twin_of ?? []);
    if (people.length === 0) return;
    const gone = db.selectFrom("participants").select("number").where("number", "in", people);
    await withImports(db)
      .deleteFrom("model_rows")
      .where("twin_of", "in", gone.where("status", "=", "withdrawn"))
      .execute();
  };
}

/** The `set_aside` of each import that brought someone into this sample, oldest first. */
export async function setAsideIn(db: Db, sample: { study: string; version: readonly string[]; origin: Origin }) {
  const members = withImports(db)
    .selectFrom("imported")
    .innerJoin("participants", "participants.number", "imported.participant")
    .select("imported.import")
    .where("participants.version", "in", sample.version)
    .where("participants.origin", "=", sample.origin)
    .whereRef("imported.import", "=", sql.ref<number>("imports.number"));
  const rows = await withImports(db)
    .selectFrom("imports")
    .select("set_aside")
    .where("study", "=", sample.study)
    .where("undone_at", "is", null)
    .where(({ exists }) => exists(members))
    .orderBy("number")
    .execute();
  return rows.map(({ set_aside }) => set_aside ?? "{}");
}
