// A twin is a setup that names its person. Every prompt that may hold something of that person names the setup as its
// owner, and is stored only while the setup is. So deleting the setup ends the twin, also for a run that is under way.

import { BATCH_SIZE } from "../calls/calls.js";
import { respondentId } from "../calls/respondents.js";
import { blankCall, blankPrompt, eraseCodedTexts } from "../coding/erasure.js";
import type { Db } from "../tables.js";
import type { ParticipantTables } from "./tables.js";
import { contributors } from "./withdrawals.js";

export type TwinConsent = ParticipantTables["twin_consents"];

export function listTwinConsents(db: Db, study: string): Promise<TwinConsent[]> {
  const people = contributors(db).select("number").where("study", "=", study);
  return db.selectFrom("twin_consents").selectAll().where("participant", "in", people).execute();
}

export async function addTwinConsents(db: Db, consents: TwinConsent[]): Promise<void> {
  for (let start = 0; start < consents.length; start += BATCH_SIZE)
    await db
      .insertInto("twin_consents")
      .values(consents.slice(start, start + BATCH_SIZE))
      .execute();
}

export async function contributorIds(db: Db, study: string): Promise<Set<string>> {
  return new Set((await contributors(db).select("id").where("study", "=", study).execute()).map(({ id }) => id));
}

/** Leaves out what belongs to a twin that has been erased. */
export async function withoutErasedTwins<T>(db: Db, all: T[], ownerOf: (one: T) => string | undefined): Promise<T[]> {
  const erased = new Set(all.flatMap((one) => ownerOf(one) ?? []));
  if (erased.size === 0) return all;
  const owners = [...erased];
  for (let start = 0; start < owners.length; start += BATCH_SIZE) {
    const some = owners.slice(start, start + BATCH_SIZE);
    for (const { id } of await db.selectFrom("setups").select("id").where("id", "in", some).execute())
      erased.delete(id);
  }
  return all.filter((one) => !erased.has(ownerOf(one) ?? ""));
}

export async function peopleWithTwins(db: Db, study: string): Promise<Set<string>> {
  const rows = await db.selectFrom("setups").select("twin_of").distinct().where("study", "=", study).execute();
  return new Set(rows.flatMap(({ twin_of }) => twin_of ?? []));
}

/** Erases a participant's twins with their prompts and replies, and all that coding made of their explanations. */
export async function eraseTwins(db: Db, study: string, participant: string): Promise<void> {
  const twins = await db
    .selectFrom("setups")
    .select(["number", "id", "assigned"])
    .where((row) => row.and({ study, twin_of: participant }))
    .execute();
  for (const { number, id, assigned } of twins) {
    await eraseCodedTexts(db, study, respondentId(id, assigned ?? "", 1));
    const owned = db.selectFrom("prompts").where("owner", "=", id);
    const prompts = await owned.select(["number", "system_message"]).execute();
    const calls = db
      .selectFrom("calls")
      .select(["number", "max_attempts"])
      .where("prompt", "in", owned.select("number"));
    for (const call of await calls.execute()) await blankCall(db, call);
    for (const prompt of prompts) await blankPrompt(db, prompt.number);
    await db.updateTable("prompts").set({ system_message: null, owner: null }).where("owner", "=", id).execute();
    for (const digest of new Set(prompts.flatMap(({ system_message }) => system_message ?? [])))
      await db.deleteFrom("system_messages").where("digest", "=", digest).execute();
    await db.deleteFrom("cells").where("setup", "=", number).execute();
    await db.deleteFrom("respondents").where("setup", "=", number).execute();
    await db.deleteFrom("setups").where("number", "=", number).execute();
  }
}
