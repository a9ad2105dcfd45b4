import { type Insertable, type Selectable, sql, type Updateable } from "kysely";
import { z } from "zod";
import type { Db } from "../tables.js";
import { compiledOnce } from "./statements.js";
import type { ParticipantTables } from "./tables.js";

export type ParticipantRow = Selectable<ParticipantTables["participants"]>;
export type ParticipantChanges = Updateable<ParticipantTables["participants"]>;

export type Visit = ParticipantRow & { token: number; resumed: 0 | 1 };

const selectVisit = compiledOnce((db, { digest }: { digest: string }) =>
  db
    .selectFrom("tokens")
    .innerJoin("participants", "participants.number", "tokens.participant")
    .selectAll("participants")
    .select(["tokens.number as token", "resumed"])
    .where("digest", "=", digest),
);

export async function findVisit(db: Db, tokenDigest: string): Promise<Visit | undefined> {
  return (await selectVisit(db, { digest: tokenDigest })).rows[0];
}

export function addParticipant(db: Db, row: Insertable<ParticipantTables["participants"]>): Promise<ParticipantRow> {
  return db.insertInto("participants").values(row).returningAll().executeTakeFirstOrThrow();
}

export function readParticipant(db: Db, number: number): Promise<ParticipantRow> {
  return db.selectFrom("participants").selectAll().where("number", "=", number).executeTakeFirstOrThrow();
}

export async function changeParticipant(db: Db, number: number, changes: ParticipantChanges) {
  await db.updateTable("participants").set(changes).where("number", "=", number).execute();
}

type Place = Pick<ParticipantRow, "number" | "revisits"> & { page: string };

const updateOnPage = compiledOnce(
  (db, { number, page, was, ...changes }: ParticipantChanges & { number: number; page: string; was: string }) =>
    db
      .updateTable("participants")
      .set(changes)
      .where("number", "=", number)
      .where("next_page", "=", page)
      .where(({ fn }) => fn.coalesce("revisits", sql.lit("")), "=", was),
);

/** Applies `changes` only if the participant is still at `place`. False if a concurrent request moved them on or back. */
export async function leavePage(db: Db, { number, page, revisits }: Place, changes: ParticipantChanges) {
  const { numAffectedRows } = await updateOnPage(db, { ...changes, number, page, was: revisits ?? "" });
  return Boolean(numAffectedRows);
}

export async function addToken(db: Db, token: Insertable<ParticipantTables["tokens"]>) {
  await db.insertInto("tokens").values(token).execute();
}

const insertPage = compiledOnce((db, page: ParticipantTables["saved_pages"]) =>
  db.insertInto("saved_pages").values(page),
);
const insertAnswers = compiledOnce((db, ...rows: ParticipantTables["answers"][]) =>
  db.insertInto("answers").values(rows),
);

export async function addSavedPage(
  db: Db,
  page: ParticipantTables["saved_pages"],
  answers: ParticipantTables["answers"][],
) {
  await insertPage(db, page);
  if (answers.length > 0) await insertAnswers(db, ...answers);
}

export function listSavedPages(db: Db, participant: number) {
  return db.selectFrom("saved_pages").selectAll().where("participant", "=", participant).orderBy("position").execute();
}

const selectAnswers = compiledOnce((db, { participant }: { participant: number }) =>
  db.selectFrom("answers").select(["item", "value", "explanation"]).where("participant", "=", participant),
);

/** One participant's answers, for showing their pages. Analyses must read answers through `contributors`. */
export async function listAnswers(db: Db, participant: number) {
  return (await selectAnswers(db, { participant })).rows;
}

export async function addOverride(db: Db, override: Insertable<ParticipantTables["overrides"]>) {
  await db.insertInto("overrides").values(override).execute();
}

export async function deleteSavedPage(db: Db, participant: number, page: string, items: string[]) {
  await db.deleteFrom("saved_pages").where("participant", "=", participant).where("page", "=", page).execute();
  if (items.length > 0)
    await db.deleteFrom("answers").where("participant", "=", participant).where("item", "in", items).execute();
}

/** Deletes a participant's saved pages and answers, except those with these ids. */
export async function keepOnlySaved(db: Db, participant: number, kept: Record<"pages" | "items", string[]>) {
  const [pages, items] = [new Set(kept.pages), new Set(kept.items)];
  for (const { page } of await listSavedPages(db, participant))
    if (!pages.has(page)) await deleteSavedPage(db, participant, page, []);
  const dropped = (await listAnswers(db, participant)).flatMap(({ item }) => (items.has(item) ? [] : item));
  if (dropped.length > 0)
    await db.deleteFrom("answers").where("participant", "=", participant).where("item", "in", dropped).execute();
}

/** Keeps the `participants` row, and the tokens, so that the personal link still shows the withdrawal. */
export async function deleteParticipantData(db: Db, participant: number) {
  for (const table of ["answers", "saved_pages", "assignments", "overrides", "panel_links"] as const)
    await db.deleteFrom(table).where("participant", "=", participant).execute();
}

const storedDemographics = z.record(z.string(), z.union([z.string(), z.number()]));
const storedPageOrder = z.array(z.string());

export const demographicsOf = (row: { demographics: string }) => storedDemographics.parse(JSON.parse(row.demographics));

/** The page ids in the order shown. Null if no order was recorded, as in most imports. */
export function pageOrderOf({ page_order }: { page_order: string | null }): string[] | null {
  return page_order === null ? null : storedPageOrder.parse(JSON.parse(page_order));
}
