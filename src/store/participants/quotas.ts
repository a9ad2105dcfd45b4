import { sql } from "kysely";
import type { Db } from "../tables.js";
import { contributors } from "./withdrawals.js";

/** How many real people gave the same demographic answers in one language, which is null for the study file's own. */
export interface Answered {
  language: string | null;
  demographics: string;
  total: number;
}

/** Counts those of `people` who are real, took the survey here and were assigned a condition. */
function byAnswers(people: ReturnType<typeof contributors>): Promise<Answered[]> {
  return people
    .where("origin", "=", "real")
    .where("source", "=", "survey")
    .where("uncounted", "is", null)
    .where("condition", "is not", null)
    .innerJoin("revisions", "revisions.revision", "participants.revision")
    .select(({ fn }) => ["revisions.language", "demographics", fn.countAll<number>().as("total")])
    .groupBy(["revisions.language", "demographics"])
    .execute();
}

// The partial indexes are used only if the status is a literal, not a parameter.
const STARTED = sql.lit("started" as const);
const WITHDRAWN = sql.lit("withdrawn" as const);

/** The index on the study would lead through all its visits. An expression cannot use it, so a narrower one is taken. */
const UNINDEXED_STUDY = sql<string>`participants.study || ''`;

export function answersOfActive(db: Db, study: string, since: Date): Promise<Answered[]> {
  return byAnswers(
    contributors(db)
      .where("participants.study", "=", study)
      .where("status", "=", STARTED)
      .where("active_at", ">", since.toISOString()),
  );
}

/** Of the finishers whose visits have numbers from `from` to under `below`. */
export function answersOfFinishers(db: Db, study: string, from: number, below: number): Promise<Answered[]> {
  const finishers = contributors(db)
    .where(UNINDEXED_STUDY, "=", study)
    .where("number", ">=", from)
    .where("number", "<", below);
  return byAnswers(finishers.where("status", "=", "complete"));
}

/** The number of the next visit, and that of the earliest one still active, which is the same if there is none. */
export async function visitNumbers(db: Db, study: string, since: Date) {
  const visits = db.selectFrom("participants");
  const last = await visits.select(({ fn }) => fn.max("number").as("number")).executeTakeFirst();
  const active = await visits
    .select("number")
    .where("status", "=", STARTED)
    .where("study", "=", study)
    .where("origin", "=", "real")
    .where("active_at", ">", since.toISOString())
    .execute();
  const next = (last?.number ?? 0) + 1;
  return { next, firstActive: active.reduce((first, { number }) => Math.min(first, number), next) };
}

/** How many visits were withdrawn, or asked to be. */
export async function countWithdrawals(db: Db, study: string): Promise<number> {
  const withdrawn = db.selectFrom("participants").where("study", "=", study).where("status", "=", WITHDRAWN);
  const asked = db
    .selectFrom("participants")
    .where(UNINDEXED_STUDY, "=", study)
    .where("withdrawal_asked_at", "is not", null);
  let total = 0;
  for (const visits of [withdrawn, asked])
    total += (await visits.select(({ fn }) => fn.countAll<number>().as("total")).executeTakeFirstOrThrow()).total;
  return total;
}
