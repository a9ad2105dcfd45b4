import type { Db } from "../tables.js";
import type { ParticipantTables } from "./tables.js";
import { withheldPayment } from "./withdrawals.js";

export type PanelLink = ParticipantTables["panel_links"];

export async function addPanelLink(db: Db, link: PanelLink): Promise<void> {
  await db.insertInto("panel_links").values(link).execute();
}

export function findPanelLink(db: Db, participant: number): Promise<PanelLink | undefined> {
  return db.selectFrom("panel_links").selectAll().where("participant", "=", participant).executeTakeFirst();
}

export type WithdrawnLookup = ParticipantTables["withdrawn_lookups"];

/** The number of the participant who came with this panel ID before, or what is known of them after erasure. */
export async function findByLookup(db: Db, lookup: string): Promise<number | WithdrawnLookup | undefined> {
  const link = await db.selectFrom("panel_links").select("participant").where("lookup", "=", lookup).executeTakeFirst();
  if (link) return link.participant;
  return db.selectFrom("withdrawn_lookups").selectAll().where("lookup", "=", lookup).executeTakeFirst();
}

export async function addWithdrawnLookup(db: Db, withdrawn: WithdrawnLookup): Promise<void> {
  await db.insertInto("withdrawn_lookups").values(withdrawn).execute();
}

/** Whom to pay. It links panel IDs to participants, so it belongs in no default export. */
export async function listPayments(db: Db, study: string) {
  const lines = await db
    .selectFrom("panel_links")
    .innerJoin("participants", "participants.number", "panel_links.participant")
    .select(["id", "panel", "panel_id", "parameters", "code", "status", "started_at", "finished_at"])
    .where("study", "=", study)
    .orderBy("participants.number")
    .execute();
  return lines.map(withheldPayment);
}
