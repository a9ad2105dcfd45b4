// The data of people who asked to withdraw stay stored until the researcher decides. So every analysis, export, page
// and prompt must read answers through `contributors`, and pass rows of `participants` through `withheld`.

import { sql } from "kysely";
import { groupBy } from "../../base/group-by.js";
import { type Standing, standingOf } from "../../study/standing.js";
import type { Db } from "../tables.js";
import type { ParticipantRow } from "./visits.js";

/** The participants whose data may be read: those who neither withdrew nor asked to. */
export function contributors(db: Db) {
  return db
    .selectFrom("participants")
    .where("participants.status", "!=", "withdrawn")
    .where("participants.withdrawal_asked_at", "is", null);
}

export async function contributorsAmong(db: Db, study: string, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await contributors(db).select("id").where("study", "=", study).where("id", "in", ids).execute();
  return new Set(rows.map(({ id }) => id));
}

export function askedToWithdraw(db: Db, study: string) {
  return db.selectFrom("participants").where("study", "=", study).where("withdrawal_asked_at", "is not", null);
}

export async function idsAskedToWithdraw(db: Db, study: string): Promise<Set<string>> {
  return new Set((await askedToWithdraw(db, study).select("id").execute()).map(({ id }) => id));
}

/** The values to which erasure resets a participant's row. The id, condition and record of consent stay. */
export const ERASED = {
  demographics: "{}",
  stratum: null,
  page_order: null,
  presentation: null,
  revisits: null,
  active_at: null,
  resumed_at: null,
  restarted: 0 as const,
};

export function withdrawnState({ status, ended }: Pick<ParticipantRow, "status" | "ended">) {
  return { status: "withdrawn" as const, ended: status === "started" || status === "withdrawn" ? ended : status };
}

/** How a participant's visit counts (finished, screened out, …), treating a request to withdraw as a withdrawal. */
export function standingOfRow(
  row: Pick<ParticipantRow, "status" | "ended" | "uncounted" | "withdrawal_asked_at">,
): Standing {
  return standingOf(row.withdrawal_asked_at === null ? row : { ...row, ...withdrawnState(row) });
}

/** Blanks the row of someone who withdrew or asked to. Only the payment list may see their `finished_at`. */
export function withheld(row: ParticipantRow): ParticipantRow {
  if (row.status !== "withdrawn" && row.withdrawal_asked_at === null) return row;
  return { ...row, ...ERASED, ...withdrawnState(row), finished_at: null };
}

/** Participants who withdrew or asked to, and whose data is not fully erased. */
export async function listUnerased(db: Db, study: string, id?: string) {
  // The partial index is used only if the status is a literal, not a parameter.
  const withdrawn = db.selectFrom("participants").where("study", "=", study).where("status", "=", sql.lit("withdrawn"));
  const rows = [];
  for (const people of [askedToWithdraw(db, study), withdrawn]) {
    const query = (id === undefined ? people : people.where("id", "=", id)).select((row) => [
      "id",
      "number",
      "first_visit",
      "status",
      "active_at",
      "demographics",
      row
        .selectFrom("answers")
        .select(({ fn }) => fn.countAll().as("total"))
        .whereRef("answers.participant", "=", "participants.number")
        .as("answers"),
    ]);
    rows.push(...(await query.orderBy("number").execute()));
  }
  const stored = rows.filter(
    (row) => Number(row.answers) > 0 || row.active_at !== null || row.demographics !== ERASED.demographics,
  );
  // List each person once, since the researcher's decision covers all their visits.
  return [...groupBy(stored, ({ number, first_visit }) => first_visit ?? number).values()].map(([row]) => ({
    id: row.id,
    answers: Number(row.answers),
    /** False if an earlier release (database format 018 or before) has already erased part of the data. */
    restorable: row.status !== "withdrawn",
  }));
}
