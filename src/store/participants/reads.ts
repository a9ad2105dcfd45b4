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

function answersIn(db: Db, sample: Cohort) {
  return inSample(db, sample)
    .innerJoin("answers", "answers.participant", "participants.number")
    .select(["participant", "item", "value"])
    .orderBy("participants.number");
}

/** Needs a snapshot's connection, which it holds until the last row is read. */
export function streamValues(db: Db, sample: Cohort) {
  return answersIn(db, sample).stream(5000);
}

/** As `streamValues`, with each answer's explanation. */
export function streamAnswers(db: Db, sample: Cohort) {
  return answersIn(db, sample).select("explanation").stream(5000);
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

/** The time that each participant spent on each page. */
export function listPageTimes(db: Db, sample: Cohort) {
  return inSample(db, sample)
    .innerJoin("saved_pages", "saved_pages.participant", "participants.number")
    .select(["id", "position", "page", "saved_at", "seconds", "focus_losses"])
    .orderBy("participants.number")
    .orderBy("position")
    .execute();
}

/** For each participant: the questionnaire pages saved in under `fastSeconds`, and the focus losses in all. */
export async function countPageConduct(db: Db, sample: Cohort, fastSeconds: number) {
  const rows = await inSample(db, sample)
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

/** The log of assignments. `counts` is JSON: each condition's places taken in the stratum and overall. */
export function listAssignments(db: Db, sample: Cohort) {
  return inSample(db, sample)
    .innerJoin("assignments", "assignments.participant", "participants.number")
    .select(["id", "condition", "stratum", "assigned_at", "counts"])
    .orderBy("participants.number")
    .execute();
}

/** Every override in the order made, so a participant's last one applies. */
export function listOverrides(db: Db, sample: Cohort) {
  return inSample(db, sample)
    .innerJoin("overrides", "overrides.participant", "participants.number")
    .select(["id", "verdict", "reason", "decided_at"])
    .orderBy("overrides.number")
    .execute();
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
