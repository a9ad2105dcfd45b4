import type { Origin } from "../../base/origin.js";
import type { Db } from "../tables.js";
import { contributors, withheld } from "./withdrawals.js";

/** Participants who may be analysed together. */
export interface Cohort {
  study: string;
  version: string;
  origin: Origin;
}

/** The sample without those who withdrew. */
export function inSample(db: Db, { study, version, origin }: Cohort) {
  return contributors(db).where((row) => row.and({ study, version, origin }));
}

/** Everyone, so that attrition can be counted. */
export async function listParticipants(db: Db, { study, version, origin }: Cohort) {
  const everyone = db.selectFrom("participants").where((row) => row.and({ study, version, origin }));
  return (await everyone.selectAll().orderBy("number").execute()).map(withheld);
}

/** The versions and origins for which the study has participants. */
export function listSamples(db: Db, study: string): Promise<Cohort[]> {
  return db
    .selectFrom("participants")
    .select(["study", "version", "origin"])
    .distinct()
    .where("study", "=", study)
    .execute();
}

export function findParticipant(db: Db, study: string, id: string) {
  return db.selectFrom("participants").selectAll().where("study", "=", study).where("id", "=", id).executeTakeFirst();
}

export async function countParticipants(db: Db, study: string, origin: Origin): Promise<number> {
  const { total } = await db
    .selectFrom("participants")
    .select(({ fn }) => fn.countAll().as("total"))
    .where("study", "=", study)
    .where("origin", "=", origin)
    .executeTakeFirstOrThrow();
  return Number(total);
}
