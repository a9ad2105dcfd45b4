import { sql } from "kysely";
import type { Cohort } from "../participants/reads.js";
import { inSample } from "../participants/reads.js";
import type { Db } from "../tables.js";

/** When the first and the last of these participants finished the survey. Null if all were imported. */
export async function surveyDates(db: Db, cohort: Cohort): Promise<[string, string] | null> {
  const { first, last } = await inSample(db, cohort)
    .select(({ fn }) => [fn.min("finished_at").as("first"), fn.max("finished_at").as("last")])
    .where("source", "=", "survey")
    .where("status", "=", "complete")
    .executeTakeFirstOrThrow();
  return first && last ? [first, last] : null;
}

/** Each day on which a judge's replies came, with the name that its server gave the model. */
export function judgeDays(db: Db, coder: number) {
  return db
    .selectFrom("judged_texts")
    .innerJoin("attempts", "attempts.call", "judged_texts.call")
    .select([sql<string>`substr(received_at, 1, 10)`.as("day"), "reported_model"])
    .distinct()
    .where("coder", "=", coder)
    .execute();
}
