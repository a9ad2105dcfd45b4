import type { ExpressionBuilder } from "kysely";
import type { Origin } from "../../base/origin.js";
import { countRows } from "../rows.js";
import type { Db, Tables } from "../tables.js";
import { contributors } from "./withdrawals.js";

/** Participants who may be analysed together. */
export interface Cohort {
  study: string;
  /** The questionnaire version, or several that the researcher declared to differ only in wording. */
  version: string | readonly string[];
  origin: Origin;
}

function inCohort({ study, version, origin }: Cohort) {
  return (row: ExpressionBuilder<Tables, "participants">) =>
    row.and({ study, origin }).and("version", "in", [version].flat());
}

export const cohortOf = (db: Db, cohort: Cohort) => db.selectFrom("participants").where(inCohort(cohort));

/** The participants, without those who withdrew. */
export function inSample(db: Db, cohort: Cohort) {
  return contributors(db).where(inCohort(cohort));
}

export function listSamples(db: Db, study: string): Promise<(Cohort & { version: string })[]> {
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

export function countPeople(db: Db, study: string, origin: Origin, source?: Tables["participants"]["source"]) {
  const visits = db.selectFrom("participants").where((row) => row.and({ study, origin, ...(source && { source }) }));
  return countRows(db, visits.select("number").where("uncounted", "is", null));
}
