// Decides what may be read about people who withdrew. Some of their data can still be stored, since a link obtained
// with a panel ID cannot erase an earlier visit. So whatever feeds an analysis, an export, a page or a prompt reads
// answers and other records through `contributors`, and participants' own rows through `withheld`.

import { sql } from "kysely";
import type { Db } from "../tables.js";
import type { ParticipantRow } from "./visits.js";

/** The participants whose answers, page times, assignments and overrides may be read. */
export function contributors(db: Db) {
  return db.selectFrom("participants").where("participants.status", "!=", "withdrawn");
}

/** What erasure leaves in a participant's row, beside their id, condition and record of consent. */
export const ERASED = {
  demographics: "{}",
  stratum: null,
  page_order: null,
  presentation: null,
  active_at: null,
  resumed_at: null,
};

/** The row as readers may see it. Whether someone who withdrew had finished is for the payment list alone. */
export function withheld(row: ParticipantRow): ParticipantRow {
  return row.status === "withdrawn" ? { ...row, ...ERASED, finished_at: null } : row;
}

/** A line of the payment list as readers may see it. Someone who finished and then withdrew is still owed their pay. */
export function withheldPayment<Line extends Pick<ParticipantRow, "status" | "finished_at">>(line: Line) {
  const finished = line.finished_at !== null;
  if (line.status !== "withdrawn") return { ...line, finished, withdrew: false };
  const status = finished ? "complete" : "withdrawn";
  return { ...line, panel_id: null, parameters: "{}", status, finished, withdrew: true };
}

/** Those who withdrew and of whom something is still stored, with how many answers that includes. */
export async function listUnerased(db: Db, study: string, id?: string): Promise<{ id: string; answers: number }[]> {
  let query = db
    .selectFrom("participants")
    .select((row) => [
      "id",
      "active_at",
      "demographics",
      row
        .selectFrom("answers")
        .select(({ fn }) => fn.countAll().as("total"))
        .whereRef("answers.participant", "=", "participants.number")
        .as("answers"),
    ])
    .where("study", "=", study)
    // A literal, so that the planner can tell that the partial index serves.
    .where("status", "=", sql.lit("withdrawn"));
  if (id !== undefined) query = query.where("id", "=", id);
  return (await query.orderBy("number").execute())
    .filter((row) => Number(row.answers) > 0 || row.active_at !== null || row.demographics !== ERASED.demographics)
    .map((row) => ({ id: row.id, answers: Number(row.answers) }));
}
