// Reads participants a part at a time, to bound memory.

import { sql } from "kysely";
import { sharing } from "../../base/sharing.js";
import { withImports } from "../participants/import-tables.js";
import { type Cohort, cohortOf, inSample } from "../participants/reads.js";
import { withheld } from "../participants/withdrawals.js";
import { countRows, jsonList } from "../rows.js";
import type { Db } from "../tables.js";

export interface Span {
  first: number;
  last: number;
}

/** Spans every participant number: `last` is PostgreSQL's largest integer. */
export const EVERYONE: Span = { first: 0, last: 2 ** 31 - 1 };

export function inSpan(db: Db, cohort: Cohort, { first, last }: Span) {
  return inSample(db, cohort).where((row) => row.between("participants.number", first, last));
}

export const countCohort = (db: Db, cohort: Cohort) => countRows(db, cohortOf(db, cohort).select("number"));

/** The range of row numbers of the latest `size` participants, after skipping the latest `skipped`. */
export async function spanBefore(db: Db, cohort: Cohort, skipped: number, size: number): Promise<Span> {
  const rows = await cohortOf(db, cohort)
    .select("number")
    .orderBy("number", "desc")
    .limit(size)
    .offset(skipped)
    .execute();
  return { first: rows.at(-1)?.number ?? 1, last: rows[0]?.number ?? 0 };
}

/** The participants in a range, including those who withdrew (blanked), so that attrition can be counted. */
export async function participantsIn(db: Db, cohort: Cohort, { first, last } = EVERYONE) {
  const rows = cohortOf(db, cohort).where((row) => row.between("number", first, last));
  return (await rows.selectAll().orderBy("number").execute()).map(withheld);
}

/** The items that someone answered, and the stored text of each answer. */
export type StoredValues = Record<"items" | "values", string[]>;

/** By participant's number. `explained` has the items whose answers came with an explanation. */
export async function valuesIn(db: Db, cohort: Cohort, span: Span) {
  const rows = await db
    .selectFrom("answers")
    .select(["participant", jsonList("item").as("items"), jsonList("value").as("values")])
    .select(jsonList("item", sql`explanation is not null`).as("explained"))
    .where("participant", "in", inSpan(db, cohort, span).select("number"))
    .groupBy("participant")
    .execute();
  // Most people answered the same items, so each list of them is parsed once.
  const itemsIn = sharing<string, string[]>(JSON.parse);
  return new Map<number, StoredValues & { explained: string[] }>(
    rows.map(({ participant, items, values, explained }) => [
      participant,
      { items: itemsIn(items), values: JSON.parse(values), explained: itemsIn(explained ?? "[]") },
    ]),
  );
}

export function explanationsIn(db: Db, cohort: Cohort, span: Span) {
  return inSpan(db, cohort, span)
    .innerJoin("answers", "answers.participant", "participants.number")
    .select(["id", "item", "explanation as text"])
    .where("explanation", "is not", null)
    .execute();
}

export function explanationsOf(db: Db, cohort: Cohort, ids: string[]) {
  const numbers = db
    .selectFrom("participants")
    .select("number")
    .where("study", "=", cohort.study)
    .where("id", "in", ids);
  return inSample(db, cohort)
    .innerJoin("answers", "answers.participant", "participants.number")
    .select(["id", "item", "explanation"])
    .where("participants.number", "in", numbers)
    .where("explanation", "is not", null)
    .execute();
}

export async function weightsIn(db: Db, cohort: Cohort, span: Span): Promise<Map<number, number>> {
  const rows = await withImports(db)
    .selectFrom("imported")
    .select(["participant", "weight"])
    .where("participant", "in", inSpan(db, cohort, span).select("number"))
    .where("weight", "is not", null)
    .execute();
  return new Map(rows.map(({ participant, weight }) => [participant, Number(weight)]));
}

/** The researcher's decisions to include or exclude people, oldest first. A person's last one applies. */
export function overridesIn(db: Db, cohort: Cohort, span: Span) {
  return inSpan(db, cohort, span)
    .innerJoin("overrides", "overrides.participant", "participants.number")
    .select(["id", "verdict", "reason", "decided_at"])
    .orderBy("overrides.number")
    .execute();
}

export function pageTimesIn(db: Db, cohort: Cohort, span: Span) {
  return inSpan(db, cohort, span)
    .innerJoin("saved_pages", "saved_pages.participant", "participants.number")
    .select(["id", "position", "page", "saved_at", "seconds", "focus_losses"])
    .orderBy("participants.number")
    .orderBy("position")
    .execute();
}

/** For each participant: the questionnaire pages saved in under `fastSeconds`, and the focus losses in all. */
export async function pageConductIn(db: Db, cohort: Cohort, span: Span, fastSeconds: number) {
  const rows = await inSpan(db, cohort, span)
    .innerJoin("saved_pages", "saved_pages.participant", "participants.number")
    .select(({ fn, and, eb }) => [
      "participant",
      fn
        .countAll()
        .filterWhere(and([eb("seconds", "<", fastSeconds), eb("position", ">", 0)]))
        .as("fast"),
      fn.sum("focus_losses").as("losses"),
    ])
    .groupBy("participant")
    .execute();
  return new Map(
    rows.map(({ participant, fast, losses }) => [
      participant,
      { fastPages: Number(fast), focusLosses: Number(losses) },
    ]),
  );
}

/** The log of assignments to conditions. `counts` is JSON: each condition's size, in the stratum and overall. */
export function assignmentsIn(db: Db, cohort: Cohort, span: Span) {
  return inSpan(db, cohort, span)
    .innerJoin("assignments", "assignments.participant", "participants.number")
    .select(["id", "version", "condition", "stratum", "assigned_at", "counts"])
    .orderBy("participants.number")
    .execute();
}

/** Participants read at once: few, so that their rows are garbage-collected while still in V8's young generation. */
const SPAN_SIZE = 100;

export async function* partsOf(db: Db, cohort: Cohort, { first, last }: Span = EVERYONE): AsyncGenerator<Span> {
  for (let from = first; from <= last; ) {
    const rest = cohortOf(db, cohort).where((row) => row.between("number", from, last));
    const end = (await rest.select("number").orderBy("number").limit(SPAN_SIZE).execute()).at(-1)?.number;
    if (end === undefined) return;
    yield { first: from, last: end };
    from = end + 1;
  }
}
