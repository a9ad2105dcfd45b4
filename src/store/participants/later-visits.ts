import { insertRows } from "../rows.js";
import type { Db } from "../tables.js";
import type { ParticipantRow } from "./visits.js";

/** All survey visits with the same recruitment-site ID as `visit`, itself included, earliest first. */
export async function visitsWithSameId(db: Db, visit: ParticipantRow): Promise<ParticipantRow[]> {
  if (visit.first_visit === null) return [visit];
  const visits = db.selectFrom("participants").where("first_visit", "=", visit.first_visit);
  return visits.selectAll().orderBy("number").execute();
}

/** Copies a visit's pages and answers to another. Each page keeps its `token`, by which erasure finds the copies. */
export async function copyPages(db: Db, from: number, to: number) {
  for (const table of ["saved_pages", "answers"] as const) {
    const rows = await db.selectFrom(table).selectAll().where("participant", "=", from).execute();
    const copies = rows.map((row) => ({ ...row, participant: to }));
    await insertRows(db, table, copies);
  }
}

/** A visit's saved pages, each with the visit in which it was answered. */
function savedWithSource(db: Db, participant: number) {
  return db
    .selectFrom("saved_pages")
    .innerJoin("tokens", "tokens.number", "saved_pages.token")
    .select(["page", "position", "seconds", "focus_losses", "tokens.participant as source"])
    .where("saved_pages.participant", "=", participant);
}

export const pagesWithSource = (db: Db, participant: number) => savedWithSource(db, participant).execute();

/** The last page saved before `position`, or the last of all. */
export function pageSavedBefore(db: Db, participant: number, position?: number) {
  const pages = savedWithSource(db, participant).orderBy("position", "desc").limit(1);
  return (position === undefined ? pages : pages.where("position", "<", position)).executeTakeFirst();
}

/** The counted visits that were active after the same person had finished or been screened out in another visit. */
export async function repeatedVisits(db: Db, study: string): Promise<Set<number>> {
  const rows = await db
    .selectFrom("participants as other")
    .innerJoin("participants as visit", "visit.first_visit", "other.first_visit")
    .select("visit.number")
    .where("other.first_visit", "is not", null)
    .where("other.study", "=", study)
    .where("other.uncounted", "=", "superseded")
    .where(({ eb, fn }) => eb(fn.coalesce("other.ended", "other.status"), "in", ["complete", "screened_out"]))
    // An erased visit has no time, so it is assumed to have come first.
    .where((row) =>
      row.or([row("other.active_at", "is", null), row("other.active_at", "<=", row.ref("visit.active_at"))]),
    )
    .where("visit.uncounted", "is", null)
    .execute();
  return new Set(rows.map(({ number }) => number));
}
